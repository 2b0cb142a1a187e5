# Generated from specs/mxfp4_dequantize.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def mxfp4_dequantize(
    data: torch.Tensor,
    scales: torch.Tensor,
    *,
    dtype: torch.dtype = torch.float32,
    columns: int | None = None,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Decode OCP MXFP4 data and scales.

    Args:
        data: [rows..., groups * 16]. Two elements to a byte.
        scales: [rows..., groups]. One scale for every 32 elements.
        dtype: The type of the result.
        columns: How many elements of each row to keep; by default the padding too.
        out: Where to write the result.

    Returns:
        values: [rows..., K] of dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(data, scales, dtype, columns, out)


OPERATOR = _rt.define_operator(mxfp4_dequantize)
