# Generated from specs/moe_weight_gradient.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def moe_weight_gradient(
    a: torch.Tensor,
    b: torch.Tensor,
    offsets: torch.Tensor,
    gathered: str = "neither",
    picks: torch.Tensor | None = None,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """For each group, the transpose of its rows of a times its rows of b. A group without rows gets zeros.

    Args:
        a: [a_rows, M].
        b: [b_rows, N].
        offsets: [E].
        gathered:
        picks: [pick_count]. The gathered operand's row for each of the other's.
        out: Where to write the result.

    Returns:
        y: [E, M, N] of dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(a, b, offsets, gathered, picks, out)


OPERATOR = _rt.define_operator(moe_weight_gradient)
