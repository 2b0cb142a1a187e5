"""Shards an EmbeddingBagCollection onto our tables. Plans, communication and checkpoints stay TorchRec's."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import torch
import torch.distributed as dist
from torchrec.distributed import embeddingbag
from torchrec.distributed.embedding_lookup import GroupedPooledEmbeddingsLookup
from torchrec.distributed.embedding_types import GroupedEmbeddingConfig
from torchrec.distributed.types import ParameterSharding, ShardingEnv, ShardingEnv2D, ShardingType
from torchrec.modules.embedding_configs import PoolingType
from torchrec.modules.embedding_modules import EmbeddingBagCollection
from torchrec.sparse.jagged_tensor import KeyedJaggedTensor
from torchrec.sparse.tensor_dict import maybe_td_to_kjt

from warpsmith.compat.fbgemm._arguments import lacking, require
from warpsmith.torchrec._kernel import Kernel
from warpsmith.torchrec._means import divided, divisors

_SHARDING_TYPES = ("table_wise", "row_wise")
_COMPUTE_KERNELS = ("fused", "fused_uvm", "fused_uvm_caching")
_REPLICATED = "data_parallel"  # such tables have dense gradients, and stay on TorchRec's own kernel


class _Lookup(GroupedPooledEmbeddingsLookup):  # type: ignore[misc]
    def _create_embedding_kernel(
        self,
        config: GroupedEmbeddingConfig,
        device: torch.device | None,
        pg: dist.ProcessGroup | None,
        sharding_type: ShardingType | None,
        env: ShardingEnv | None,
    ) -> Kernel:
        return Kernel(config, pg, device, sharding_type)

    def _forward_with_vbe_merging(self, features_by_group: list[KeyedJaggedTensor], device: torch.device) -> Any:
        """Our kernels return their outputs, where FBGEMM's can write into a shared one."""
        outputs = self._forward(features_by_group)
        return self._merge_variable_batch_embeddings(outputs, self._vbe_splits(features_by_group))


class _ShardedCollection(embeddingbag.ShardedEmbeddingBagCollection):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # TorchRec's own division also hits tables that are not row-wise, and those that share a feature.
        self._has_mean_pooling_callback = False
        row_wise = [info.embedding_config for info in self.sharding_type_to_sharding_infos.get("row_wise", ())]
        self._feature_of_mean = {
            output: feature
            for table in row_wise
            if table.pooling == PoolingType.MEAN
            for output, feature in zip(table.embedding_names, table.feature_names, strict=True)
        }
        self._first_keys: dict[str, list[str] | None] = {}

    def input_dist(self, ctx: embeddingbag.EmbeddingBagCollectionContext, features: Any) -> Any:
        batch = maybe_td_to_kjt(features)
        self._check_batch(batch)
        if self._feature_of_mean:
            ctx.divisor = divisors(batch, self._embedding_names, self._feature_of_mean)
        return super().input_dist(ctx, batch)

    def output_dist(self, ctx: embeddingbag.EmbeddingBagCollectionContext, output: list[torch.Tensor]) -> Any:
        return self._with_means(ctx, super().output_dist(ctx, output))

    def compute_and_output_dist(self, ctx: embeddingbag.EmbeddingBagCollectionContext, input: Any) -> Any:
        return self._with_means(ctx, super().compute_and_output_dist(ctx, input))

    def _check_batch(self, batch: KeyedJaggedTensor) -> None:
        weights, inverse = batch.weights_or_none(), batch.inverse_indices_or_none()
        # Stock TorchRec applies them, and an unsharded collection does not.
        if not self._is_weighted and weights is not None and weights.is_floating_point():
            raise ValueError("the batch has weights; expected none, or a collection with is_weighted=True")
        # TorchRec finds features by their places in the first batch.
        for name, keys in [("keys", batch.keys()), ("keys of inverse_indices", inverse and inverse[0])]:
            given = None if keys is None else list(keys)
            if given != (first := self._first_keys.setdefault(name, given)):
                raise ValueError(f"the batch's {name} are {given}; expected {first}, as in the first batch")

    def _with_means(self, ctx: embeddingbag.EmbeddingBagCollectionContext, pending: Any) -> Any:
        if self._feature_of_mean:
            pending.callbacks.append(partial(divided, by=ctx.divisor, dims=self._dim_per_key))
        return pending

    def _create_lookups(self) -> None:
        for kind, sharding in zip(self._sharding_types, self._embedding_shardings, strict=True):
            if kind == _REPLICATED:
                lookup = sharding.create_lookup()
            else:
                configs = sharding._grouped_embedding_configs
                lookup = _Lookup(
                    configs, sharding._device, sharding._pg, sharding_type=ShardingType(kind), env=self._env
                )
            self._lookups.append(lookup)

    def reset_parameters(self) -> None:
        self._pre_state_dict_hook(self)  # flushes, or cached rows would outlive the reset
        super().reset_parameters()


