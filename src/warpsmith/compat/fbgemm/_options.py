"""What the training module's options mean for a TableBatchedEmbedding."""

import enum
from collections.abc import Sequence
from typing import Any

import torch

from warpsmith._core.runtime.checks import expect
from warpsmith._families.tbe import optimizers
from warpsmith._families.tbe.layout import Table
from warpsmith._families.tbe.module import TableBatchedEmbedding
from warpsmith.compat.fbgemm._arguments import member, require, require_off, translated
from warpsmith.compat.fbgemm._enums import (
    DTYPES,
    BoundsCheckMode,
    CacheAlgorithm,
    ComputeDevice,
    EmbeddingLocation,
    OptimType,
    PoolingMode,
    SparseType,
    WeightDecayMode,
)
from warpsmith.generated.shared.tbe import WAYS

Spec = tuple[int, int, enum.Enum | int, enum.Enum | int]

POOLINGS = {mode: mode.name.lower() for mode in PoolingMode}
CACHE_POLICIES = {algorithm: algorithm.name.lower() for algorithm in CacheAlgorithm}
ON_BAD_INDEX = {
    mode: {"FATAL": "raise", "WARNING": "warn"}.get(mode.name.removeprefix("V2_"), "ignore") for mode in BoundsCheckMode
}

_DEVICE_TYPES = {ComputeDevice.CPU: "cpu", ComputeDevice.CUDA: "cuda"}
_LOCATIONS = {
    EmbeddingLocation.DEVICE: "device",
    EmbeddingLocation.MANAGED: "host",
    EmbeddingLocation.MANAGED_CACHING: "cached",
    EmbeddingLocation.HOST: "device",  # FBGEMM's word for the memory of a module that computes on the CPU
}
_OPTIMIZERS: dict[OptimType, type[optimizers.Optimizer] | None] = {
    OptimType.EXACT_SGD: optimizers.SGD,
    OptimType.EXACT_ADAGRAD: optimizers.Adagrad,
    OptimType.EXACT_ROWWISE_ADAGRAD: optimizers.RowwiseAdagrad,
    OptimType.ADAM: optimizers.Adam,
    OptimType.PARTIAL_ROWWISE_ADAM: optimizers.PartialRowwiseAdam,
    OptimType.LAMB: optimizers.Lamb,
    OptimType.NONE: None,
}
_DECAYS = {WeightDecayMode.NONE: None, WeightDecayMode.L2: "l2", WeightDecayMode.DECOUPLE: "decoupled"}


def make_tables(options: Any) -> TableBatchedEmbedding:
    """`options` has every argument of the training module as an attribute. The tables start as zeros."""
    tables, default_device = read_specs(options.embedding_specs, options.enforce_hbm)
    rate = options.learning_rate
    optimizer = fused_optimizer(
        options.optimizer,
        rate.item() if isinstance(rate, torch.Tensor) else rate,
        options.eps,
        (options.beta1, options.beta2),
        options.weight_decay,
        options.weight_decay_mode,
    )
    _refuse_what_would_act(options, optimizer, any(table.location == "cached" for table in tables))
    module = TableBatchedEmbedding(
        tables,
        feature_table_map=options.feature_table_map,
        pooling=translated("pooling_mode", options.pooling_mode, POOLINGS),
        dtype=translated("weights_precision", options.weights_precision, DTYPES),
        output_dtype=translated("output_dtype", options.output_dtype, DTYPES),
        optimizer=optimizer,
        stochastic_rounding=options.stochastic_rounding,
        max_gradient=options.max_gradient if options.gradient_clipping else None,
        cache_fraction=options.cache_load_factor,
        cache_rows=options.cache_sets * WAYS if expect("cache_sets", options.cache_sets, int) > 0 else None,
        cache_policy=translated("cache_algorithm", options.cache_algorithm, CACHE_POLICIES),
        on_bad_index=translated("bounds_check_mode", options.bounds_check_mode, ON_BAD_INDEX),
        device=default_device if options.device is None else options.device,
        update="backward",
    )
    module._allow_holes()
    for weights in module._storage.table_weights(on_device=True):
        weights.zero_()
    return module


