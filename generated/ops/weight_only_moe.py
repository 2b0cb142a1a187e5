# Generated from specs/weight_only_moe.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import moe as _moe_shared


def weight_only_moe(
    x: torch.Tensor,
    H: int,
    inner: int,
    coding: str,
    up: torch.Tensor,
    down: torch.Tensor,
    up_scale: torch.Tensor | None,
    down_scale: torch.Tensor | None,
    layer: _moe_shared.Layer,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """A mixture-of-experts layer on the panels of INT4, NVFP4 or FP8 weights, for ws.moe.

    Args:
        x: [tokens, H].
        H:
        inner:
        coding:
        up: [E, ceil_div(up_rows, panel_rows), ceil_div(H, panel_depth), panel_rows * row_bytes].
        down: [E, ceil_div(H, panel_rows), ceil_div(inner, panel_depth), panel_rows * row_bytes].
        up_scale: [up_scales...].
        down_scale: [down_scales...].
        layer: All but x and the weights. The spec has the sizes E, H and inner.
        out: Where to write the result.

    Returns:
        y: [tokens, H] of dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, H, inner, coding, up, down, up_scale, down_scale, layer, out)


OPERATOR = _rt.define_operator(weight_only_moe)
