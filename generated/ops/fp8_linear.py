# Generated from specs/fp8_linear.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def fp8_linear(
    x: torch.Tensor,
    weight: torch.Tensor,
    scales: torch.Tensor,
    accumulation: str,
    bias: torch.Tensor | None = None,
    offsets: torch.Tensor | None = None,
    activation: int = 0,
    gated: bool = False,
    limit: float = float("inf"),
    residual: torch.Tensor | None = None,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Quantise dense or ragged rows, and multiply them by an FP8 weight, for ws.linear.

    Args:
        x: [M..., K].
        weight: [E..., N, columns].
        scales: [scale_count...].
        accumulation:
        bias: [E..., N].
        offsets: [E].
        activation: A value of the enum Activation.
        gated:
        limit:
        residual: [M..., N // 2 if gated else N].
        out: Where to write the result.

    Returns:
        y: [M..., N // 2 if gated else N] of out_dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, weight, scales, accumulation, bias, offsets, activation, gated, limit, residual, out)


OPERATOR = _rt.define_operator(fp8_linear)
