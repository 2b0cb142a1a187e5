"""TorchRec's kernels, lookups and collections, on our tables.

This module and _collection.py have every use of its private methods and attributes. They fit 1.6 to 1.9.
"""

import copy
from collections.abc import Iterator
from functools import partial
from typing import Any

import torch
import torch.distributed as dist
from torchrec.distributed import batched_embedding_kernel as kernels
from torchrec.distributed import embedding, embeddingbag, fused_embeddingbag
from torchrec.distributed.embedding_lookup import GroupedEmbeddingsLookup, GroupedPooledEmbeddingsLookup
from torchrec.distributed.embedding_types import GroupedEmbeddingConfig
from torchrec.distributed.types import NoWait, ShardingType
from torchrec.modules.embedding_configs import PoolingType
from torchrec.sparse.jagged_tensor import KeyedJaggedTensor
from torchrec.sparse.tensor_dict import maybe_td_to_kjt

from warpsmith.compat.fbgemm import PoolingMode
from warpsmith.compat.fbgemm._batches import as_ids
from warpsmith.torchrec._checks import BY_ROWS, REPLICATED, FirstKeys, check_no_stashing
from warpsmith.torchrec._collection import OnOurTables
from warpsmith.torchrec._means import divided, divisors
from warpsmith.torchrec._shards import Shards, Weight

Group = dist.ProcessGroup | None


class _FlushingOptimizer(kernels.EmbeddingFusedOptimizer):  # type: ignore[misc]
    """Our cache holds optimizer state too. TorchRec's combined optimizers save and load it through `state` alone."""

    @property
    def state(self) -> Any:
        self._emb_module.flush()
        return self._state

    @state.setter
    def state(self, state: Any) -> None:
        self._state = state


class _OnShards:
    """What both kinds of kernel do. They descend from the fused ones for the delta tracker's sake alone."""

    config: GroupedEmbeddingConfig

    def _set_up(self, pooling: PoolingMode, pg: Group, device: torch.device | None) -> None:
        self._emb_module = shards = Shards(self.config, pooling, device)
        self._optim = _FlushingOptimizer(self.config, shards, pg)
        self._weights = list(shards.weights_by_table())
        views, states = shards.split_embedding_weights(), shards.get_optimizer_state()
        for weight in self._weights:  # marked as trained in the backward pass, so that dense optimizers can skip them
            optimizer = _FlushingOptimizer(self.config, shards, pg, weight.table, weight, views, states)
            vars(weight)["_in_backward_optimizers"] = [optimizer]

    def forward(self, features: KeyedJaggedTensor) -> torch.Tensor:
        output: torch.Tensor = self._emb_module(features)
        return output

    def purge(self) -> None:
        """TorchRec calls this before it loads weights. Dropping the cache would also lose optimizer state."""
        self._emb_module.flush()

    def wait_for_forward(self) -> None:
        """A lookup is over when its stream says so."""

    def named_parameters_by_table(self) -> Iterator[tuple[str, Weight]]:
        return ((weight.table, weight) for weight in self._weights)

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Weight]]:
        return ((f"{prefix}{'.' if prefix else ''}{weight.table}.weight", weight) for weight in self._weights)


class _BagKernel(_OnShards, kernels.BatchedFusedEmbeddingBag):  # type: ignore[misc]
    def __init__(
        self, config: GroupedEmbeddingConfig, pg: Group, device: torch.device | None, sharding_type: ShardingType
    ) -> None:
        kernels.BaseBatchedEmbeddingBag.__init__(self, config, pg, device, sharding_type)
        self._set_up(self._pooling, pg, device)
        self.init_parameters()


class _SequenceKernel(_OnShards, kernels.BatchedFusedEmbedding):  # type: ignore[misc]
    def __init__(self, config: GroupedEmbeddingConfig, pg: Group, device: torch.device | None) -> None:
        kernels.BaseBatchedEmbedding.__init__(self, config, pg, device)
        self._set_up(PoolingMode.NONE, pg, device)
        self.init_parameters()


