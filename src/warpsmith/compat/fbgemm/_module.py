"""FBGEMM's training module, around a TableBatchedEmbedding."""

import enum
from collections.abc import Mapping, Sequence

import torch

from warpsmith._runtime import expect
from warpsmith._tbe.module import TableBatchedEmbedding
from warpsmith._tbe.storage import STEPS
from warpsmith.compat.fbgemm import _options
from warpsmith.compat.fbgemm._arguments import lacking, member, require, translated
from warpsmith.compat.fbgemm._batches import detach_features, hide_spare_rows
from warpsmith.compat.fbgemm._enums import (
    DTYPES,
    BoundsCheckMode,
    CacheAlgorithm,
    OptimType,
    PoolingMode,
    SparseType,
    WeightDecayMode,
)
from warpsmith.generated.shared.tbe import WAYS

_STATE_NAMES = {"s": "sum", "m": "exp_avg", "v": "exp_avg_sq"}


class SplitTableBatchedEmbeddingBagsCodegen(torch.nn.Module):
    """FBGEMM's module of this name; docs/fbgemm.md has the differences. `tables` is the module that does the work.

    An option that Warpsmith lacks raises NotImplementedError, unless it is left at its default.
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
        learning_rate: float = 0.01,
        eps: float = 1e-8,
        momentum: float = 0.9,
        weight_decay: float = 0.0,
        weight_decay_mode: enum.Enum = WeightDecayMode.NONE,
        eta: float = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        ensemble_mode: None = None,
        emainplace_mode: None = None,
        counter_based_regularization: None = None,
        cowclip_regularization: None = None,
        pooling_mode: enum.Enum = PoolingMode.SUM,
        device: str | int | torch.device | None = None,
        bounds_check_mode: enum.Enum = BoundsCheckMode.WARNING,
        uvm_non_rowwise_momentum: bool = False,
        use_experimental_tbe: bool = False,
        prefetch_pipeline: bool = False,
        stats_reporter_config: None = None,
        table_names: list[str] | None = None,
        optimizer_state_dtypes: Mapping[str, enum.Enum] | None = None,
        multipass_prefetch_config: None = None,
        global_weight_decay: None = None,
        uvm_host_mapped: bool = False,
        extra_optimizer_config: None = None,
        tbe_input_multiplexer_config: None = None,
        embedding_table_index_type: torch.dtype = torch.int64,
        embedding_table_offset_type: torch.dtype = torch.int64,
        embedding_shard_info: list[tuple[int, int, int, int]] | None = None,
        enable_raw_embedding_streaming: bool = False,
        res_params: None = None,
        is_qr_tbe: bool = False,
        preallocated_host_buffers: None = None,
    ) -> None:
        super().__init__()
        require(
            None,
            ensemble_mode=ensemble_mode,
            emainplace_mode=emainplace_mode,
            counter_based_regularization=counter_based_regularization,
            cowclip_regularization=cowclip_regularization,
            stats_reporter_config=stats_reporter_config,
            multipass_prefetch_config=multipass_prefetch_config,
            global_weight_decay=global_weight_decay,
            extra_optimizer_config=extra_optimizer_config,
            tbe_input_multiplexer_config=tbe_input_multiplexer_config,
            res_params=res_params,
            preallocated_host_buffers=preallocated_host_buffers,
        )
        require(
            False,
            record_cache_metrics=any(record_cache_metrics or ()),
            gather_uvm_cache_stats=bool(gather_uvm_cache_stats),
            uvm_non_rowwise_momentum=uvm_non_rowwise_momentum,
            use_experimental_tbe=use_experimental_tbe,
            enable_raw_embedding_streaming=enable_raw_embedding_streaming,
            is_qr_tbe=is_qr_tbe,
        )
        require(0.0, max_norm=max_norm)
        fused = _options.fused_optimizer(optimizer, learning_rate, eps, (beta1, beta2), weight_decay, weight_decay_mode)
        for state, precision in (optimizer_state_dtypes or {}).items():
            translated(f"optimizer_state_dtypes[{state!r}]", precision, {SparseType.FP32: torch.float32})
        for name, kind in [("index", embedding_table_index_type), ("offset", embedding_table_offset_type)]:
            if kind not in (torch.int32, torch.int64):
                raise ValueError(f"embedding_table_{name}_type is {kind}; expected torch.int32 or torch.int64")

        self.embedding_specs, self.table_names = list(embedding_specs), table_names
        self.optimizer = member("optimizer", optimizer, OptimType)
        self.pooling_mode = member("pooling_mode", pooling_mode, PoolingMode)
        self.weights_precision = member("weights_precision", weights_precision, SparseType)
        tables, default_device = _options.read_specs(self.embedding_specs, enforce_hbm)
        if any(table.location == "cached" for table in tables):
            require(0.0, cache_reserved_memory=cache_reserved_memory)
            translated("cache_precision", cache_precision or weights_precision, {self.weights_precision: None})
        self.tables = TableBatchedEmbedding(
            tables,
            feature_table_map=feature_table_map,
            pooling=_options.POOLINGS[self.pooling_mode],
            dtype=translated("weights_precision", weights_precision, DTYPES),
            output_dtype=translated("output_dtype", output_dtype, DTYPES),
            optimizer=fused,
            stochastic_rounding=stochastic_rounding,
            max_gradient=max_gradient if gradient_clipping else None,
            cache_fraction=cache_load_factor,
            cache_rows=cache_sets * WAYS if expect("cache_sets", cache_sets, int) > 0 else None,
            cache_policy=translated("cache_algorithm", cache_algorithm, _options.CACHE_POLICIES),
            on_bad_index=translated("bounds_check_mode", bounds_check_mode, _options.ON_BAD_INDEX),
            device=default_device if device is None else device,
        )
        self.feature_table_map = list(self.tables._layout.table_of_feature)
        self._rows_of_feature = [self.embedding_specs[table][0] for table in self.feature_table_map]
        self._first_learning_rate = learning_rate
        for weights in self.tables._storage.table_weights(on_device=True):
            weights.zero_()

    @property
    def current_device(self) -> torch.device:
        return self.tables._storage.device

    def forward(
        self,
        indices: torch.Tensor,
        offsets: torch.Tensor,
        per_sample_weights: torch.Tensor | None = None,
        feature_requires_grad: torch.Tensor | None = None,
        batch_size_per_feature_per_rank: Sequence[Sequence[int]] | None = None,
        total_unique_indices: int | None = None,
        hash_zch_identities: None = None,
        hash_zch_runtime_meta: None = None,
        vbe_output: None = None,
        vbe_output_offsets: None = None,
    ) -> torch.Tensor:
        """With `batch_size_per_feature_per_rank` the result is flat: by rank, then feature, then bag."""
        require(
            None,
            hash_zch_identities=hash_zch_identities,
            hash_zch_runtime_meta=hash_zch_runtime_meta,
            vbe_output=vbe_output,
            vbe_output_offsets=vbe_output_offsets,
        )
        sizes = batch_size_per_feature_per_rank
        if per_sample_weights is not None and feature_requires_grad is not None:
            batch = self.tables._passes.batch_of(indices, offsets, None, sizes)
            features = len(self.feature_table_map)
            per_sample_weights = detach_features(per_sample_weights, batch, feature_requires_grad, features)
        if not all(self._rows_of_feature):
            indices = hide_spare_rows(
                self.tables._passes.batch_of(indices, offsets, None, sizes), self._rows_of_feature
            )
        pooled: torch.Tensor = self.tables(indices, offsets, per_sample_weights, batch_sizes=sizes)
        return pooled

    def prefetch(
        self,
        indices: torch.Tensor,
        offsets: torch.Tensor,
        forward_stream: torch.cuda.Stream | None = None,
        batch_size_per_feature_per_rank: Sequence[Sequence[int]] | None = None,
    ) -> None:
        """A hint, which needs no forward pass to match it."""
        if forward_stream is not None and self.current_device.type == "cuda":
            # The fetch may be put off until the next lookup, and then follows that stream alone.
            forward_stream.wait_stream(torch.cuda.current_stream(self.current_device))
        self.tables.prefetch(indices, offsets, batch_sizes=batch_size_per_feature_per_rank)

    def flush(self) -> None:
        """Write the cache back and empty it."""
        self.tables.flush()

    def split_embedding_weights(self) -> list[torch.Tensor]:
        """A live [rows, dim] view of each table, after a flush(). All are on the module's device."""
        self.flush()
        views = self.tables._storage.table_weights(on_device=True)
        return [view[: spec[0]] for view, spec in zip(views, self.embedding_specs, strict=True)]

    def get_optimizer_state(self) -> list[dict[str, torch.Tensor]]:
        """For each table, live views named "sum", or "exp_avg" and "exp_avg_sq". SGD gives an empty list."""
        self._check_fused()
        self.flush()
        views = self.tables._storage.optimizer_states(on_device=True)
        return [
            {_STATE_NAMES[name]: view[: spec[0]] for name, view in states.items()}
            for states, spec in zip(views, self.embedding_specs, strict=True)
            if states
        ]

    def split_optimizer_states(self) -> list[list[torch.Tensor]]:
        """The views of get_optimizer_state(), without their names."""
        return [list(states.values()) for states in self.get_optimizer_state()]

    def init_embedding_weights_uniform(self, min_val: float, max_val: float) -> None:
        for weights in self.split_embedding_weights():
            weights.uniform_(min_val, max_val)

    def get_learning_rate(self) -> float:
        """This synchronises."""
        rate = self.tables._storage.learning_rate
        return self._first_learning_rate if rate.is_meta else float(rate)

    def set_learning_rate(self, lr: float) -> None:
        self._check_fused()
        self.tables.set_learning_rate(lr)

    def set_optimizer_step(self, step: int) -> None:
        """Say how many steps have been taken, for the bias correction of Adam and its kin."""
        self._check_fused()
        if expect("step", step, int) < 0:
            raise ValueError(f"step is {step}; expected at least 0")
        self.tables._storage.progress[STEPS] = step

    def update_hyper_parameters(self, params_dict: Mapping[str, float]) -> None:
        """Only "lr" can change."""
        if others := sorted(params_dict.keys() - {"lr"}):
            raise lacking("a key of params_dict", repr(others[0]), "'lr'")
        if params_dict:
            self.set_learning_rate(params_dict["lr"])

    def _check_fused(self) -> None:
        if self.optimizer == OptimType.NONE:
            raise NotImplementedError("optimizer is NONE; use the PyTorch optimizer that trains these tables instead")
