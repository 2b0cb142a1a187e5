# Generated from specs/mxfp4_mm.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def mxfp4_mm(
    x: torch.Tensor,
    N: int,
    columns: int,
    weight: torch.Tensor,
    bias: torch.Tensor | None = None,
    offsets: torch.Tensor | None = None,
    activation: int = 0,
    gated: bool = False,
    limit: float = float("inf"),
    residual: torch.Tensor | None = None,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Dense or ragged rows times the panels of an MXFP4 weight, for ws.linear.

    Args:
        x: [M..., K].
        N:
        columns:
        weight: [E..., ceil_div(N, panel_rows), ceil_div(columns, panel_depth), panel_bytes].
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
    return _call(x, N, columns, weight, bias, offsets, activation, gated, limit, residual, out)


OPERATOR = _rt.define_operator(mxfp4_mm)