class _BagLookup(GroupedPooledEmbeddingsLookup):  # type: ignore[misc]
    def _create_embedding_kernel(
        self,
        config: GroupedEmbeddingConfig,
        device: torch.device | None,
        pg: Group,
        sharding_type: ShardingType,
        *_: object,
    ) -> _BagKernel:
        return _BagKernel(config, pg, device, sharding_type)

    def _forward_with_vbe_merging(self, features_by_group: list[KeyedJaggedTensor], device: torch.device) -> Any:
        """Our kernels return their outputs, where FBGEMM's can write into a shared one."""
        by_rank, sizes = [], self._vbe_splits(features_by_group)
        for output, own in zip(self._forward(features_by_group), sizes, strict=True):
            count = len(own) // self._world_size
            by_rank.append(output.split([sum(own[first : first + count]) for first in range(0, len(own), count)]))
        return torch.cat([piece for pieces in zip(*by_rank, strict=True) for piece in pieces])


class _SequenceLookup(GroupedEmbeddingsLookup):  # type: ignore[misc]
    def _create_embedding_kernel(
        self, config: GroupedEmbeddingConfig, pg: Group, device: torch.device | None, *_: object
    ) -> _SequenceKernel:
        self._need_prefetch = True  # a kernel without a cache ignores it
        return _SequenceKernel(config, pg, device)


def _as_batch(features: Any) -> KeyedJaggedTensor:
    """Ids are cast before they are sent, or one rank's `torch.tensor([])` would meet the others' integers."""
    batch = maybe_td_to_kjt(features)
    if (ids := as_ids(batch.values())) is not batch.values():
        batch = copy.copy(batch)
        batch._values = ids
    return batch


