# Generated from specs/mx4_quantize.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def mx4_quantize(
    x: torch.Tensor,
    *,
    group_size: int = 32,
    scale_rule: str = "even",
    rounding: str = "nearest_away",
    generator: torch.Generator | None = None,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Quantise to MX4 in FBGEMM's wire format: each group's data bytes, then its scale byte.

    Groups run along the last dimension, and each row is zero-padded to whole groups.

    Args:
        x: [rows..., K]. The values to quantise.
        group_size: How many elements share a scale.
        scale_rule: How a group's largest magnitude picks its scale.
        rounding: How a scaled element picks its code.
        generator: The source of stochastic rounding's noise.
        out: Where to write the result.

    Returns:
        packed: [rows..., groups * (group_size // 2 + 1)] of uint8.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, group_size, scale_rule, rounding, generator, out)


OPERATOR = _rt.define_operator(mx4_quantize)
