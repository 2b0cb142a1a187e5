# Generated from specs/moe_gathered_linear.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def moe_gathered_linear(
    x: torch.Tensor,
    picks: torch.Tensor,
    offsets: torch.Tensor,
    weight: torch.Tensor,
    b_layout: str,
    bias: torch.Tensor | None = None,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Ragged rows, each of which is a row of x, times their experts' weights.

    Args:
        x: [tokens, K].
        picks: [M].
        offsets: [E].
        weight: [E, weight_rows, weight_columns].
        b_layout: With n_major, the weight is given transposed.
        bias: [E, N].
        out: Where to write the result.

    Returns:
        y: [M, N] of dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, picks, offsets, weight, b_layout, bias, out)


OPERATOR = _rt.define_operator(moe_gathered_linear)
