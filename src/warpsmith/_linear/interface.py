"""ws.linear."""

from typing import Any

from torch import Tensor

from warpsmith._linear.checks import check_activations, narrow_or_wide
from warpsmith._linear.held import Held
from warpsmith._linear.inference import without_gradient
from warpsmith._linear.weight import QuantizedWeight, held_by
from warpsmith._runtime.checks import check_rank, expect
from warpsmith._runtime.explain import EXPLAINERS, Explanation, explain_operator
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
    operator: Any = ops.mxfp4_mm if weight.factors is None else _fp8_product
    return without_gradient(operator, _prepared(x, weight, bias, offsets), out, x, bias)


def _prepared(x: Tensor, weight: Held, bias: Tensor | None, offsets: Tensor | None) -> tuple[Any, ...]:
    shape = weight.form.shape
    if len(shape) != (2 if offsets is None else 3):
        expected = "[N, K], or offsets to go with [E, N, K]" if offsets is None else "[E, N, K], as there are offsets"
        raise ValueError(f"weight has shape {list(shape)}; expected {expected}")
    check_activations(x, "weight", weight, None if offsets is None else "M")
    if offsets is not None:
        check_rank("offsets", expect("offsets", offsets, Tensor), "[E]", exactly=1)
    rest = *narrow_or_wide("bias", bias, shape[:-1], x), offsets
    return (x, shape[-2], weight.codes, *rest) if weight.factors is None else (x, weight, *rest)


def _fp8_product(x: Tensor, weight: Held, *rest: Tensor | None, out: Tensor | None = None) -> Tensor:
    operands, options = _quantized(x, weight)
    return ops.fp8_mm(*operands, *rest, **options, out=out)


def _quantized(x: Tensor, weight: Held) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """fp8_mm's first four arguments, and its options."""
    dtype, blocks = weight.codes.dtype, weight.form.format == "fp8_block"
    if not blocks:
        xq, scale = ops.quantize_fp8_per_row(x, fp8_dtype=dtype)
        scale = scale.unsqueeze(-1)
    elif x.dim() > 1:
        xq, scale = ops.quantize_fp8_blocks(x, fp8_dtype=dtype)
    else:
        xq, scale = (each[0] for each in ops.quantize_fp8_blocks(x[None], fp8_dtype=dtype))
    accumulation = "block_scaled" if blocks else "promoted"
    options = {"x_blocks": blocks, "w_blocks": blocks, "accumulation": accumulation, "out_dtype": x.dtype}
    return (xq, weight.codes, scale, weight.factors), options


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
    if held.factors is None:
        return explain_operator("mxfp4_mm", *arguments)
    (xq, wq, scale, factors), options = _quantized(x.to("meta"), held)
    xq, scale = (x.new_empty(each.shape, dtype=each.dtype) for each in (xq, scale))
    return explain_operator("fp8_mm", xq, wq, scale, factors, *arguments[2:], **options)


EXPLAINERS["linear"] = _explain
