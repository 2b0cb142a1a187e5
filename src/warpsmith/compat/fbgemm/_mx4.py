"""The MX4 functions of fbgemm_gpu.quantize_utils."""

import enum

import torch

from warpsmith.compat.fbgemm._arguments import require, translated
from warpsmith.compat.fbgemm._enums import DTYPES, RoundingMode
from warpsmith.generated.ops import mx4_dequantize, mx4_quantize

_SCALE_RULES = {mode: mode.name for mode in RoundingMode if mode != RoundingMode.stochastic}


def fp32_to_mx4(
    tensor: torch.Tensor,
    group_size: int = 32,
    ebits: int = 2,
    mbits: int = 1,
    rounding_mode: enum.Enum | int | None = RoundingMode.even,
    stochastic_casting: bool = False,
    use_triton: bool = True,
) -> torch.Tensor:
    """mx4_quantize, with `rounding_mode` for its scale rule and `stochastic_casting` for its rounding."""
    _check_format(ebits, mbits, use_triton)
    scale_rule = "even" if rounding_mode is None else translated("rounding_mode", rounding_mode, _SCALE_RULES)
    rounding = "stochastic" if stochastic_casting else "nearest_away"
    return mx4_quantize(tensor, group_size=group_size, scale_rule=scale_rule, rounding=rounding)


def mx4_to_fp32(
    tensor: torch.Tensor, group_size: int = 32, use_triton: bool = True, ebits: int = 2, mbits: int = 1
) -> torch.Tensor:
    """mx4_dequantize to float32. Rows keep their padding."""
    return mx4_to_float(tensor, group_size, use_triton, ebits, mbits)


def mx4_to_float(
    tensor: torch.Tensor,
    group_size: int = 32,
    use_triton: bool = True,
    ebits: int = 2,
    mbits: int = 1,
    output_dtype: enum.Enum | None = None,
) -> torch.Tensor:
    """mx4_dequantize to a SparseType, FP32 by default."""
    _check_format(ebits, mbits, use_triton)
    dtype = torch.float32 if output_dtype is None else translated("output_dtype", output_dtype, DTYPES)
    return mx4_dequantize(tensor, group_size=group_size, dtype=dtype)


def _check_format(ebits: int, mbits: int, use_triton: bool) -> None:
    require(2, ebits=ebits)
    require(1, mbits=mbits)
    require(True, use_triton=use_triton)  # FBGEMM's other GPU path swaps the nibbles
