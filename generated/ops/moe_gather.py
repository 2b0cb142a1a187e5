# Generated from specs/moe_gather.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def moe_gather(
    x: torch.Tensor,
    offsets: torch.Tensor,
    rows: torch.Tensor,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Each token in the rows of its slots. The rows past the last expert's are zeros.

    Args:
        x: [tokens, H].
        offsets: [E].
        rows: [tokens, top_k]. These two are as moe_route gives them.
        out: Where to write the result.

    Returns:
        y: [slots, H] of dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, offsets, rows, out)


OPERATOR = _rt.define_operator(moe_gather)
