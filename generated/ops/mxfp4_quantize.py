# Generated from specs/mxfp4_quantize.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def mxfp4_quantize(
    x: torch.Tensor,
    *,
    scale_rule: str = "floor",
    rounding: str = "nearest_even",
    generator: torch.Generator | None = None,
    out: tuple[torch.Tensor, torch.Tensor] | None = None,
) -> tuple[torch.Tensor, torch.Tensor]:
    """Quantise to OCP MXFP4 as PyTorch and torchao hold it: groups of 32, with data and scales apart.

    Groups run along the last dimension, and each row is zero-padded to whole groups.

    Args:
        x: [rows..., K]. The values to quantise.
        scale_rule: How a group's largest magnitude picks its scale.
        rounding: How a scaled element picks its code.
        generator: The source of stochastic rounding's noise.
        out: Where to write the result.

    Returns:
        data: [rows..., groups * 16] of float4_e2m1fn_x2.
        scales: [rows..., groups] of float8_e8m0fnu.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, scale_rule, rounding, generator, out)


OPERATOR = _rt.define_operator(mxfp4_quantize)
