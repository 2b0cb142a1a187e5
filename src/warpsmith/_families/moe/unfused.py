"""The layer as separate steps, each of which is differentiable, for experts that need more between them."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_first_derivative
from warpsmith._core.runtime.refusal import apply
from warpsmith._families.gemm.activations import IDENTITY, Nonlinearity
from warpsmith._families.linear.projection import Weight
from warpsmith._families.moe.autograd import Routes
from warpsmith.generated.ops import activate, activation_gradient, moe_combine, moe_gather
from warpsmith.generated.shared.moe import Layer


def around_experts(x: Tensor, down: Weight, layer: Layer, experts: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
    """`experts` takes the tokens in the experts' order, and the offsets."""
    routes = Routes.of(x, down, layer)
    results = experts(apply(_Gather, x, routes.offsets, routes.rows), routes.offsets)
    return apply(_Combine, results, layer.gates, *routes)


def activated(projected: Tensor, nonlinearity: Nonlinearity) -> Tensor:
    return apply(_Activate, projected, nonlinearity)


class _Gather(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, offsets: Tensor, rows: Tensor) -> Tensor:
        ctx.save_for_backward(rows)
        return moe_gather(x, offsets, rows)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None]:
        return moe_combine(grad, ctx.saved_tensors[0]), None, None


class _Activate(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, projected: Tensor, nonlinearity: Nonlinearity) -> Tensor:
        ctx.save_for_backward(projected)
        ctx.nonlinearity = nonlinearity
        return activate(projected, *nonlinearity)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        return activation_gradient(ctx.saved_tensors[0], grad, *ctx.nonlinearity)[0], None


class _Combine(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, results: Tensor, gates: Tensor, offsets: Tensor, rows: Tensor, row_gates: Tensor) -> Tensor:
        ctx.save_for_backward(results, offsets, rows, row_gates)
        ctx.gates_dtype = gates.dtype
        return moe_combine(results, rows, gates)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        check_first_derivative("ws.moe")
        saved = ctx.saved_tensors
        results, routes = saved[0], Routes(*saved[1:])
        grad_results, grad_row_gates, _ = activation_gradient(
            results, routes.gathered(grad), *IDENTITY, routes.row_gates
        )
        return grad_results, routes.by_slot(grad_row_gates).to(ctx.gates_dtype), None, None, None
