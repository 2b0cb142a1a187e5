# Generated from specs/moe_route.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import moe as _moe_shared


def moe_route(
    x: torch.Tensor,
    E: int,
    H: int,
    inner: int,
    layer: _moe_shared.Layer,
    *,
    out: tuple[torch.Tensor, torch.Tensor, torch.Tensor] | None = None,
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Sort an MoE layer's slots by expert, and within an expert by their order. Those that name none come last.

    Args:
        x: [tokens, H]. It is only checked.
        E:
        H:
        inner:
        layer: All but x and the weights. The spec has the sizes E, H and inner.
        out: Where to write the result.

    Returns:
        offsets: [E] of int32. Where each expert's rows end.
        rows: [tokens, top_k] of int32. Of each slot, or -1.
        row_gates: [slots] of float32.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, E, H, inner, layer, out)


OPERATOR = _rt.define_operator(moe_route)
