# Generated from specs/swiglu_fp8.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def swiglu_fp8(
    x: torch.Tensor,
    *,
    out: tuple[torch.Tensor, torch.Tensor] | None = None,
) -> tuple[torch.Tensor, torch.Tensor]:
    """silu(gate) * up, from the two halves of each row, quantised to FP8 with a scale for the row.

    Args:
        x: [rows..., 2 * H].
        out: Where to write the result.

    Returns:
        q: [rows..., H] of float8_e4m3fn.
        scale: [rows...] of float32.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, out)


OPERATOR = _rt.define_operator(swiglu_fp8)
