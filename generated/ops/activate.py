# Generated from specs/activate.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def activate(
    projected: torch.Tensor,
    activation: int,
    gated: bool,
    limit: float,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """An activation of ws.linear, as a pass of its own.

    Args:
        projected: [rows..., N].
        activation: A value of the enum Activation.
        gated:
        limit:
        out: Where to write the result.

    Returns:
        activated: [rows..., width] of dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(projected, activation, gated, limit, out)


OPERATOR = _rt.define_operator(activate)
