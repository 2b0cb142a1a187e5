# Generated from specs/fp8_training_mm.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

_Results = tuple[torch.Tensor, torch.Tensor | None, torch.Tensor | None, torch.Tensor | None]


def fp8_training_mm(
    x: torch.Tensor,
    weight: torch.Tensor,
    bias: torch.Tensor | None,
    known_maxima: torch.Tensor | None,
    transposes_x: bool,
    dtype: torch.dtype,
    out_dtype: torch.dtype,
    *,
    out: _Results | None = None,
) -> _Results:
    """Quantise both operands to FP8 and multiply them, as nn.Fp8Linear does in each of its passes.

    Args:
        x: [M..., depth]. The input or the output's gradient.
        weight: [out_features, in_features].
        bias: [N].
        known_maxima: [known]. The forward pass's weight_maxima. With them the result is x @ weight, and else x @
            weight.T.
        transposes_x: Also quantise x by column. The weight's gradient sums along those.
        dtype:
        out_dtype:
        out: Where to write the result.

    Returns:
        y: [M..., N] of out_dtype.
        weight_maxima: [in_features] of float32, if known == 0.
        x_transposed: [depth, padded_tokens] of dtype, if transposes_x.
        x_scales: [depth, 1] of float32, if transposes_x.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, weight, bias, known_maxima, transposes_x, dtype, out_dtype, out)


OPERATOR = _rt.define_operator(fp8_training_mm)