class ShardedBags(OnOurTables, embeddingbag.ShardedEmbeddingBagCollection):  # type: ignore[misc]
    _tables_name = "embedding_bags"

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # TorchRec's own division also hits tables that are not cut by rows, and those that share a feature.
        self._has_mean_pooling_callback = False
        cut = [info.embedding_config for kind in BY_ROWS for info in self.sharding_type_to_sharding_infos.get(kind, ())]
        self._feature_of_mean = {
            output: feature
            for table in cut
            if table.pooling == PoolingType.MEAN
            for output, feature in zip(table.embedding_names, table.feature_names, strict=True)
        }
        self._first_keys = FirstKeys()
        self._output_dists_by_kind: dict[bool, list[torch.nn.Module]] = {}
        is_alone = self._env.world_size == 1 and self._sharding_types == [ShardingType.TABLE_WISE.value]
        self._unsent_groups = [kernel._emb_module for kernel in self._lookups[0]._emb_modules] if is_alone else []

    def forward(self, features: Any) -> Any:
        """TorchRec waits for the GPU to count each feature's ids, even if there is nothing to split or send."""
        batch = _as_batch(features)
        is_rearranged = self._has_features_permute or batch.variable_stride_per_key()  # true until the first batch
        if len(self._unsent_groups) != 1 or is_rearranged or self._is_tracked():
            return super().forward(batch)
        self._check_batch(batch)
        check_no_stashing()
        pooled = NoWait(self._unsent_groups[0].forward(batch))
        return embeddingbag.EmbeddingBagCollectionAwaitable([pooled], self._embedding_dims, self._embedding_names)

    def _is_tracked(self) -> bool:
        return any((self.post_lookup_tracker_fn, self.post_odist_tracker_fn, self._lookups[0].optim_state_tracker_fn))

    def _check_batch(self, batch: KeyedJaggedTensor) -> None:
        weights = batch.weights_or_none()
        # Stock TorchRec applies them, and an unsharded collection does not.
        if not self._is_weighted and weights is not None and weights.is_floating_point():
            raise ValueError("the batch has weights; expected none, or a collection with is_weighted=True")
        self._first_keys.check("keys", batch.keys())

    def input_dist(self, ctx: embeddingbag.EmbeddingBagCollectionContext, features: Any) -> Any:
        batch = _as_batch(features)
        inverse = batch.inverse_indices_or_none()
        self._check_batch(batch)
        self._check_tables()
        # TorchRec works this out only if the very first batch is variable.
        if (
            inverse
            and batch.variable_stride_per_key()
            and self._first_keys.check("keys of inverse_indices", inverse[0])
        ):
            self._create_inverse_indices_permute_indices(inverse)
        if self._feature_of_mean:
            ctx.divisor = divisors(batch, self._embedding_names, self._feature_of_mean)
        return super().input_dist(ctx, batch)

    def output_dist(self, ctx: embeddingbag.EmbeddingBagCollectionContext, output: list[torch.Tensor]) -> Any:
        self._choose_output_dists(ctx)
        return self._with_means(ctx, super().output_dist(ctx, output))

    def compute_and_output_dist(self, ctx: embeddingbag.EmbeddingBagCollectionContext, input: Any) -> Any:
        self._choose_output_dists(ctx)
        return self._with_means(ctx, super().compute_and_output_dist(ctx, input))

    def _choose_output_dists(self, ctx: embeddingbag.EmbeddingBagCollectionContext) -> None:
        """Each of TorchRec's serves only batches like its first, variable or not."""
        known, kind = self._output_dists_by_kind, ctx.variable_batch_per_feature
        if kind not in known:
            shardings = self._embedding_shardings
            known[kind] = [each.create_output_dist(self._device) for each in shardings] if known else self._output_dists
        self._output_dists: list[torch.nn.Module] = known[kind]

    def _with_means(self, ctx: embeddingbag.EmbeddingBagCollectionContext, pending: Any) -> Any:
        if self._is_weighted and hasattr(ctx, "evictions_per_table"):
            raise NotImplementedError("managed collisions drop a batch's weights; expected an unweighted collection")
        if self._feature_of_mean:
            if ctx.divisor is None:
                raise NotImplementedError("managed collisions hide the lengths that a MEAN table needs; use SUM")
            pending.callbacks.append(partial(divided, by=ctx.divisor, dims=self._dim_per_key))
        return pending

    def _shardings(self) -> dict[str, Any]:
        return dict(zip(self._sharding_types, self._embedding_shardings, strict=True))

    def _create_lookups(self) -> None:
        self._check_optimizers()
        for kind, sharding in zip(self._sharding_types, self._embedding_shardings, strict=True):
            if kind == REPLICATED:
                self._lookups.append(sharding.create_lookup())
                continue
            by_host = kind in BY_ROWS[1:]
            configs = (
                sharding._grouped_embedding_configs_per_rank[sharding._rank]
                if by_host
                else sharding._grouped_embedding_configs
            )
            pools_as = ShardingType.ROW_WISE if kind in BY_ROWS else ShardingType(kind)
            self._lookups.append(
                _BagLookup(configs, sharding._device, sharding._pg, sharding_type=pools_as, env=self._env)
            )


class ShardedFusedBags(fused_embeddingbag.ShardedFusedEmbeddingBagCollection, ShardedBags):  # type: ignore[misc]
    pass


class ShardedSequences(OnOurTables, embedding.ShardedEmbeddingCollection):  # type: ignore[misc]
    _tables_name = "embeddings"

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._first_keys = FirstKeys()

    def input_dist(self, ctx: embedding.EmbeddingCollectionContext, features: Any) -> Any:
        batch = _as_batch(features)
        self._first_keys.check("keys", batch.keys())
        self._check_tables()
        return super().input_dist(ctx, batch)

    def _shardings(self) -> dict[str, Any]:
        return dict(self._sharding_type_to_sharding)

    def _create_lookups(self) -> None:
        self._check_optimizers()
        for kind, sharding in self._sharding_type_to_sharding.items():
            if kind == REPLICATED:
                self._lookups.append(sharding.create_lookup())
            else:
                configs = sharding._grouped_embedding_configs
                self._lookups.append(_SequenceLookup(configs, sharding._pg, sharding._device, env=self._env))


def private_options_of(sharder: Any) -> dict[str, Any]:
    """Those of its constructor's arguments that it keeps private, under the sharded module's names for them."""
    if isinstance(sharder, embedding.EmbeddingCollectionSharder):
        return {"use_index_dedup": sharder._use_index_dedup}
    order = getattr(sharder, "_sharded_module_order_overwrite", None)
    return {} if order is None else {"sharded_module_order_overwrite": order}
