"""ws.linear."""

from collections.abc import Callable
from typing import Any

from torch import Tensor

from warpsmith._core.runtime.checks import check_rank, expect
from warpsmith._core.runtime.explain import EXPLAINERS, Explanation, explain_operator
from warpsmith._families.linear.held import ACCUMULATIONS, Form
from warpsmith._families.linear.weight import QuantizedWeight, held_by
from warpsmith.generated.ops import fp8_linear, mxfp4_mm


def linear(
    x: Tensor,
    weight: QuantizedWeight,
    bias: Tensor | None = None,
    *,
    offsets: Tensor | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """x @ weight.T + bias. For an FP8 weight, x is first quantised by row, or by 1 x 128 to go with blocks.

    Args:
        x: [..., K] of bfloat16 or float16.
        weight: [N, K].
        bias: [N].
        offsets: int32 [E], where each group's rows end. Then x is [M, K], and weight and bias gain a leading E.
            Rows past the last offset come out as zeros.
        out: Where to write the result.

    Returns:
        [..., N] of x's dtype. Asking it for a gradient is an error.
    """
    form, codes, factors = held_by("weight", weight)
    _check_ranks(x, form, offsets)
    operator, arguments = operator_for(form, codes, factors)
    return operator(x, *arguments, bias, offsets, out=out)


def operator_for(form: Form, codes: Tensor, factors: Tensor | None) -> tuple[Callable[..., Tensor], tuple[Any, ...]]:
    """It takes x, then these arguments, then the bias and the offsets."""
    if factors is None:
        return mxfp4_mm, (form.shape[-2], form.shape[-1], codes)
    return fp8_linear, (codes, factors, ACCUMULATIONS[form.format])


def _check_ranks(x: Tensor, form: Form, offsets: Tensor | None) -> None:
    """The specs leave them open, to serve dense and grouped GEMMs alike."""
    if len(form.shape) != (2 if offsets is None else 3):
        expected = "[N, K], or offsets to go with [E, N, K]" if offsets is None else "[E, N, K], as there are offsets"
        raise ValueError(f"weight has shape {list(form.shape)}; expected {expected}")
    if offsets is not None:
        check_rank("x", expect("x", x, Tensor), f"[M, {form.shape[-1]}], as there are offsets", exactly=2)
        check_rank("offsets", expect("offsets", offsets, Tensor), f"[{form.shape[0]}]", exactly=1)


def _explain(
    x: Tensor,
    weight: QuantizedWeight,
    bias: Tensor | None = None,
    *,
    offsets: Tensor | None = None,
    out: Tensor | None = None,
) -> Explanation:
    held = held_by("weight", weight)
    _check_ranks(x, held.form, offsets)
    operator, arguments = operator_for(*held)
    return explain_operator(operator.__name__, x, *arguments, bias, offsets)


EXPLAINERS["linear"] = _explain
