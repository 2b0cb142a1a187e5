# Generated from specs/input_gradient.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def input_gradient(
    grad: torch.Tensor,
    N: int,
    coding: str,
    weight: torch.Tensor,
    scales: torch.Tensor | None = None,
    in_blocks: bool = False,
    offsets: torch.Tensor | None = None,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Dense or ragged rows of a gradient times a quantised weight of [K, N], which gives the gradient of ws.linear's
    input.

    Args:
        grad: [M..., K].
        N:
        coding:
        weight: [weight_bytes...].
        scales: [scale_count...]. Those that lie apart from the codes.
        in_blocks:
        offsets: [groups].
        out: Where to write the result.

    Returns:
        y: [M..., N] of dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(grad, N, coding, weight, scales, in_blocks, offsets, out)


OPERATOR = _rt.define_operator(input_gradient)
