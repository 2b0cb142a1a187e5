"""ws.moe."""

from collections.abc import Callable
from typing import Any

from torch import Tensor

from warpsmith._core.runtime.checks import expect
from warpsmith._core.runtime.explain import EXPLAINERS, Explanation, explain_operator
from warpsmith._families.linear.held import ACCUMULATIONS, Held
from warpsmith._families.linear.weight import QuantizedWeight, held_by
from warpsmith.generated.ops import fp8_moe, mxfp4_moe
from warpsmith.generated.shared.moe import Layer

ACTIVATIONS = ("silu", "gpt_oss")


def moe(
    x: Tensor,
    up: QuantizedWeight,
    down: QuantizedWeight,
    expert_ids: Tensor,
    gates: Tensor,
    *,
    up_bias: Tensor | None = None,
    down_bias: Tensor | None = None,
    activation: str = "silu",
    out: Tensor | None = None,
) -> Tensor:
    """For each token, the sum over its experts of gate * (down @ act(up @ x + up_bias) + down_bias).

    Args:
        x: [tokens, H] of bfloat16 or float16.
        up: [E, 2I, H], in any format.
        down: [E, H, I], in the same.
        expert_ids: [tokens, k] of int32 or int64. An id outside 0 to E - 1 adds nothing.
        gates: [tokens, k].
        up_bias: [E, 2I].
        down_bias: [E, H].
        activation: "silu", on the two halves of up's result, or "gpt_oss", on its even and odd columns.
        out: Where to write the result.

    Returns:
        [tokens, H] of x's dtype. Asking it for a gradient is an error.
    """
    operator, weights = operator_for(*checked_experts(up, down, activation))
    return operator(x, *weights, Layer(expert_ids, gates, up_bias, down_bias, activation == "gpt_oss"), out=out)


def operator_for(up: Held, down: Held) -> tuple[Callable[..., Tensor], tuple[Any, ...]]:
    """It takes x, then these arguments, then a Layer."""
    if up.factors is None:
        return mxfp4_moe, (*down.form.shape[1:], up.codes, down.codes)
    return fp8_moe, (down.form.shape[1], up.codes, down.codes, up.factors, down.factors, ACCUMULATIONS[up.form.format])


def checked_experts(up_weight: QuantizedWeight, down_weight: QuantizedWeight, activation: str) -> tuple[Held, Held]:
    """In the weights' own shapes and formats, which the specs do not see."""
    up, down = held_by("up", up_weight), held_by("down", down_weight)
    format, shape = up.form.format, up.form.shape
    if len(shape) != 3 or shape[1] % 2:
        raise ValueError(f"up has shape {list(shape)}; expected [E, 2I, H]")
    if down.form.shape != (expected := (shape[0], shape[2], shape[1] // 2)):
        raise ValueError(f"down has shape {list(down.form.shape)}; expected {list(expected)}, the [E, H, I] of up")
    if down.form.format != format:
        raise ValueError(f"down is in {down.form.format}; expected {format}, like up")
    if expect("activation", activation, str) not in ACTIVATIONS:
        raise ValueError(f"activation is {activation!r}; expected one of {', '.join(ACTIVATIONS)}")
    return up, down


def _explain(
    x: Tensor,
    up: QuantizedWeight,
    down: QuantizedWeight,
    expert_ids: Tensor,
    gates: Tensor,
    *,
    up_bias: Tensor | None = None,
    down_bias: Tensor | None = None,
    activation: str = "silu",
    out: Tensor | None = None,
) -> Explanation:
    operator, weights = operator_for(*checked_experts(up, down, activation))
    layer = Layer(expert_ids, gates, up_bias, down_bias, activation == "gpt_oss")
    return explain_operator(operator.__name__, x, *weights, layer)


EXPLAINERS["moe"] = _explain
