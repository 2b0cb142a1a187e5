# Generated from specs/tf32_mm.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def tf32_mm(
    a: torch.Tensor,
    b: torch.Tensor,
    bias: torch.Tensor | None = None,
    *,
    precision: str = "tf32",
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """A float32 GEMM on TF32 units, for ws.mm, which picks the precision.

    Args:
        a: [M, K].
        b: [K, N].
        bias: [N].
        precision:
        out: Where to write the result.

    Returns:
        c: [M, N] of float32.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(a, b, bias, precision, out)


OPERATOR = _rt.define_operator(tf32_mm)
