"""Specialised GPU kernels for PyTorch, generated from specs and built on first use."""

from warpsmith import compat, distributed, generated, nn, optim, testing
from warpsmith._aten import override_aten
from warpsmith._checkpoints.saving import teach_transformers as _teach_transformers
from warpsmith._core.errors import BuildError, LaunchError, SharedMemoryError, SimulationError
from warpsmith._core.folders import load_ops
from warpsmith._core.runtime.explain import Explanation, explain
from warpsmith._core.runtime.overrides import autotune, force_variant, simulate
from warpsmith._core.version import __version__
from warpsmith._families.fp8.matmul import fp8_mm
from warpsmith._families.fp8.quantize import fp8_to_fnuz, quantize_fp8_blocks, quantize_fp8_per_row
from warpsmith._families.linear.holder import OBSERVERS as _OBSERVERS
from warpsmith._families.linear.interface import linear
from warpsmith._families.linear.weight import QuantizedWeight, quantize_weight
from warpsmith._families.migrations import admit_former_names as _admit_former_names
from warpsmith._families.moe.interface import moe
from warpsmith._families.mx4.interface import mx4_quantized_size, mxfp4_dequantize
from warpsmith._families.packed.module import QuantizedTableBatchedEmbedding
from warpsmith._families.tbe.cache import CacheStats
from warpsmith._families.tbe.exports import Rows
from warpsmith._families.tbe.key_map import KeyStats
from warpsmith._families.tbe.layout import Keys, Table
from warpsmith._families.tbe.memory import MemoryEstimate
from warpsmith._families.tbe.module import TableBatchedEmbedding
from warpsmith._families.tf32.interface import mm
from warpsmith._families.tf32.precision import mm_precision
from warpsmith._peft import teach_peft as _teach_peft
from warpsmith._quantize.convert import quantize_
from warpsmith._quantize.fp8_training import convert_to_fp8_training
from warpsmith.generated.ops import (
    dequantize_rows,
    embedding_dense_backward,
    f8f8bf16_rowwise_batched,
    mx4_dequantize,
    mx4_quantize,
    mxfp4_quantize,
    quantize_rows,
)

__all__ = [
    "BuildError",
    "CacheStats",
    "Explanation",
    "KeyStats",
    "Keys",
    "LaunchError",
    "MemoryEstimate",
    "QuantizedTableBatchedEmbedding",
    "QuantizedWeight",
    "Rows",
    "SharedMemoryError",
    "SimulationError",
    "Table",
    "TableBatchedEmbedding",
    "__version__",
    "autotune",
    "compat",
    "convert_to_fp8_training",
    "dequantize_rows",
    "distributed",
    "embedding_dense_backward",
    "explain",
    "f8f8bf16_rowwise_batched",
    "force_variant",
    "fp8_mm",
    "fp8_to_fnuz",
    "generated",
    "linear",
    "load_ops",
    "mm",
    "mm_precision",
    "moe",
    "mx4_dequantize",
    "mx4_quantize",
    "mx4_quantized_size",
    "mxfp4_dequantize",
    "mxfp4_quantize",
    "nn",
    "optim",
    "override_aten",
    "quantize_",
    "quantize_fp8_blocks",
    "quantize_fp8_per_row",
    "quantize_rows",
    "quantize_weight",
    "simulate",
    "testing",
]

_admit_former_names()
_OBSERVERS.extend([_teach_transformers, _teach_peft])
