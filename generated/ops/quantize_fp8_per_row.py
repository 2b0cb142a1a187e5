# Generated from specs/quantize_fp8_per_row.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def quantize_fp8_per_row(
    x: torch.Tensor,
    scale_ub: torch.Tensor | None = None,
    *,
    fp8_dtype: torch.dtype = torch.float8_e4m3fn,
    out: tuple[torch.Tensor, torch.Tensor] | None = None,
) -> tuple[torch.Tensor, torch.Tensor]:
    """Quantise each row to FP8, with a scale that takes its largest magnitude to the format's.

    Elements are divided by the scale, rounded to nearest even, and saturate.

    Args:
        x: [rows..., K]. The values to quantise.
        scale_ub: [1]. A limit on a row's largest magnitude.
        fp8_dtype: The format.
        out: Where to write the result.

    Returns:
        xq: [rows..., K] of fp8_dtype.
        scale: [rows...] of float32.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, scale_ub, fp8_dtype, out)


OPERATOR = _rt.define_operator(quantize_fp8_per_row)
