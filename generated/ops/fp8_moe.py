# Generated from specs/fp8_moe.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import moe as _moe_shared


def fp8_moe(
    x: torch.Tensor,
    H: int,
    up: torch.Tensor,
    down: torch.Tensor,
    up_scale: torch.Tensor,
    down_scale: torch.Tensor,
    accumulation: str,
    layer: _moe_shared.Layer,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """A mixture-of-experts layer on FP8 weights, for ws.moe.

    Args:
        x: [tokens, H].
        H:
        up: [E, up_rows, H].
        down: [E, H, inner].
        up_scale: [up_scales...].
        down_scale: [down_scales...].
        accumulation:
        layer: All but x and the weights. The spec has the sizes E, H and inner.
        out: Where to write the result.

    Returns:
        y: [tokens, H] of out_dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, H, up, down, up_scale, down_scale, accumulation, layer, out)


OPERATOR = _rt.define_operator(fp8_moe)
