"""ws.linear."""

from typing import Any

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_tensor, expect
from warpsmith._core.runtime.explain import EXPLAINERS, Explanation, explain_operator
from warpsmith._families.linear.checks import check_activations, narrow_or_wide
from warpsmith._families.linear.fp8 import explain_fp8_linear, fp8_linear
from warpsmith._families.linear.held import Held
from warpsmith._families.linear.weight import QuantizedWeight, held_by
from warpsmith.generated import ops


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
    return multiply(x, held_by("weight", weight), bias, offsets, out)


def multiply(
    x: Tensor, weight: Held, bias: Tensor | None, offsets: Tensor | None = None, out: Tensor | None = None
) -> Tensor:
    operator: Any = ops.mxfp4_mm if weight.factors is None else fp8_linear
    result: Tensor = operator(*_prepared(x, weight, bias, offsets), out=out)
    return result


def _prepared(x: Tensor, weight: Held, bias: Tensor | None, offsets: Tensor | None) -> tuple[Any, ...]:
    shape = weight.form.shape
    if len(shape) != (2 if offsets is None else 3):
        expected = "[N, K], or offsets to go with [E, N, K]" if offsets is None else "[E, N, K], as there are offsets"
        raise ValueError(f"weight has shape {list(shape)}; expected {expected}")
    check_activations(x, "weight", weight, None if offsets is None else "M")
    if offsets is not None:
        check_tensor("offsets", expect("offsets", offsets, Tensor), shape[:1], torch.int32, x.device)
    rest = *narrow_or_wide("bias", bias, shape[:-1], x), offsets
    if weight.factors is None:
        return x, shape[-2], weight.codes, *rest
    return x, weight.codes, weight.factors, weight.form.format == "fp8_block", *rest


def _explain(
    x: Tensor,
    weight: QuantizedWeight,
    bias: Tensor | None = None,
    *,
    offsets: Tensor | None = None,
    out: Tensor | None = None,
) -> Explanation:
    held = held_by("weight", weight)
    arguments = _prepared(x, held, bias, offsets)
    return explain_operator("mxfp4_mm", *arguments) if held.factors is None else explain_fp8_linear(*arguments)


EXPLAINERS["linear"] = _explain
