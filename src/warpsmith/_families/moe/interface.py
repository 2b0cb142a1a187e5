"""ws.moe."""

from typing import Any

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_rank, check_tensor, expect
from warpsmith._core.runtime.explain import EXPLAINERS, Explanation, explain_operator
from warpsmith._core.runtime.model import spelled
from warpsmith._families.linear.checks import check_activations, check_device, narrow_or_wide
from warpsmith._families.linear.held import Held
from warpsmith._families.linear.weight import QuantizedWeight, held_by
from warpsmith.generated import ops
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
    return run_layer(
        x, held_by("up", up), held_by("down", down), expert_ids, gates, up_bias, down_bias, activation, out
    )


def run_layer(
    x: Tensor,
    up: Held,
    down: Held,
    expert_ids: Tensor,
    gates: Tensor,
    up_bias: Tensor | None,
    down_bias: Tensor | None,
    activation: str,
    out: Tensor | None = None,
) -> Tensor:
    arguments = _prepared(x, up, down, expert_ids, gates, up_bias, down_bias, activation)
    operator: Any = ops.mxfp4_moe if up.factors is None else ops.fp8_moe
    result: Tensor = operator(*arguments, out=out)
    return result


def check_experts(up: Held, down: Held, activation: str) -> None:
    format, shape = up.form.format, up.form.shape
    if len(shape) != 3 or shape[1] % 2:
        raise ValueError(f"up has shape {list(shape)}; expected [E, 2I, H]")
    if down.form.shape != (expected := (shape[0], shape[2], shape[1] // 2)):
        raise ValueError(f"down has shape {list(down.form.shape)}; expected {list(expected)}, the [E, H, I] of up")
    if down.form.format != format:
        raise ValueError(f"down is in {down.form.format}; expected {format}, like up")
    if expect("activation", activation, str) not in ACTIVATIONS:
        raise ValueError(f"activation is {activation!r}; expected one of {', '.join(ACTIVATIONS)}")


def _prepared(
    x: Tensor,
    up: Held,
    down: Held,
    expert_ids: Tensor,
    gates: Tensor,
    up_bias: Tensor | None,
    down_bias: Tensor | None,
    activation: str,
) -> tuple[Any, ...]:
    check_experts(up, down, activation)
    experts, hidden, inner = down.form.shape
    check_activations(x, "up", up, "tokens")
    check_device("down", down, x)
    check_rank("expert_ids", expect("expert_ids", expert_ids, Tensor), "[tokens, k]", exactly=2)
    if expert_ids.dtype not in (torch.int32, torch.int64):
        raise TypeError(f"the dtype of expert_ids is {spelled(expert_ids.dtype)}; expected int32 or int64")
    routes = x.shape[0], int(expert_ids.shape[1])
    check_tensor("expert_ids", expert_ids, routes, expert_ids.dtype, x.device)
    ids, wide_ids = (expert_ids, None) if expert_ids.dtype == torch.int32 else (None, expert_ids)
    layer = Layer(
        ids,
        wide_ids,
        *narrow_or_wide("gates", expect("gates", gates, Tensor), routes, x),
        *narrow_or_wide("up_bias", up_bias, (experts, 2 * inner), x),
        *narrow_or_wide("down_bias", down_bias, (experts, hidden), x),
        activation == "gpt_oss",
    )
    if up.factors is None:
        return x, routes[1], inner, up.codes, down.codes, layer
    accumulation = "block_scaled" if up.form.format == "fp8_block" else "promoted"
    return x, routes[1], up.codes, down.codes, up.factors, down.factors, layer, accumulation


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
    arguments = _prepared(
        x, held_by("up", up), held_by("down", down), expert_ids, gates, up_bias, down_bias, activation
    )
    return explain_operator("mxfp4_moe" if up.format == "mxfp4" else "fp8_moe", *arguments)


EXPLAINERS["moe"] = _explain
