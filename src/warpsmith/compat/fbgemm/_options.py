"""What the training module's options mean for a TableBatchedEmbedding."""

import enum
import warnings
from collections.abc import Sequence

import torch

from warpsmith import optim
from warpsmith._runtime import expect
from warpsmith._tbe.layout import Table
from warpsmith.compat.fbgemm._arguments import member, translated
from warpsmith.compat.fbgemm._enums import (
    BoundsCheckMode,
    CacheAlgorithm,
    ComputeDevice,
    EmbeddingLocation,
    OptimType,
    PoolingMode,
    WeightDecayMode,
)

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
_OPTIMIZERS: dict[OptimType, type[optim._Optimizer] | None] = {
    OptimType.EXACT_SGD: optim.SGD,
    OptimType.EXACT_ADAGRAD: optim.Adagrad,
    OptimType.EXACT_ROWWISE_ADAGRAD: optim.RowwiseAdagrad,
    OptimType.ADAM: optim.Adam,
    OptimType.PARTIAL_ROWWISE_ADAM: optim.PartialRowwiseAdam,
    OptimType.LAMB: optim.Lamb,
    OptimType.NONE: None,
}
_DECAYS = {WeightDecayMode.NONE: None, WeightDecayMode.L2: "l2", WeightDecayMode.DECOUPLE: "decoupled"}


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
) -> optim._Optimizer | None:
    kind = translated("optimizer", optimizer, _OPTIMIZERS)
    decay = translated("weight_decay_mode", weight_decay_mode, _DECAYS)
    if kind and issubclass(kind, optim._AdamFamily):
        return kind(lr, betas=betas, eps=eps, weight_decay=weight_decay)
    if kind is optim.RowwiseAdagrad and decay:
        return optim.RowwiseAdagrad(lr, eps=eps, weight_decay=weight_decay, decay=decay)
    if weight_decay:
        warnings.warn(
            f"weight_decay is {weight_decay}, but with this optimizer and weight_decay_mode it has no effect, "
            "as in FBGEMM",
            stacklevel=3,
        )
    if kind and issubclass(kind, (optim.Adagrad, optim.RowwiseAdagrad)):
        return kind(lr, eps=eps)
    return kind(lr) if kind else None
