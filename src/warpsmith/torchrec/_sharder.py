"""Shards TorchRec's collections onto our tables. Plans, communication and checkpoints stay TorchRec's."""

from typing import Any

import torch
from torchrec.distributed import embedding, embeddingbag, fused_embeddingbag
from torchrec.distributed.fp_embeddingbag import FeatureProcessedEmbeddingBagCollectionSharder
from torchrec.distributed.mc_embedding import ManagedCollisionEmbeddingCollectionSharder
from torchrec.distributed.mc_embeddingbag import ManagedCollisionEmbeddingBagCollectionSharder
from torchrec.distributed.sharding_plan import get_default_sharders
from torchrec.distributed.types import ModuleSharder, ParameterSharding, ShardingEnv
from torchrec.modules.embedding_modules import EmbeddingBagCollection, EmbeddingCollection
from torchrec.modules.fused_embedding_modules import FusedEmbeddingBagCollection

from warpsmith.torchrec._checks import COMPUTE_KERNELS, REPLICATED, check_plan
from warpsmith.torchrec._overrides import ShardedBags, ShardedFusedBags, ShardedSequences, private_options_of

Plan = dict[str, ParameterSharding]


class _OurKernels:
    fused_params: dict[str, Any] | None

    def __init__(self, *arguments: Any, replicate: bool = False, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._replicates = replicate or not self.fused_params

    def sharding_types(self, compute_device_type: str) -> list[str]:
        """`fused_params` cannot train a replicated table, so by default the planner is then offered none."""
        kinds = super().sharding_types(compute_device_type)  # type: ignore[misc]
        return [kind for kind in kinds if kind != REPLICATED or self._replicates]

    def compute_kernels(self, sharding_type: str, compute_device_type: str) -> list[str]:
        if sharding_type == REPLICATED:
            return ["dense"]
        return list(COMPUTE_KERNELS if compute_device_type == "cuda" else COMPUTE_KERNELS[:1])


class EmbeddingBagCollectionSharder(_OurKernels, embeddingbag.EmbeddingBagCollectionSharder):  # type: ignore[misc]
    """TorchRec's sharder of this name, with its arguments and sharding types, on our tables.

    `fused_params` are options of warpsmith.compat.fbgemm.SplitTableBatchedEmbeddingBagsCodegen. With them, the planner
    replicates no table unless `replicate=True` is given: a dense optimizer must then train those that it does.
    """

    def sharding_types(self, compute_device_type: str) -> list[str]:
        return list(dict.fromkeys([*super().sharding_types(compute_device_type), "row_wise"]))  # on the CPU too

    @property
    def sharded_module_type(self) -> type[embeddingbag.ShardedEmbeddingBagCollection]:
        return ShardedBags

    def shard(
        self,
        module: EmbeddingBagCollection,
        params: Plan,
        env: ShardingEnv,
        device: torch.device | None = None,
        module_fqn: str | None = None,
    ) -> embeddingbag.ShardedEmbeddingBagCollection:
        check_plan(module.embedding_bag_configs(), params, env, module.is_weighted())
        codecs, options = self.qcomm_codecs_registry, private_options_of(self)
        sharded = ShardedBags(module, params, env, self.fused_params, device, codecs, module_fqn, **options)
        return sharded.following(module, bool(self.fused_params))

    def reshard(self, *arguments: object, **options: object) -> None:
        raise NotImplementedError("Warpsmith cannot reshard a live model; load its checkpoint under the new plan")


class EmbeddingCollectionSharder(_OurKernels, embedding.EmbeddingCollectionSharder):  # type: ignore[misc]
    """The same for sequence embeddings."""

    @property
    def sharded_module_type(self) -> type[embedding.ShardedEmbeddingCollection]:
        return ShardedSequences

    def shard(
        self,
        module: EmbeddingCollection,
        params: Plan,
        env: ShardingEnv,
        device: torch.device | None = None,
        module_fqn: str | None = None,
    ) -> embedding.ShardedEmbeddingCollection:
        check_plan(module.embedding_configs(), params, env)
        codecs, options = self.qcomm_codecs_registry, private_options_of(self)
        sharded = ShardedSequences(
            module, params, env, self.fused_params, device, codecs, module_fqn=module_fqn, **options
        )
        return sharded.following(module, bool(self.fused_params))


class _FusedBagsSharder(_OurKernels, fused_embeddingbag.FusedEmbeddingBagCollectionSharder):  # type: ignore[misc]
    def shard(
        self,
        module: FusedEmbeddingBagCollection,
        params: Plan,
        env: ShardingEnv,
        device: torch.device | None = None,
        module_fqn: str | None = None,
    ) -> embeddingbag.ShardedEmbeddingBagCollection:
        check_plan(module.embedding_bag_configs(), params, env, module.is_weighted())
        return ShardedFusedBags(module, params, env, device, self.qcomm_codecs_registry).following(module, False)


class _InnerKernels:
    def compute_kernels(self, sharding_type: str, compute_device_type: str) -> list[str]:
        """TorchRec's sharders of managed collisions offer all of FBGEMM's, whatever shards their tables."""
        kernels: list[str] = self._e_sharder.compute_kernels(sharding_type, compute_device_type)  # type: ignore[attr-defined]
        return kernels


class _ManagedBagsSharder(_InnerKernels, ManagedCollisionEmbeddingBagCollectionSharder):  # type: ignore[misc]
    pass


class _ManagedSequencesSharder(_InnerKernels, ManagedCollisionEmbeddingCollectionSharder):  # type: ignore[misc]
    pass


def default_sharders(fused_params: dict[str, Any] | None = None, *, replicate: bool = False) -> list[ModuleSharder]:
    """TorchRec's default sharders, with ours for every module whose tables train.

    A FusedEmbeddingBagCollection names its own optimizer, and all others take `fused_params`.
    """
    bags = EmbeddingBagCollectionSharder(fused_params, replicate=replicate)
    sequences = EmbeddingCollectionSharder(fused_params, replicate=replicate)
    sharders: list[ModuleSharder] = [
        bags,
        sequences,
        _FusedBagsSharder(),
        FeatureProcessedEmbeddingBagCollectionSharder(bags),
        _ManagedBagsSharder(bags),
        _ManagedSequencesSharder(sequences),
    ]
    ours = {sharder.module_type: sharder for sharder in sharders}
    return [ours.get(sharder.module_type, sharder) for sharder in get_default_sharders()]
