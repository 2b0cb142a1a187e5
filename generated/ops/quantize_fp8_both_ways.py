# Generated from specs/quantize_fp8_both_ways.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def quantize_fp8_both_ways(
    x: torch.Tensor,
    by_row: bool,
    multiple: int,
    fp8_dtype: torch.dtype,
    *,
    out: tuple[torch.Tensor, torch.Tensor, torch.Tensor | None, torch.Tensor | None] | None = None,
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor | None, torch.Tensor | None]:
    """Quantise each column to FP8, as a row of the transpose, and with `by_row` each row too.

    Args:
        x: [R, K].
        by_row:
        multiple: Zeros pad each column to a multiple of this.
        fp8_dtype:
        out: Where to write the result.

    Returns:
        columns: [K, padded] of fp8_dtype.
        column_scales: [K] of float32.
        rows: [R, K] of fp8_dtype, if by_row.
        row_scales: [R] of float32, if by_row.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, by_row, multiple, fp8_dtype, out)


OPERATOR = _rt.define_operator(quantize_fp8_both_ways)
