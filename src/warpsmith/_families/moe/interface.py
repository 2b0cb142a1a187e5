"""ws.moe."""

from collections.abc import Sequence

from torch import Tensor

from warpsmith._core.runtime.explain import EXPLAINERS, Explanation, explain_operator
from warpsmith._families.gemm.activations import Nonlinearity, nonlinearity
from warpsmith._families.linear.autograd import wants_gradient
from warpsmith._families.linear.held import Held
from warpsmith._families.linear.projection import Weight, shape_of, under_autocast
from warpsmith._families.linear.weight import QuantizedWeight, held_or_plain
from warpsmith._families.moe.autograd import fused_operator, tracked_moe
from warpsmith.generated.shared.moe import Layer


def moe(
    x: Tensor,
    up: QuantizedWeight | Tensor,
    down: QuantizedWeight | Tensor,
    expert_ids: Tensor,
    gates: Tensor,
    *,
    up_bias: Tensor | None = None,
    down_bias: Tensor | None = None,
    activation: str | None = "silu",
    gated: bool = True,
    limit: float | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """For each token, the sum over its experts of gate * (down @ act(up @ x + up_bias) + down_bias).

    Args:
        x: [tokens, H] of bfloat16 or float16.
        up: [E, 2I, H], or [E, I, H] if it is not gated. It is quantised, or of x's dtype.
        down: [E, H, I], in the same format.
        expert_ids: [tokens, k] of int32 or int64. An id outside 0 to E - 1 adds nothing.
        gates: [tokens, k].
        up_bias: [E, 2I] or [E, I].
        down_bias: [E, H].
        activation: As for ws.linear.
        gated: As for ws.linear.
        limit: As for ws.linear.
        out: Where to write the result.

    Returns:
        [tokens, H] of x's dtype. It is differentiable in x, gates, the biases and plain weights.
    """
    chosen = experts_nonlinearity(activation, gated, limit)
    weights = checked_weights(up, down, chosen.gated)
    return run_layer(*_cast(x, *weights), Layer(expert_ids, gates, up_bias, down_bias, *chosen), out)


def run_layer(x: Tensor, up: Weight, down: Weight, layer: Layer, out: Tensor | None = None) -> Tensor:
    if out is None and wants_gradient(x, up, down, layer.gates, layer.up_bias, layer.down_bias):
        return tracked_moe(x, up, down, layer)
    operator, weights = fused_operator(up, down)
    return operator(x, *weights, layer, out=out)


def _cast(x: Tensor, up: Weight, down: Weight) -> tuple[Tensor, Weight, Weight]:
    x, up = under_autocast(x, up)
    return x, up, under_autocast(x, down)[1]


def experts_nonlinearity(activation: str | None, gated: bool, limit: float | None) -> Nonlinearity:
    chosen = nonlinearity(activation, gated, limit)
    if chosen.gated != gated:
        raise ValueError(f"gated is False; expected True, as {activation!r} is a gated activation")
    return chosen


def checked_weights(
    up_weight: QuantizedWeight | Tensor, down_weight: QuantizedWeight | Tensor, gated: bool
) -> tuple[Weight, Weight]:
    """The specs do not see the weights' own shapes and formats."""
    up, down = held_or_plain("up", up_weight), held_or_plain("down", down_weight)
    if _format_of(down) != _format_of(up):
        raise ValueError(f"down is in {_format_of(down)}; expected {_format_of(up)}, like up")
    _check_shapes(shape_of(up), shape_of(down), gated)
    return up, down


def _format_of(weight: Held | Tensor) -> str:
    return weight.form.format if isinstance(weight, Held) else "floats"


def _check_shapes(up: Sequence[int], down: Sequence[int], gated: bool) -> None:
    halves = 2 if gated else 1
    if len(up) != 3 or up[1] % halves:
        raise ValueError(f"up has shape {list(up)}; expected [E, {'2I' if gated else 'I'}, H]")
    if list(down) != (expected := [up[0], up[2], up[1] // halves]):
        raise ValueError(f"down has shape {list(down)}; expected {expected}, the [E, H, I] of up")


def _explain(
    x: Tensor,
    up: QuantizedWeight | Tensor,
    down: QuantizedWeight | Tensor,
    expert_ids: Tensor,
    gates: Tensor,
    *,
    up_bias: Tensor | None = None,
    down_bias: Tensor | None = None,
    activation: str | None = "silu",
    gated: bool = True,
    limit: float | None = None,
    out: Tensor | None = None,
) -> Explanation:
    chosen = experts_nonlinearity(activation, gated, limit)
    x, *both = _cast(x, *checked_weights(up, down, chosen.gated))
    operator, weights = fused_operator(*both)
    layer = Layer(expert_ids, gates, up_bias, down_bias, *chosen)
    return explain_operator(operator.__name__, x, *weights, layer)


EXPLAINERS["moe"] = _explain
