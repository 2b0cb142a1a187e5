# Generated from specs/moe_combine.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def moe_combine(
    results: torch.Tensor,
    rows: torch.Tensor,
    gates: torch.Tensor | None = None,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """For each token, the sum of its rows times their gates, in float32 and in the order of its slots.

    Args:
        results: [slots, H].
        rows: [tokens, top_k]. As moe_route gives them.
        gates: [tokens, top_k]. By default 1.
        out: Where to write the result.

    Returns:
        y: [tokens, H] of dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(results, rows, gates, out)


OPERATOR = _rt.define_operator(moe_combine)
