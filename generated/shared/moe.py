# Generated from specs/shared/moe.yaml by build.py. Do not edit.
"""The declarations of moe, as Python has them."""

import typing as _typing

import torch

MOST_UNSORTED = 1024


class Layer(_typing.NamedTuple):
    """All but x and the weights. The spec has the sizes E, H and inner."""

    expert_ids: torch.Tensor
    gates: torch.Tensor
    up_bias: torch.Tensor | None = None
    down_bias: torch.Tensor | None = None
    activation: int = 0  # A value of the enum Activation.
    gated: bool = True
    limit: float = float("inf")
