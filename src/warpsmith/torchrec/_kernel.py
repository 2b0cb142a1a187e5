"""One rank's group of table shards, as a TorchRec compute kernel."""

import warnings
from collections.abc import Iterator
from typing import Any

import torch
import torch.distributed as dist
from torchrec.distributed.batched_embedding_kernel import BaseBatchedEmbeddingBag, EmbeddingFusedOptimizer
from torchrec.distributed.embedding_types import GroupedEmbeddingConfig, compute_kernel_to_embedding_location
from torchrec.distributed.types import ShardingType
from torchrec.modules.embedding_configs import data_type_to_sparse_type
from torchrec.optim.fused import FusedOptimizerModule
from torchrec.sparse.jagged_tensor import KeyedJaggedTensor

from warpsmith.compat.fbgemm import ComputeDevice, SplitTableBatchedEmbeddingBagsCodegen


class _FlushingOptimizer(EmbeddingFusedOptimizer):  # type: ignore[misc]
    """Our cache holds optimizer state too. TorchRec's combined optimizers save and load it through `state` alone."""

    @property
    def state(self) -> Any:
        self._emb_module.flush()
        return self._state

    @state.setter
    def state(self, state: Any) -> None:
        self._state = state


class Kernel(BaseBatchedEmbeddingBag, FusedOptimizerModule):  # type: ignore[misc]
    def __init__(
        self,
        config: GroupedEmbeddingConfig,
        pg: dist.ProcessGroup | None,
        device: torch.device | None,
        sharding_type: ShardingType | None,
    ) -> None:
        super().__init__(config, pg, device, sharding_type)
        if momentum := (config.fused_params or {}).get("momentum"):  # torch.optim.SGD's option arrives here too
            warnings.warn(f"momentum is {momentum}, but has no effect on fused tables, as in TorchRec", stacklevel=2)
        # CUDA admits every location, and `device` has the last word.
        specs = [
            (shard.local_rows, shard.local_cols, compute_kernel_to_embedding_location(shard.compute_kernel))
            for shard in config.embedding_tables
        ]
        self._emb_module = SplitTableBatchedEmbeddingBagsCodegen(
            [(*spec, ComputeDevice.CUDA) for spec in specs],
            self._feature_table_map,
            weights_precision=data_type_to_sparse_type(config.data_type),
            pooling_mode=self._pooling,
            device=device or "cpu",
            table_names=config.table_names(),
            **config.fused_params or {},
        )
        self._optimizer = _FlushingOptimizer(config, self._emb_module, pg)
        self.init_parameters()

    @property
    def emb_module(self) -> SplitTableBatchedEmbeddingBagsCodegen:
        return self._emb_module

    @property
    def fused_optimizer(self) -> EmbeddingFusedOptimizer:
        return self._optimizer

    def forward(self, features: KeyedJaggedTensor) -> torch.Tensor:
        weights = features.weights_or_none()
        pooled: torch.Tensor = self._emb_module(
            features.values(),
            features.offsets(),
            weights if weights is not None and weights.is_floating_point() else None,  # or they are not weights
            batch_size_per_feature_per_rank=(
                features.stride_per_key_per_rank() if features.variable_stride_per_key() else None
            ),
        )
        return pooled

    def flush(self) -> None:
        self._emb_module.flush()

    def purge(self) -> None:
        """TorchRec calls this before it loads weights. Dropping the cache would also lose optimizer state."""
        self.flush()

    def named_parameters_by_table(self) -> Iterator[tuple[str, torch.nn.Parameter]]:
        """Live views, marked as trained in the backward pass so that dense optimizers can be told to skip them."""
        views, states = self.split_embedding_weights(), self._emb_module.get_optimizer_state()
        for name, view in zip(self.config.table_names(), views, strict=True):
            weight = torch.nn.Parameter(view, requires_grad=False)
            optimizer = _FlushingOptimizer(self.config, self._emb_module, self._pg, name, weight, views, states)
            vars(weight)["_in_backward_optimizers"] = [optimizer]
            yield name, weight

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, torch.nn.Parameter]]:
        for name, weight in self.named_parameters_by_table():
            yield f"{prefix}{'.' if prefix else ''}{name}.weight", weight
