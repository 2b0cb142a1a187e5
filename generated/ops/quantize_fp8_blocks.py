# Generated from specs/quantize_fp8_blocks.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def quantize_fp8_blocks(
    x: torch.Tensor,
    *,
    block_rows: int = 1,
    fp8_dtype: torch.dtype = torch.float8_e4m3fn,
    out: tuple[torch.Tensor, torch.Tensor] | None = None,
) -> tuple[torch.Tensor, torch.Tensor]:
    """Quantise blocks of 1 or 128 rows and 128 columns to FP8, for ws.quantize_fp8_blocks.

    Args:
        x: [batches..., R, K].
        block_rows:
        fp8_dtype:
        out: Where to write the result.

    Returns:
        xq: [batches..., R, K] of fp8_dtype.
        scale: [batches..., down, across] of float32.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, block_rows, fp8_dtype, out)


OPERATOR = _rt.define_operator(quantize_fp8_blocks)
