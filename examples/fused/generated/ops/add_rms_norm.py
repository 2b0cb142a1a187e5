# Generated from specs/add_rms_norm.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def add_rms_norm(
    x: torch.Tensor,
    residual: torch.Tensor,
    weight: torch.Tensor,
    eps: float = 1e-06,
    *,
    out: tuple[torch.Tensor, torch.Tensor, torch.Tensor] | None = None,
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Add a residual, and divide each row of the sum by its root mean square, times weight.

    Args:
        x: [rows..., K].
        residual: [rows..., K].
        weight: [K].
        eps:
        out: Where to write the result.

    Returns:
        y: [rows..., K] of dtype.
        total: [rows..., K] of dtype. x + residual, for the next layer.
        scale: [rows...] of float32. One over each root mean square.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, residual, weight, eps, out)


OPERATOR = _rt.define_operator(add_rms_norm)
