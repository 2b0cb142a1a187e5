"""The three GEMMs of a weight, quantised or plain: its forward pass, and the gradients of the input and of itself."""

from typing import Any

import torch
from torch import Tensor

from warpsmith._families.linear.held import Bound, Form, Held
from warpsmith._families.linear.weight import is_transposed
from warpsmith.generated.ops import dense_linear, input_gradient, moe_weight_gradient

Weight = Held | Tensor

_NARROWEST = 8  # columns of an operand that Hopper's kernel takes


def operator_of(weight: Weight) -> Bound:
    if isinstance(weight, Held):
        return weight.format.linear(*weight)
    return dense_linear, (weight.mT, "n_major") if is_transposed(weight) else (weight, "k_major")


def shape_of(weight: Weight) -> tuple[int, ...]:
    return weight.form.shape if isinstance(weight, Held) else weight.shape


def taken_apart(weight: Weight) -> tuple[Form | None, Tensor, Tensor | None]:
    """For an autograd.Function, which sees only the tensors among its own arguments."""
    return (weight.form, weight.codes, weight.factors) if isinstance(weight, Held) else (None, weight, None)


def put_together(form: Form | None, data: Tensor, factors: Tensor | None) -> Weight:
    return data if form is None else Held(form, data, factors)


def project(x: Tensor, weight: Weight, bias: Tensor | None, offsets: Tensor | None) -> Tensor:
    """x @ weight.T + bias."""
    operator, arguments = operator_of(weight)
    return operator(x, *arguments, bias, offsets)


def project_back(grad: Tensor, weight: Weight, offsets: Tensor | None) -> Tensor:
    """grad @ weight."""
    if not isinstance(weight, Held):
        return project(grad, weight.mT, None, offsets)
    form, format = weight.form, weight.format
    codes, in_blocks = weight.codes.view(torch.uint8), format.rows_per_scale > 1
    return input_gradient(grad, form.shape[-1], format.coding_of(weight), codes, weight.factors, in_blocks, offsets)


def weight_gradient(grad: Tensor, x: Tensor, weight: Tensor, offsets: Tensor | None) -> Tensor:
    """grad.T @ x for each group, in the weight's own layout."""
    return _outer(x, grad, offsets).mT if is_transposed(weight) else _outer(grad, x, offsets)


def _outer(a: Tensor, b: Tensor, offsets: Tensor | None) -> Tensor:
    if offsets is not None:
        return moe_weight_gradient(a, b, offsets)
    with torch.autocast(a.device.type, enabled=False):
        return as_matrix(a).T @ as_matrix(b)


def bias_gradient(grad: Tensor, offsets: Tensor | None, gates: Tensor | None = None) -> Tensor:
    """For each group, the sum of its rows of grad, times their gates."""
    if offsets is None:
        return as_matrix(grad).sum(0, dtype=torch.float32)
    factors = grad.new_ones(len(grad)) if gates is None else gates.to(grad.dtype)
    return _outer(grad, factors[:, None].repeat(1, _NARROWEST), offsets)[..., 0]


def as_matrix(x: Tensor) -> Tensor:
    return x.unsqueeze(0).flatten(0, -2)


def under_autocast(x: Tensor, weight: Any) -> tuple[Tensor, Any]:
    """Whichever of them is of float32 is rounded, as for PyTorch's own GEMMs."""
    if isinstance(x, Tensor) and not x.is_meta and torch.is_autocast_enabled(x.device.type):
        x = x.to(torch.get_autocast_dtype(x.device.type)) if x.dtype is torch.float32 else x
        if isinstance(weight, Tensor) and weight.dtype is torch.float32:
            weight = weight.to(x.dtype)
    return x, weight
