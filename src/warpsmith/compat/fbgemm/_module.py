"""FBGEMM's training module, around a TableBatchedEmbedding."""

import enum
import inspect
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import torch

from warpsmith.compat.fbgemm import _options
from warpsmith.compat.fbgemm._arguments import require
from warpsmith.compat.fbgemm._batches import as_ids, detach_features
from warpsmith.compat.fbgemm._checkpoints import load_fbgemms
from warpsmith.compat.fbgemm._controls import TableControls
from warpsmith.compat.fbgemm._enums import (
    BoundsCheckMode,
    CacheAlgorithm,
    OptimType,
    PoolingMode,
    SparseType,
    WeightDecayMode,
)


class SplitTableBatchedEmbeddingBagsCodegen(TableControls):
    """FBGEMM's module of this name; docs/fbgemm.md has the differences. `tables` is the module that does the work.

    An option that Warpsmith lacks raises NotImplementedError, unless it would do nothing in FBGEMM either.
    """

    def __init__(
        self,
        embedding_specs: Sequence[_options.Spec],
        feature_table_map: Sequence[int] | None = None,
        cache_algorithm: enum.Enum = CacheAlgorithm.LRU,
        cache_load_factor: float = 0.2,
        cache_sets: int = 0,
        cache_reserved_memory: float = 0.0,
        cache_precision: enum.Enum | None = None,
        weights_precision: enum.Enum = SparseType.FP32,
        output_dtype: enum.Enum = SparseType.FP32,
        enforce_hbm: bool = False,
        optimizer: enum.Enum = OptimType.EXACT_SGD,
        record_cache_metrics: tuple[bool, bool] | None = None,
        gather_uvm_cache_stats: bool | None = False,
        stochastic_rounding: bool = True,
        gradient_clipping: bool = False,
        max_gradient: float = 1.0,
        max_norm: float = 0.0,
        learning_rate: float | torch.Tensor = 0.01,
        eps: float = 1e-8,
        momentum: float = 0.9,
        weight_decay: float = 0.0,
        weight_decay_mode: enum.Enum = WeightDecayMode.NONE,
        eta: float = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        ensemble_mode: object = None,
        emainplace_mode: object = None,
        counter_based_regularization: object = None,
        cowclip_regularization: object = None,
        pooling_mode: enum.Enum = PoolingMode.SUM,
        device: str | int | torch.device | None = None,
        bounds_check_mode: enum.Enum = BoundsCheckMode.WARNING,
        uvm_non_rowwise_momentum: bool = False,
        use_experimental_tbe: bool = False,
        prefetch_pipeline: bool = False,
        stats_reporter_config: object = None,
        table_names: list[str] | None = None,
        optimizer_state_dtypes: Mapping[str, enum.Enum] | None = None,
        multipass_prefetch_config: object = None,
        global_weight_decay: object = None,
        uvm_host_mapped: bool = False,
        extra_optimizer_config: object = None,
        tbe_input_multiplexer_config: object = None,
        embedding_table_index_type: torch.dtype = torch.int64,
        embedding_table_offset_type: torch.dtype = torch.int64,
        embedding_shard_info: list[tuple[int, int, int, int]] | None = None,
        enable_raw_embedding_streaming: bool = False,
        res_params: object = None,
        is_qr_tbe: bool = False,
        preallocated_host_buffers: object = None,
        *,
        ar_alpha: float = 0.0,  # FBGEMM 1.9 adds these three, for an optimizer that we lack
        ema_beta: float = 0.99,
        min_shrinkage: float = 0.1,
    ) -> None:
        options = SimpleNamespace(**{name: value for name, value in locals().items() if name in _OPTIONS})
        super().__init__()
        self._make_tables(options)

    def forward(
        self,
        indices: torch.Tensor,
        offsets: torch.Tensor,
        per_sample_weights: torch.Tensor | None = None,
        feature_requires_grad: torch.Tensor | None = None,
        batch_size_per_feature_per_rank: Sequence[Sequence[int]] | None = None,
        total_unique_indices: int | None = None,
        hash_zch_identities: object = None,
        hash_zch_runtime_meta: object = None,
        vbe_output: object = None,
        vbe_output_offsets: object = None,
    ) -> torch.Tensor:
        """With `batch_size_per_feature_per_rank` the result is flat: by rank, then feature, then bag."""
        require(None, vbe_output=vbe_output, vbe_output_offsets=vbe_output_offsets)
        indices, offsets, sizes = as_ids(indices), as_ids(offsets), batch_size_per_feature_per_rank
        weights = None if self.pooling_mode == PoolingMode.NONE else per_sample_weights
        if weights is not None and feature_requires_grad is not None:
            batch = self.tables._passes.batch_of(indices, offsets, None, sizes)
            weights = detach_features(weights, batch, feature_requires_grad, len(self.feature_table_map))
        return self._look_up(indices, offsets, weights, sizes)

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *arguments: Any) -> None:
        """As in FBGEMM, the learning rate is the program's and not the checkpoint's."""
        if f"{prefix}weights_offsets" in state_dict:
            load_fbgemms(self.tables, [spec[0] for spec in self.embedding_specs], state_dict, prefix)
        if self.optimizer != OptimType.NONE and (key := f"{prefix}tables.learning_rate") in state_dict:
            state_dict[key] = torch.tensor(self.get_learning_rate(), dtype=torch.float32, device="cpu")
        super()._load_from_state_dict(state_dict, prefix, *arguments)


_OPTIONS = inspect.signature(SplitTableBatchedEmbeddingBagsCodegen).parameters


def options_from(embedding_specs: Sequence[_options.Spec], **given: Any) -> SimpleNamespace:
    """The training module's arguments, with its defaults for those that are not given."""
    for name in given.keys() - _OPTIONS.keys():
        raise TypeError(f"{name} is no option of SplitTableBatchedEmbeddingBagsCodegen")
    defaults = {name: each.default for name, each in _OPTIONS.items()}
    return SimpleNamespace(**defaults | given | {"embedding_specs": embedding_specs})
