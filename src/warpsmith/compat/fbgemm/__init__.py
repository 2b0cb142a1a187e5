"""FBGEMM's MX4 functions and table modules, with its signatures and defaults. FBGEMM itself is not needed."""

from warpsmith.compat.fbgemm._enums import (
    BoundsCheckMode,
    CacheAlgorithm,
    ComputeDevice,
    EmbeddingLocation,
    EmbOptimType,
    OptimType,
    PoolingMode,
    RoundingMode,
    SparseType,
    WeightDecayMode,
)
from warpsmith.compat.fbgemm._inference import IntNBitTableBatchedEmbeddingBagsCodegen
from warpsmith.compat.fbgemm._module import SplitTableBatchedEmbeddingBagsCodegen
from warpsmith.compat.fbgemm._mx4 import fp32_to_mx4, mx4_to_float, mx4_to_fp32

__all__ = [
    "BoundsCheckMode",
    "CacheAlgorithm",
    "ComputeDevice",
    "EmbOptimType",
    "EmbeddingLocation",
    "IntNBitTableBatchedEmbeddingBagsCodegen",
    "OptimType",
    "PoolingMode",
    "RoundingMode",
    "SparseType",
    "SplitTableBatchedEmbeddingBagsCodegen",
    "WeightDecayMode",
    "fp32_to_mx4",
    "mx4_to_float",
    "mx4_to_fp32",
]
