# Generated from specs/moe_weight_gradient.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def moe_weight_gradient(
    a: torch.Tensor,
    b: torch.Tensor,
    offsets: torch.Tensor,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """For each group, the transpose of its rows of a times its rows of b. A group without rows gets zeros.

    Args:
        a: [K, M].
        b: [K, N].
        offsets: [E].
        out: Where to write the result.

    Returns:
        y: [E, M, N] of dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(a, b, offsets, out)


OPERATOR = _rt.define_operator(moe_weight_gradient)
