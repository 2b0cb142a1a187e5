"""Loads the state_dict() of FBGEMM's own training module: flat buffers, and where each table lies in them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

import torch

from warpsmith._families.tbe.module import TableBatchedEmbedding
from warpsmith._families.tbe.storage import STEPS
from warpsmith.compat.fbgemm._enums import EmbeddingLocation

Stored = Mapping[str, torch.Tensor]

_BUFFERS = {EmbeddingLocation.DEVICE: "dev", EmbeddingLocation.HOST: "host", EmbeddingLocation.MTIA: "host"}
_KINDS = ("weights", "momentum1", "momentum2")
_STATES_THAT_WE_LACK = ("prev_iter", "row_counter")


def load_fbgemms(tables: TableBatchedEmbedding, rows: Sequence[int], state_dict: dict[str, Any], prefix: str) -> None:
    """Loads it whole or not at all, and leaves in its place the entries that `tables` now has."""
    stored = {key.removeprefix(prefix): value for key, value in state_dict.items() if key.startswith(prefix)}
    try:
        copies, cached = list(_copies(tables, rows, stored)), list(_cached_rows(tables, rows, stored))
    except (KeyError, ValueError) as error:
        problem = f"{prefix}{error.args[0]}{' is missing' if isinstance(error, KeyError) else ''}"
        raise RuntimeError(f"FBGEMM's checkpoint does not fit this module, which is unchanged: {problem}") from None
    with torch.no_grad():
        for target, source in copies:
            target.copy_(source)
        for target, ids, values in cached:
            target[ids.to(target.device)] = values.to(target)
        if "iter" in stored and tables._optimizer:
            tables._storage.progress[STEPS].copy_(stored["iter"].view(()))
    for key in stored:
        del state_dict[prefix + key]
    state_dict.update(tables.state_dict(prefix=f"{prefix}tables."))


def _copies(
    tables: TableBatchedEmbedding, rows: Sequence[int], stored: Stored
) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
    layout = tables._layout
    heights = [rows[table] for table in layout.table_of_feature]
    for name, ours in [("rows_per_table", heights), ("D_offsets", [0, *accumulate(layout.feature_dims)])]:
        if stored[name].tolist() != ours:
            raise ValueError(f"{name} is {stored[name].tolist()}; expected {ours}")
    pairs = zip(tables.table_weights(), tables.optimizer_states(), rows, strict=True)
    views = [[view[:count] for view in (weights, *states.values())] for weights, states, count in pairs]
    for index, kind in enumerate((*_KINDS, *_STATES_THAT_WE_LACK)):
        targets = [own[index] for own in views if index < len(own)]
        size = sum(stored[key].numel() for end in ("dev", "host", "uvm") if (key := f"{kind}_{end}") in stored)
        if size != (expected := sum(target.numel() for target in targets)):
            raise ValueError(f"{kind} has {size} elements; expected {expected}, for this optimizer")
        for table, target in enumerate(targets):
            feature = layout.table_of_feature.index(table)
            place = EmbeddingLocation(int(stored[f"{kind}_placements"][feature]))
            flat = stored[f"{kind}_{_BUFFERS.get(place, 'uvm')}"].detach().flatten()
            if flat.dtype != target.dtype:
                raise ValueError(f"{kind} is of {flat.dtype}; expected {target.dtype}")
            yield target, flat.narrow(0, int(stored[f"{kind}_offsets"][feature]), target.numel()).view(target.shape)


def _cached_rows(
    tables: TableBatchedEmbedding, rows: Sequence[int], stored: Stored
) -> Iterator[tuple[torch.Tensor, torch.Tensor, torch.Tensor]]:
    """FBGEMM saves without a flush, so a row in its cache is newer than the table's."""
    if not (cache := stored["lxu_cache_weights"]).numel():
        return
    tags, firsts = stored["lxu_cache_state"].flatten(), stored["cache_hash_size_cumsum"].tolist()
    for table, weights in enumerate(tables.table_weights()):
        if (first := firsts[tables._layout.table_of_feature.index(table)]) >= 0:
            is_own = (first <= tags) & (tags < first + rows[table])
            yield weights, tags[is_own] - first, cache[is_own, : weights.shape[1]]
