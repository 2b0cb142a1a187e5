# Generated from specs/fp8_mm.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def fp8_mm(
    xq: torch.Tensor,
    wq: torch.Tensor,
    x_scale: torch.Tensor,
    w_scale: torch.Tensor,
    x_blocks: bool,
    w_blocks: bool,
    accumulation: str,
    out_dtype: torch.dtype,
    bias: torch.Tensor | None = None,
    offsets: torch.Tensor | None = None,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """An FP8 GEMM of dense or ragged rows, for ws.fp8_mm, which reads from each scale's shape what it covers.

    Args:
        xq: [M..., K].
        wq: [E..., N, K].
        x_scale: [x_rows..., x_columns].
        w_scale: [w_scales...].
        x_blocks:
        w_blocks:
        accumulation:
        out_dtype:
        bias: [E..., N].
        offsets: [E].
        out: Where to write the result.

    Returns:
        y: [M..., N] of out_dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(xq, wq, x_scale, w_scale, x_blocks, w_blocks, accumulation, out_dtype, bias, offsets, out)


OPERATOR = _rt.define_operator(fp8_mm)
