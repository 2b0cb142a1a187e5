"""ws.linear."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_rank, expect
from warpsmith._core.runtime.explain import EXPLAINERS, Explanation, explain_operator
from warpsmith._families.gemm.activations import nonlinearity
from warpsmith._families.linear.autograd import tracked_linear, wants_gradient
from warpsmith._families.linear.held import FORMATS
from warpsmith._families.linear.projection import Weight, operator_of, shape_of, under_autocast
from warpsmith._families.linear.weight import QuantizedWeight, held_or_plain


def linear(
    x: Tensor,
    weight: QuantizedWeight | Tensor,
    bias: Tensor | None = None,
    *,
    activation: str | None = None,
    gated: bool = False,
    limit: float | None = None,
    residual: Tensor | None = None,
    offsets: Tensor | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """activation(x @ weight.T + bias) + residual, in float32 until it is rounded once.

    Args:
        x: [..., K] of bfloat16 or float16. For an FP8 weight, it is first quantised by row or by 1 x 128.
        weight: [N, K], quantised or of x's dtype.
        bias: [N].
        activation: "relu", "relu2", "silu", "gelu", "gelu_tanh" or "gpt_oss".
        gated: With g and u the two halves of the columns, the result is activation(g) * u, and half as wide.
        limit: If it is gated, first clamp g from above, and u on both sides.
        residual: Of the result's shape and dtype.
        offsets: int32 [E], where each group's rows end. Then x is [M, K], and weight and bias gain a leading E.
            Rows past the last offset come out as zeros.
        out: Where to write the result.

    Returns:
        [..., N] or [..., N / 2] of x's dtype. It is differentiable in x, bias, residual and a plain weight.
    """
    is_bare = activation is None and gated is False and limit is None and residual is None and offsets is None
    # A decoding step's GEMM is shorter than the host's side of its call, so that skips what follows.
    if is_bare and type(weight) is QuantizedWeight and type(x) is Tensor and x.dtype is not torch.float32:
        form, codes, factors = weight._held
        if len(form.shape) == 2 and not x.requires_grad and (bias is None or not wants_gradient(bias)):
            operator, arguments = FORMATS[form.format].linear(form, codes, factors)
            return operator(x, *arguments, bias, out=out)
    x, held = _checked(x, weight, offsets)
    chosen = nonlinearity(activation, gated, limit)
    if out is None and wants_gradient(x, held, bias, residual):
        return tracked_linear(x, held, bias, offsets, chosen, residual)
    operator, arguments = operator_of(held)
    return operator(x, *arguments, bias, offsets, *chosen, residual, out=out)


def _checked(x: Tensor, weight: QuantizedWeight | Tensor, offsets: Tensor | None) -> tuple[Tensor, Weight]:
    held = held_or_plain("weight", weight)
    _check_ranks(expect("x", x, Tensor), shape_of(held), offsets)
    has_float32 = x.dtype is torch.float32 or (isinstance(held, Tensor) and held.dtype is torch.float32)
    return under_autocast(x, held) if has_float32 else (x, held)


def _check_ranks(x: Tensor, shape: Sequence[int], offsets: Tensor | None) -> None:
    """The specs leave them open, to serve dense and grouped GEMMs alike."""
    if len(shape) != (2 if offsets is None else 3):
        expected = "[N, K], or offsets to go with [E, N, K]" if offsets is None else "[E, N, K], as there are offsets"
        raise ValueError(f"weight has shape {list(shape)}; expected {expected}")
    if offsets is not None:
        check_rank("x", x, "[M, K], as there are offsets", exactly=2)
        check_rank("offsets", expect("offsets", offsets, Tensor), "[E]", exactly=1)


def _explain(
    x: Tensor,
    weight: QuantizedWeight | Tensor,
    bias: Tensor | None = None,
    *,
    activation: str | None = None,
    gated: bool = False,
    limit: float | None = None,
    residual: Tensor | None = None,
    offsets: Tensor | None = None,
    out: Any = None,
) -> Explanation:
    x, held = _checked(x, weight, offsets)
    operator, arguments = operator_of(held)
    return explain_operator(
        operator.__name__, x, *arguments, bias, offsets, *nonlinearity(activation, gated, limit), residual
    )


EXPLAINERS["linear"] = _explain
