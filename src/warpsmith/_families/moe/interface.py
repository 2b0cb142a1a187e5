"""ws.moe."""

from collections.abc import Sequence

from torch import Tensor

from warpsmith._core.runtime.explain import EXPLAINERS, Explanation, explain_operator
from warpsmith._families.gemm.activations import Nonlinearity, nonlinearity
from warpsmith._families.linear.held import Bound, Held
from warpsmith._families.linear.weight import QuantizedWeight, held_or_plain, is_transposed
from warpsmith.generated.ops import dense_moe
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
        [tokens, H] of x's dtype. Asking it for a gradient is an error.
    """
    chosen = experts_nonlinearity(activation, gated, limit)
    operator, weights = operator_for(up, down, chosen.gated)
    return operator(x, *weights, Layer(expert_ids, gates, up_bias, down_bias, *chosen), out=out)


def experts_nonlinearity(activation: str | None, gated: bool, limit: float | None) -> Nonlinearity:
    chosen = nonlinearity(activation, gated, limit)
    if chosen.gated != gated:
        raise ValueError(f"gated is False; expected True, as {activation!r} is a gated activation")
    return chosen


def operator_for(up_weight: QuantizedWeight | Tensor, down_weight: QuantizedWeight | Tensor, gated: bool) -> Bound:
    """It checks the weights' own shapes and formats, which the specs do not see."""
    up, down = held_or_plain("up", up_weight), held_or_plain("down", down_weight)
    if _format_of(down) != _format_of(up):
        raise ValueError(f"down is in {_format_of(down)}; expected {_format_of(up)}, like up")
    if isinstance(up, Held) and isinstance(down, Held):
        _check_shapes(up.form.shape, down.form.shape, gated)
        return up.format.moe(up, down)
    assert isinstance(up, Tensor) and isinstance(down, Tensor)
    _check_shapes(up.shape, down.shape, gated)
    if is_transposed(up):
        return dense_moe, (*down.shape[1:], up.mT, down.mT, "n_major")
    return dense_moe, (*down.shape[1:], up, down, "k_major")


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
    operator, weights = operator_for(up, down, chosen.gated)
    layer = Layer(expert_ids, gates, up_bias, down_bias, *chosen)
    return explain_operator(operator.__name__, x, *weights, layer)


EXPLAINERS["moe"] = _explain
