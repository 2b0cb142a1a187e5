# Generated from specs/moe_gather.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def moe_gather(
    x: torch.Tensor,
    picks: torch.Tensor,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """x[picks], at the speed of a copy.

    Args:
        x: [tokens, H].
        picks: [slots]. As moe_route gives them. One that names no token takes the last.
        out: Where to write the result.

    Returns:
        y: [slots, H] of dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, picks, out)


OPERATOR = _rt.define_operator(moe_gather)
