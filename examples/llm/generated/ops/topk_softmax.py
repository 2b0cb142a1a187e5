# Generated from specs/topk_softmax.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def topk_softmax(
    logits: torch.Tensor,
    k: int,
    *,
    renormalize: bool = False,
    out: tuple[torch.Tensor, torch.Tensor] | None = None,
) -> tuple[torch.Tensor, torch.Tensor]:
    """An MoE router's choice. For each token, the k largest probabilities and their experts; of equal logits, the
    first.

    Args:
        logits: [tokens..., E].
        k:
        renormalize: Make the k probabilities add up to 1.
        out: Where to write the result.

    Returns:
        weights: [tokens..., k] of float32.
        experts: [tokens..., k] of int32.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(logits, k, renormalize, out)


OPERATOR = _rt.define_operator(topk_softmax)
