# Generated from specs/mx4_dequantize.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def mx4_dequantize(
    packed: torch.Tensor,
    *,
    group_size: int = 32,
    dtype: torch.dtype = torch.float32,
    columns: int | None = None,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Decode the bytes that mx4_quantize wrote.

    Args:
        packed: [rows..., row_bytes]. Groups in FBGEMM's wire format.
        group_size: The size that the groups were quantised with.
        dtype: The type of the result.
        columns: How many elements of each row to keep; by default the padding too.
        out: Where to write the result.

    Returns:
        values: [rows..., K] of dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(packed, group_size, dtype, columns, out)


OPERATOR = _rt.define_operator(mx4_dequantize)
