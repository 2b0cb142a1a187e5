# Generated from specs/mxfp4_moe.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import moe as _moe_shared


def mxfp4_moe(
    x: torch.Tensor,
    H: int,
    inner: int,
    up: torch.Tensor,
    down: torch.Tensor,
    layer: _moe_shared.Layer,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """A mixture-of-experts layer on the panels of MXFP4 weights, for ws.moe.

    Args:
        x: [tokens, H].
        H:
        inner:
        up: [E, ceil_div(up_rows, panel_rows), ceil_div(H, panel_depth), panel_bytes].
        down: [E, ceil_div(H, panel_rows), ceil_div(inner, panel_depth), panel_bytes].
        layer: All but x and the weights. The spec has the sizes E, H and inner.
        out: Where to write the result.

    Returns:
        y: [tokens, H] of dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, H, inner, up, down, layer, out)


OPERATOR = _rt.define_operator(mxfp4_moe)
