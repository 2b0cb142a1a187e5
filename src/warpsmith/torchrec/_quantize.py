"""torchrec.quantize_embeddings."""

from collections.abc import Iterator
from typing import Any

import torch
import torch.distributed as dist
from torch import Tensor, nn
from torchrec.distributed.embedding import ShardedEmbeddingCollection
from torchrec.distributed.embeddingbag import ShardedEmbeddingBagCollection
from torchrec.distributed.mc_embedding_modules import BaseShardedManagedCollisionEmbeddingCollection
from torchrec.distributed.types import ShardedModule, ShardedTensor
from torchrec.modules.embedding_modules import EmbeddingBagCollection, EmbeddingCollection
from torchrec.modules.mc_embedding_modules import BaseManagedCollisionEmbeddingCollection

from warpsmith._core.live_views import current
from warpsmith._core.runtime.checks import expect
from warpsmith._families.packed.conversion import ELEMENTS_AT_ONCE
from warpsmith._families.packed.module import QuantizedTableBatchedEmbedding
from warpsmith._families.tbe.key_reference import key_with_hash
from warpsmith.torchrec._keyed import KeyedCollisionModule
from warpsmith.torchrec._served import ServedBags, ServedCollection, ServedKeyed, ServedSequences

_BAGS = (EmbeddingBagCollection, ShardedEmbeddingBagCollection)
_SEQUENCES = (EmbeddingCollection, ShardedEmbeddingCollection)
_MANAGED = (BaseManagedCollisionEmbeddingCollection, BaseShardedManagedCollisionEmbeddingCollection)


def quantize_embeddings(model: nn.Module, bits: int = 8, *, output_dtype: torch.dtype = torch.float32) -> nn.Module:
    """Replace each collection of embeddings with one that serves from our quantised tables.

    A sharded one is gathered, a few rows at a time, so every rank must call this, and each gets whole tables. The
    model is changed in place once all are converted. If it is itself a collection, its replacement is returned.

    Args:
        model: It may be a DistributedModelParallel.
        bits: 16, 8, 4 or 2.
        output_dtype: Of the embeddings.
    """
    found = dict(_collections_in(expect("model", model, nn.Module), None, ""))
    if not found:
        raise ValueError("model has no EmbeddingBagCollection or EmbeddingCollection")
    served = {module: _served(module, bits, output_dtype) for module in dict.fromkeys(found.values())}
    for (parent, name), module in found.items():
        if parent is not None:
            setattr(parent, name, served[module])
    return served.get(model, model)


def _collections_in(module: Any, parent: Any, name: str) -> Iterator[tuple[tuple[Any, str], Any]]:
    if isinstance(module, (*_BAGS, *_SEQUENCES)) or _maps_of(module):
        yield (parent, name), module
    elif isinstance(module, ShardedModule):
        raise NotImplementedError(
            f"a {type(module).__name__} cannot be quantised; load it into an unsharded model first"
        )
    else:
        for own, child in module._modules.items():
            yield from _collections_in(child, module, own) if child is not None else ()


def _maps_of(module: Any) -> dict[str, KeyedCollisionModule]:
    """By table, if all of its collision modules are ours."""
    maps = dict(module._managed_collision_collection._managed_collision_modules) if isinstance(module, _MANAGED) else {}
    are_ours = all(isinstance(each, KeyedCollisionModule) for each in maps.values())
    return maps if are_ours and not getattr(module, "_return_remapped_features", False) else {}


def _served(module: Any, bits: int, output_dtype: torch.dtype) -> nn.Module:
    is_keyed = bool(_maps_of(module))
    floats = module._embedding_module if is_keyed else module
    is_pooled, group = isinstance(floats, _BAGS), getattr(getattr(floats, "_env", None), "process_group", None)
    configs = floats._embedding_bag_configs if is_pooled else floats._embedding_configs
    entries, start = floats.state_dict(), "embedding_bags" if is_pooled else "embeddings"
    weights = {config.name: entries[f"{start}.{config.name}.weight"] for config in configs}
    device = floats._device if isinstance(floats, ShardedModule) else next(iter(weights.values())).device
    if torch.device(device).type == "meta":
        raise ValueError("a collection is on the meta device; expected one that has weights")
    served: ServedCollection = (ServedBags if is_pooled else ServedSequences)(
        configs, bits, output_dtype, device, is_keyed
    )
    vars(served).update(
        {name: getattr(floats, name) for name in ("_is_weighted", "_need_indices") if hasattr(served, name)}
    )
    maps = module._managed_collision_collection.state_dict() if is_keyed else {}
    for name, (index, table) in served.places.items():
        tables: QuantizedTableBatchedEmbedding = served.groups[index]  # type: ignore[assignment]
        tables._fill(table, _pieces_of(weights[name], group, device))
        if is_keyed:
            keys, uses = (
                torch.cat(list(_pieces_of(maps[f"_managed_collision_modules.{name}.{part}"], group, device)))
                for part in ("_keys", "_uses")
            )
            are_mixed = not isinstance(module, ShardedModule) or module._managed_collision_collection.need_preprocess
            tables._set_keys(table, key_with_hash(keys) if are_mixed else keys, uses)
    return ServedKeyed(served) if is_keyed else served


def _pieces_of(whole: Any, group: dist.ProcessGroup | None, device: torch.device) -> Iterator[Tensor]:
    """All its rows, in order. A shard's come from the rank that has it."""
    shape = whole.size()
    count = max(ELEMENTS_AT_ONCE // shape[1:].numel(), 1)
    if not isinstance(whole, ShardedTensor):
        yield from (whole.full_tensor() if hasattr(whole, "full_tensor") else current(whole)).split(count)
        return
    for top in range(0, shape[0], count):
        piece = torch.zeros(min(count, shape[0] - top), *shape[1:], dtype=whole.dtype, device=device)
        for shard in whole.local_shards():
            (first, *left), rows = shard.metadata.shard_offsets, current(shard.tensor)
            own = rows[max(top - first, 0) : max(top + count - first, 0)]
            columns = [slice(start, start + size) for start, size in zip(left, own.shape[1:], strict=True)]
            piece[max(first - top, 0) :][(slice(len(own)), *columns)] = own
        dist.all_reduce(piece, group=group)  # every other rank has zeros there
        yield piece
