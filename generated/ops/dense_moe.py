# Generated from specs/dense_moe.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import moe as _moe_shared


def dense_moe(
    x: torch.Tensor,
    H: int,
    inner: int,
    up: torch.Tensor,
    down: torch.Tensor,
    b_layout: str,
    layer: _moe_shared.Layer,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """A mixture-of-experts layer on weights of x's dtype, for ws.moe.

    Args:
        x: [tokens, H].
        H:
        inner:
        up: [E, up_rows if b_layout == k_major else H, H if b_layout == k_major else up_rows].
        down: [E, H if b_layout == k_major else inner, inner if b_layout == k_major else H].
        b_layout: With n_major, both weights are given transposed.
        layer: All but x and the weights. The spec has the sizes E, H and inner.
        out: Where to write the result.

    Returns:
        y: [tokens, H] of dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, H, inner, up, down, b_layout, layer, out)


OPERATOR = _rt.define_operator(dense_moe)