def _refuse_what_would_act(options: Any, optimizer: optimizers.Optimizer | None, has_cache: bool) -> None:
    """An option that we lack is refused only where it would do something in FBGEMM."""
    reporter = options.stats_reporter_config
    require_off(
        counter_based_regularization=options.counter_based_regularization,
        cowclip_regularization=options.cowclip_regularization,
        extra_optimizer_config=options.extra_optimizer_config,
        stats_reporter_config=reporter if getattr(reporter, "interval", 1) > 0 else None,
        tbe_input_multiplexer_config=options.tbe_input_multiplexer_config,
    )
    require(None, preallocated_host_buffers=options.preallocated_host_buffers or None)
    require(False, enable_raw_embedding_streaming=options.enable_raw_embedding_streaming)
    if isinstance(optimizer, optimizers.RowwiseAdagrad):
        require(0.0, max_norm=options.max_norm)
    if optimizer and optimizer._element_states:
        require(False, uvm_non_rowwise_momentum=options.uvm_non_rowwise_momentum)
    if has_cache:
        require(False, record_cache_metrics=any(options.record_cache_metrics or ()))
        require(False, gather_uvm_cache_stats=bool(options.gather_uvm_cache_stats))
        require(0.0, cache_reserved_memory=options.cache_reserved_memory)
        precision = member("weights_precision", options.weights_precision, SparseType)
        translated("cache_precision", options.cache_precision or precision, {precision: None})
    for state, precision in (options.optimizer_state_dtypes or {}).items():
        translated(f"optimizer_state_dtypes[{state!r}]", precision, {SparseType.FP32: torch.float32})
    for name in ("embedding_table_index_type", "embedding_table_offset_type"):
        if (kind := getattr(options, name)) not in (torch.int32, torch.int64):
            raise ValueError(f"{name} is {kind}; expected torch.int32 or torch.int64")


def read_specs(specs: Sequence[Spec], enforce_hbm: bool) -> tuple[list[Table], torch.device]:
    """The tables, and the device that they ask for."""
    tables, device_types = [], set()
    for index, spec in enumerate(specs):
        name = f"embedding_specs[{index}]"
        if not isinstance(spec, Sequence) or len(spec) != 4:
            raise ValueError(f"{name} is {spec!r}; expected (rows, dim, EmbeddingLocation, ComputeDevice)")
        rows, dim, given_location, compute_device = spec
        location = member(f"the location in {name}", given_location, EmbeddingLocation)
        ours = translated(f"the location in {name}", location, _LOCATIONS)
        device_type = translated(f"the compute device in {name}", compute_device, _DEVICE_TYPES)
        if (location == EmbeddingLocation.HOST) != (device_type == "cpu"):
            raise ValueError(f"{name} is {location.name} on {device_type}; expected HOST on the CPU, and only there")
        device_types.add(device_type)
        # Row-wise sharding can leave a rank no rows. Such a table gets one, which no view shows.
        tables.append(Table(expect("rows", rows, int) or 1, dim, "device" if enforce_hbm else ours))
    if len(device_types) != 1:
        raise ValueError(f"embedding_specs has the compute devices {sorted(device_types)}; expected exactly one")
    return tables, torch.device(device_types.pop())


def fused_optimizer(
    optimizer: object, lr: float, eps: float, betas: tuple[float, float], weight_decay: float, weight_decay_mode: object
) -> optimizers.Optimizer | None:
    kind = translated("optimizer", optimizer, _OPTIMIZERS)
    decay = translated("weight_decay_mode", weight_decay_mode, _DECAYS)
    eps = optimizers._LEAST_EPS if 0 <= expect("eps", eps, float) < optimizers._LEAST_EPS else eps
    if kind and issubclass(kind, optimizers._AdamFamily):
        return kind(lr, betas=betas, eps=eps, weight_decay=weight_decay)
    if kind is optimizers.RowwiseAdagrad and decay:
        return optimizers.RowwiseAdagrad(lr, eps=eps, weight_decay=weight_decay, decay=decay)
    if weight_decay and kind:
        raise ValueError(
            f"weight_decay is {weight_decay}, which FBGEMM ignores with this optimizer and weight_decay_mode; expected "
            "0, or an optimizer that applies it: Adam and its kin, or row-wise Adagrad with L2 or DECOUPLE"
        )
    if kind and issubclass(kind, (optimizers.Adagrad, optimizers.RowwiseAdagrad)):
        return kind(lr, eps=eps)
    return kind(lr) if kind else None
