# Generated from specs/quantize_rows.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def quantize_rows(
    x: torch.Tensor,
    bits: int,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Pack each row into codes of 8, 4 or 2 bits, a float16 scale and a float16 bias.

    A row that float16 cannot describe, one with a NaN or an infinity included, decodes to NaN.

    Args:
        x: [rows..., D]. The values to quantise.
        bits: The size of a code.
        out: Where to write the result.

    Returns:
        packed: [rows..., code_bytes + 4] of uint8.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, bits, out)


OPERATOR = _rt.define_operator(quantize_rows)
