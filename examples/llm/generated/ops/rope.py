# Generated from specs/rope.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def rope(
    qkv: torch.Tensor,
    positions: torch.Tensor,
    cos_sin: torch.Tensor,
    rotated_heads: int,
    *,
    pairing: str = "halves",
) -> None:
    """Apply rotary position embeddings in place, to the query and key heads of a fused QKV projection.

    Args:
        qkv: [tokens..., heads, D].
        positions: [tokens...].
        cos_sin: [max_positions, R]. For each position, R / 2 cosines and then their sines.
        rotated_heads: The query and key heads, which come first.
        pairing: Which of a head's first R elements turn together.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(qkv, positions, cos_sin, rotated_heads, pairing)


OPERATOR = _rt.define_operator(rope)
