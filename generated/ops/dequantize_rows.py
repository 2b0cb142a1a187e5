# Generated from specs/dequantize_rows.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def dequantize_rows(
    packed: torch.Tensor,
    bits: int,
    *,
    dtype: torch.dtype = torch.float32,
    columns: int | None = None,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Decode the rows that quantize_rows packed.

    Args:
        packed: [rows..., code_bytes + 4]. Each row's codes, scale and bias.
        bits: The size of a code.
        dtype: The type of the result.
        columns: How many elements of each row to keep; by default all that its bytes hold.
        out: Where to write the result.

    Returns:
        values: [rows..., D] of dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(packed, bits, dtype, columns, out)


OPERATOR = _rt.define_operator(dequantize_rows)
