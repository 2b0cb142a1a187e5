# Generated from specs/ by build.py. Do not edit.
"""One binding for each spec. Importing this package registers them with PyTorch."""

from .activate import activate
from .activation_gradient import activation_gradient
from .dense_linear import dense_linear
from .dense_moe import dense_moe
from .dequantize_rows import dequantize_rows
from .embedding_dense_backward import embedding_dense_backward
from .f8f8bf16_rowwise_batched import f8f8bf16_rowwise_batched
from .fp8_linear import fp8_linear
from .fp8_mm import fp8_mm
from .fp8_moe import fp8_moe
from .fp8_training_mm import fp8_training_mm
from .input_gradient import input_gradient
from .moe_combine import moe_combine
from .moe_gather import moe_gather
from .moe_route import moe_route
from .moe_weight_gradient import moe_weight_gradient
from .mx4_dequantize import mx4_dequantize
from .mx4_quantize import mx4_quantize
from .mxfp4_dequantize import mxfp4_dequantize
from .mxfp4_mm import mxfp4_mm
from .mxfp4_moe import mxfp4_moe
from .mxfp4_quantize import mxfp4_quantize
from .packed_lookup import packed_lookup
from .quantize_fp8_blocks import quantize_fp8_blocks
from .quantize_fp8_per_row import quantize_fp8_per_row
from .quantize_rows import quantize_rows
from .tbe_admit_keys import tbe_admit_keys
from .tbe_backward import tbe_backward
from .tbe_cached_forward import tbe_cached_forward
from .tbe_distinct_rows import tbe_distinct_rows
from .tbe_fill import tbe_fill
from .tbe_find_keys import tbe_find_keys
from .tbe_flush import tbe_flush
from .tbe_forward import tbe_forward
from .tbe_group import tbe_group
from .tbe_index_keys import tbe_index_keys
from .tbe_move_states import tbe_move_states
from .tbe_read_rows import tbe_read_rows
from .tbe_row_gradients import tbe_row_gradients
from .tbe_sample_gradient import tbe_sample_gradient
from .tbe_start_rows import tbe_start_rows
from .tbe_write_rows import tbe_write_rows
from .tf32_mm import tf32_mm
from .weight_only_mm import weight_only_mm
from .weight_only_moe import weight_only_moe

__all__ = [
    "activate",
    "activation_gradient",
    "dense_linear",
    "dense_moe",
    "dequantize_rows",
    "embedding_dense_backward",
    "f8f8bf16_rowwise_batched",
    "fp8_linear",
    "fp8_mm",
    "fp8_moe",
    "fp8_training_mm",
    "input_gradient",
    "moe_combine",
    "moe_gather",
    "moe_route",
    "moe_weight_gradient",
    "mx4_dequantize",
    "mx4_quantize",
    "mxfp4_dequantize",
    "mxfp4_mm",
    "mxfp4_moe",
    "mxfp4_quantize",
    "packed_lookup",
    "quantize_fp8_blocks",
    "quantize_fp8_per_row",
    "quantize_rows",
    "tbe_admit_keys",
    "tbe_backward",
    "tbe_cached_forward",
    "tbe_distinct_rows",
    "tbe_fill",
    "tbe_find_keys",
    "tbe_flush",
    "tbe_forward",
    "tbe_group",
    "tbe_index_keys",
    "tbe_move_states",
    "tbe_read_rows",
    "tbe_row_gradients",
    "tbe_sample_gradient",
    "tbe_start_rows",
    "tbe_write_rows",
    "tf32_mm",
    "weight_only_mm",
    "weight_only_moe",
]
