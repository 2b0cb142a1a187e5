# Generated from specs/add_rms_norm_backward.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def add_rms_norm_backward(
    grad_y: torch.Tensor,
    grad_total: torch.Tensor,
    total: torch.Tensor,
    scale: torch.Tensor,
    weight: torch.Tensor,
    *,
    out: tuple[torch.Tensor, torch.Tensor] | None = None,
) -> tuple[torch.Tensor, torch.Tensor]:
    """The gradients of add_rms_norm. That of x is also that of the residual.

    Args:
        grad_y: [rows..., K].
        grad_total: [rows..., K].
        total: [rows..., K].
        scale: [rows...].
        weight: [K].
        out: Where to write the result.

    Returns:
        grad_x: [rows..., K] of dtype.
        grad_weight: [K] of dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(grad_y, grad_total, total, scale, weight, out)


OPERATOR = _rt.define_operator(add_rms_norm_backward)
