# Generated from specs/activation_gradient.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def activation_gradient(
    projected: torch.Tensor,
    grad: torch.Tensor,
    activation: int,
    gated: bool,
    limit: float,
    gates: torch.Tensor | None = None,
    with_product: bool = False,
    *,
    out: tuple[torch.Tensor, torch.Tensor, torch.Tensor | None] | None = None,
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor | None]:
    """The gradients of gates * activate(projected), from that of the product.

    Args:
        projected: [rows..., N].
        grad: [rows..., N // 2 if gated else N].
        activation: A value of the enum Activation.
        gated:
        limit:
        gates: [rows...]. By default 1.
        with_product:
        out: Where to write the result.

    Returns:
        grad_projected: [rows..., N] of dtype.
        grad_gates: [rows...] of float32.
        weighted: [rows..., width] of dtype, if with_product. The product itself.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(projected, grad, activation, gated, limit, gates, with_product, out)


OPERATOR = _rt.define_operator(activation_gradient)
