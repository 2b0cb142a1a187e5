"""ws.linear."""

from collections.abc import Sequence
from typing import Any

from torch import Tensor

from warpsmith._core.runtime.checks import check_rank, expect
from warpsmith._core.runtime.explain import EXPLAINERS, Explanation, explain_operator
from warpsmith._families.gemm.activations import nonlinearity
from warpsmith._families.linear.held import Bound
from warpsmith._families.linear.weight import QuantizedWeight, held_or_plain, is_transposed
from warpsmith.generated.ops import dense_linear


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
        [..., N] or [..., N / 2] of x's dtype. Asking it for a gradient is an error.
    """
    operator, arguments = _operator_for(x, weight, offsets)
    return operator(x, *arguments, bias, offsets, *nonlinearity(activation, gated, limit), residual, out=out)


def _operator_for(x: Tensor, weight: QuantizedWeight | Tensor, offsets: Tensor | None) -> Bound:
    held = held_or_plain("weight", weight)
    if isinstance(held, Tensor):
        _check_ranks(x, held.shape, offsets)
        return dense_linear, (held.mT, "n_major") if is_transposed(held) else (held, "k_major")
    _check_ranks(x, held.form.shape, offsets)
    return held.format.linear(*held)


def _check_ranks(x: Tensor, shape: Sequence[int], offsets: Tensor | None) -> None:
    """The specs leave them open, to serve dense and grouped GEMMs alike."""
    if len(shape) != (2 if offsets is None else 3):
        expected = "[N, K], or offsets to go with [E, N, K]" if offsets is None else "[E, N, K], as there are offsets"
        raise ValueError(f"weight has shape {list(shape)}; expected {expected}")
    if offsets is not None:
        check_rank("x", expect("x", x, Tensor), "[M, K], as there are offsets", exactly=2)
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
    operator, arguments = _operator_for(x, weight, offsets)
    return explain_operator(
        operator.__name__, x, *arguments, bias, offsets, *nonlinearity(activation, gated, limit), residual
    )


EXPLAINERS["linear"] = _explain
