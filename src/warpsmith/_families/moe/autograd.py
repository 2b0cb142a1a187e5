"""ws.moe under autograd.

Beside its arguments, it saves only the first GEMM's result and the routes. The backward pass activates that again, and
folds each gate into the activation, so it needs no result of the second GEMM. Tokens are gathered anew for each GEMM
that reads them, and dropped at once: Hopper's TMA cannot gather, and a GEMM that does so itself loses more than a copy
costs.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_first_derivative
from warpsmith._core.runtime.refusal import apply
from warpsmith._families.gemm.activations import Nonlinearity
from warpsmith._families.linear import projection
from warpsmith._families.linear.held import Bound, Form, Held
from warpsmith._families.linear.projection import Weight
from warpsmith._families.linear.weight import is_transposed
from warpsmith.generated.ops import activate, activation_gradient, dense_moe, moe_combine, moe_gather, moe_route
from warpsmith.generated.shared.moe import Layer


class Routes(NamedTuple):
    """The results of moe_route."""

    offsets: Tensor
    rows: Tensor
    row_gates: Tensor

    @staticmethod
    def of(x: Tensor, down: Weight, layer: Layer) -> "Routes":
        """This also checks x and the layer."""
        experts, hidden, inner = projection.shape_of(down)
        return Routes(*moe_route(x, experts, hidden, inner, layer))

    def gathered(self, by_token: Tensor) -> Tensor:
        return moe_gather(by_token, self.offsets, self.rows)

    def by_slot(self, by_row: Tensor) -> Tensor:
        return by_row[self.rows].where(self.rows >= 0, 0)


def fused_operator(up: Weight, down: Weight) -> Bound:
    if isinstance(up, Held) and isinstance(down, Held):
        return up.format.moe(up, down)
    assert isinstance(up, Tensor) and isinstance(down, Tensor)
    if is_transposed(up):
        return dense_moe, (*down.shape[1:], up.mT, down.mT, "n_major")
    return dense_moe, (*down.shape[1:], up, down, "k_major")


def nonlinearity_of(layer: Layer) -> Nonlinearity:
    return Nonlinearity(layer.activation, layer.gated, layer.limit)


def tracked_moe(x: Tensor, up: Weight, down: Weight, layer: Layer) -> Tensor:
    weights, nonlinearity = (*projection.taken_apart(up), *projection.taken_apart(down)), nonlinearity_of(layer)
    return apply(_Moe, x, layer.gates, layer.up_bias, layer.down_bias, *weights, layer.expert_ids, nonlinearity)


class _Moe(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        x: Tensor,
        gates: Tensor,
        up_bias: Tensor | None,
        down_bias: Tensor | None,
        up_form: Form | None,
        up_data: Tensor,
        up_factors: Tensor | None,
        down_form: Form | None,
        down_data: Tensor,
        down_factors: Tensor | None,
        expert_ids: Tensor,
        nonlinearity: Nonlinearity,
    ) -> Tensor:
        up = projection.put_together(up_form, up_data, up_factors)
        down = projection.put_together(down_form, down_data, down_factors)
        layer = Layer(expert_ids, gates, up_bias, down_bias, *nonlinearity)
        routes = Routes.of(x, down, layer)
        if x.dtype == torch.float16:  # only the fused layer keeps its steps from overflowing
            operator, weights = fused_operator(up, down)
            projected, y = None, operator(x, *weights, layer)
        else:
            projected = projection.project(routes.gathered(x), up, up_bias, routes.offsets)
            results = projection.project(activate(projected, *nonlinearity), down, down_bias, routes.offsets)
            y = moe_combine(results, routes.rows, gates)
        ctx.forms, ctx.nonlinearity, ctx.gates_dtype = (up_form, down_form), nonlinearity, gates.dtype
        tensors = x, projected, expert_ids, up_bias, down_bias, up_data, up_factors, down_data, down_factors
        ctx.save_for_backward(*tensors, *routes)
        return y

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        check_first_derivative("ws.moe")
        saved = ctx.saved_tensors
        x, projected, expert_ids, up_bias, down_bias, up_data, up_factors, down_data, down_factors = saved[:9]
        needs_x, needs_gates, needs_up_bias, needs_down_bias, _, needs_up, _, _, needs_down = ctx.needs_input_grad[:9]
        offsets, rows, row_gates = routes = Routes(*saved[9:])
        up = projection.put_together(ctx.forms[0], up_data, up_factors)
        down = projection.put_together(ctx.forms[1], down_data, down_factors)
        grad, nonlinearity = grad.contiguous(), Nonlinearity(*ctx.nonlinearity)
        if projected is None:
            projected = projection.project(routes.gathered(x), up, up_bias, offsets)
        grad_rows = routes.gathered(grad)
        grad_projected, grad_row_gates, weighted = activation_gradient(
            projected, projection.project_back(grad_rows, down, offsets), *nonlinearity, row_gates, needs_down
        )
        grad_x = grad_gates = grad_up_bias = grad_down_bias = grad_up = grad_down = None
        if weighted is not None:
            grad_down = projection.weight_gradient(grad_rows, weighted, down_data, offsets)
        if needs_down_bias:
            grad_down_bias = projection.bias_gradient(grad_rows, offsets, row_gates).to(down_bias.dtype)
        del grad_rows, weighted
        if needs_x:
            grad_x = moe_combine(projection.project_back(grad_projected, up, offsets), rows)
        if needs_up:
            grad_up = projection.weight_gradient(grad_projected, routes.gathered(x), up_data, offsets)
        if needs_up_bias:
            grad_up_bias = projection.bias_gradient(grad_projected, offsets).to(up_bias.dtype)
        if needs_gates:
            grad_gates = routes.by_slot(grad_row_gates)
            if down_bias is not None:
                of_biases = projection.project(grad, down_bias.to(grad.dtype), None, None)
                grad_gates += of_biases.gather(1, expert_ids.long().where(rows >= 0, 0)).where(rows >= 0, 0)
            grad_gates = grad_gates.to(ctx.gates_dtype)
        return grad_x, grad_gates, grad_up_bias, grad_down_bias, None, grad_up, None, None, grad_down, None, None, None
