# Generated from specs/dense_linear.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def dense_linear(
    x: torch.Tensor,
    weight: torch.Tensor,
    b_layout: str,
    bias: torch.Tensor | None = None,
    offsets: torch.Tensor | None = None,
    activation: int = 0,
    gated: bool = False,
    limit: float = float("inf"),
    residual: torch.Tensor | None = None,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Dense or ragged rows times a weight of their own dtype, for ws.linear.

    Args:
        x: [M..., K].
        weight: [E..., weight_rows, weight_columns].
        b_layout: With n_major, the weight is given transposed.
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
    return _call(x, weight, b_layout, bias, offsets, activation, gated, limit, residual, out)


OPERATOR = _rt.define_operator(dense_linear)
