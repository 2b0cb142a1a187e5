"""Specialised GPU kernels for PyTorch, generated from specs and built on first use."""

from warpsmith import compat, distributed, generated, nn, optim
from warpsmith._errors import BuildError, LaunchError, SharedMemoryError, SimulationError
from warpsmith._mx4 import mx4_quantized_size
from warpsmith._runtime.explain import Explanation, explain
from warpsmith._runtime.overrides import force_variant, simulate
from warpsmith._tbe.cache import CacheStats
from warpsmith._tbe.layout import Table
from warpsmith._tbe.memory import MemoryEstimate
from warpsmith._tbe.module import TableBatchedEmbedding
from warpsmith.generated.ops import (
    embedding_dense_backward,
    mx4_dequantize,
    mx4_quantize,
    mxfp4_dequantize,
    mxfp4_quantize,
)

__all__ = [
    "BuildError",
    "CacheStats",
    "Explanation",
    "LaunchError",
    "MemoryEstimate",
    "SharedMemoryError",
    "SimulationError",
    "Table",
    "TableBatchedEmbedding",
    "compat",
    "distributed",
    "embedding_dense_backward",
    "explain",
    "force_variant",
    "generated",
    "mx4_dequantize",
    "mx4_quantize",
    "mx4_quantized_size",
    "mxfp4_dequantize",
    "mxfp4_quantize",
    "nn",
    "optim",
    "simulate",
]