class EmbeddingBagCollectionSharder(embeddingbag.EmbeddingBagCollectionSharder):  # type: ignore[misc]
    """TorchRec's sharder of this name, with its arguments, for table-wise and row-wise sharding on our tables.

    `fused_params` are options of warpsmith.compat.fbgemm.SplitTableBatchedEmbeddingBagsCodegen.
    """

    def sharding_types(self, compute_device_type: str) -> list[str]:
        return list(_SHARDING_TYPES)

    def compute_kernels(self, sharding_type: str, compute_device_type: str) -> list[str]:
        return list(_COMPUTE_KERNELS if compute_device_type == "cuda" else _COMPUTE_KERNELS[:1])

    @property
    def sharded_module_type(self) -> type[embeddingbag.ShardedEmbeddingBagCollection]:
        return _ShardedCollection

    def shard(
        self,
        module: EmbeddingBagCollection,
        params: dict[str, ParameterSharding],
        env: ShardingEnv,
        device: torch.device | None = None,
        module_fqn: str | None = None,
    ) -> embeddingbag.ShardedEmbeddingBagCollection:
        if isinstance(env, ShardingEnv2D):  # DMPCollection would find no FBGEMM module, and let the replicas drift
            raise lacking("env", "a ShardingEnv2D", "a plain ShardingEnv")
        _check_plan(module, params)
        order = self._sharded_module_order_overwrite
        return _ShardedCollection(
            module, params, env, self.fused_params, device, self.qcomm_codecs_registry, module_fqn, order
        )

    def reshard(self, *arguments: object, **options: object) -> None:
        raise NotImplementedError("Warpsmith cannot reshard a live model; load its checkpoint under the new plan")


def _check_plan(module: EmbeddingBagCollection, plan: Mapping[str, ParameterSharding]) -> None:
    """Every rank sees the whole plan, so all raise together."""
    for table in module.embedding_bag_configs():
        if table.name not in plan:
            raise ValueError(f"the plan has the tables {list(plan)}; expected {table.name!r} among them")
        if plan[table.name].sharding_type == _REPLICATED:
            continue
        for field, choices in [("sharding_type", _SHARDING_TYPES), ("compute_kernel", _COMPUTE_KERNELS)]:
            if (given := getattr(plan[table.name], field)) not in choices:
                raise lacking(f"the {field} of table {table.name!r}", repr(given), f"one of {', '.join(choices)}")
        require(False, use_virtual_table=bool(table.use_virtual_table), stash_weights=bool(table.stash_weights))
        # Stock TorchRec divides by the sum of the weights here, and by the bag's length under any other plan.
        if module.is_weighted() and table.pooling == PoolingType.MEAN and plan[table.name].sharding_type == "row_wise":
            raise lacking(f"table {table.name!r}", "a weighted MEAN and row_wise", "table_wise, or SUM pooling")
