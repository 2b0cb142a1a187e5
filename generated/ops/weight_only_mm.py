# Generated from specs/weight_only_mm.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def weight_only_mm(
    x: torch.Tensor,
    N: int,
    columns: int,
    coding: str,
    weight: torch.Tensor,
    global_scale: torch.Tensor | None = None,
    bias: torch.Tensor | None = None,
    offsets: torch.Tensor | None = None,
    activation: int = 0,
    gated: bool = False,
    limit: float = float("inf"),
    residual: torch.Tensor | None = None,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Dense or ragged rows of 16 bits times the panels of an INT4, NVFP4 or FP8 weight, for ws.linear.

    Args:
        x: [M..., K].
        N:
        columns:
        coding:
        weight: [E..., ceil_div(N, panel_rows), ceil_div(columns, panel_depth), panel_rows * row_bytes].
        global_scale: [global_count...].
        bias: [E..., N].
        offsets: [E].
        activation: A value of the enum Activation.
        gated:
        limit:
        residual: [M..., N // 2 if gated else N].
        out: Where to write the result.

    Returns:
        y: [M..., N // 2 if gated else N] of dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, N, columns, coding, weight, global_scale, bias, offsets, activation, gated, limit, residual, out)


OPERATOR = _rt.define_operator(weight_only_mm)
