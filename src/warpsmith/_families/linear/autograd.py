"""ws.linear under autograd."""

from typing import Any

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_first_derivative
from warpsmith._core.runtime.refusal import apply
from warpsmith._families.gemm.activations import Nonlinearity
from warpsmith._families.linear import projection
from warpsmith._families.linear.held import Form
from warpsmith.generated.ops import activation_gradient


def wants_gradient(*values: object) -> bool:
    if torch.is_grad_enabled():
        for value in values:
            if isinstance(value, Tensor) and value.requires_grad:
                return True
    return False


def tracked_linear(
    x: Tensor,
    weight: projection.Weight,
    bias: Tensor | None,
    offsets: Tensor | None,
    nonlinearity: Nonlinearity,
    residual: Tensor | None,
) -> Tensor:
    return apply(_Linear, x, bias, residual, *projection.taken_apart(weight), offsets, nonlinearity)


class _Linear(torch.autograd.Function):
    """The forward pass is that of inference, bit for bit. So for an activation, the backward pass repeats its GEMM."""

    @staticmethod
    def forward(
        ctx: Any,
        x: Tensor,
        bias: Tensor | None,
        residual: Tensor | None,
        form: Form | None,
        data: Tensor,
        factors: Tensor | None,
        offsets: Tensor | None,
        nonlinearity: Nonlinearity,
    ) -> Tensor:
        operator, arguments = projection.operator_of(projection.put_together(form, data, factors))
        ctx.form, ctx.nonlinearity = form, nonlinearity
        keeps_x = data.requires_grad or not nonlinearity.is_identity
        ctx.save_for_backward(x if keeps_x else None, bias, data, factors, offsets)
        return operator(x, *arguments, bias, offsets, *nonlinearity, residual)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        check_first_derivative("ws.linear")
        x, bias, data, factors, offsets = ctx.saved_tensors
        needs_x, needs_bias, needs_residual, _, needs_weight = ctx.needs_input_grad[:5]
        weight, grad_residual = projection.put_together(ctx.form, data, factors), grad if needs_residual else None
        if offsets is not None:
            offsets = offsets.cummax(0).values  # as the forward pass reads them
            if needs_residual:
                grad_residual = grad.where(torch.arange(grad.shape[0], device=grad.device)[:, None] < offsets[-1], 0)
        if not ctx.nonlinearity.is_identity:
            grad = activation_gradient(projection.project(x, weight, bias, offsets), grad, *ctx.nonlinearity)[0]
        return (
            projection.project_back(grad, weight, offsets) if needs_x else None,
            projection.bias_gradient(grad, offsets).to(bias.dtype) if needs_bias else None,
            grad_residual,
            None,
            projection.weight_gradient(grad, x, data, offsets) if needs_weight else None,
            *[None] * 3,
        )
