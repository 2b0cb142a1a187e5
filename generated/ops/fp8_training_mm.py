# Generated from specs/fp8_training_mm.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

_Results = tuple[torch.Tensor, torch.Tensor | None, torch.Tensor | None, torch.Tensor | None]


def fp8_training_mm(
    x: torch.Tensor,
    weight: torch.Tensor,
    bias: torch.Tensor | None,
    saved_maxima: torch.Tensor | None,
    with_transpose: bool,
    dtype: torch.dtype,
    out_dtype: torch.dtype,
    *,
    out: _Results | None = None,
) -> _Results:
    """Quantise both operands to the FP8 `dtype` and multiply them, as nn.Fp8Linear does in each of its passes.

    Args:
        x: [M..., depth]. The input or the output's gradient.
        weight: [out_features, in_features]. With no rows, only the transpose is made.
        bias: [N].
        saved_maxima: [saved_count]. The forward pass's column_maxima. With them the result is x @ weight, and else x @
            weight.T.
        with_transpose: Also return x.T in FP8, which is an operand of the weight's gradient.
        dtype:
        out_dtype:
        out: Where to write the result.

    Returns:
        y: [M..., N] of out_dtype.
        column_maxima: [in_features] of float32, if not is_backward.
        transpose: [depth, padded_tokens] of dtype, if with_transpose.
        transpose_scales: [depth, 1] of float32, if with_transpose.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(x, weight, bias, saved_maxima, with_transpose, dtype, out_dtype, out)


OPERATOR = _rt.define_operator(fp8_training_mm)
