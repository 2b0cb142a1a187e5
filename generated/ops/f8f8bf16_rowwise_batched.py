# Generated from specs/f8f8bf16_rowwise_batched.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def f8f8bf16_rowwise_batched(
    xq: torch.Tensor,
    wq: torch.Tensor,
    x_scale: torch.Tensor,
    w_scale: torch.Tensor,
    bias: torch.Tensor | None = None,
    use_fast_accum: bool = True,
    output: torch.Tensor | None = None,
    *,
    valid_rows: torch.Tensor | None = None,
) -> torch.Tensor:
    """A batch of FP8 matrix products with a scale for each row of both operands, rounded once to bfloat16.

    y[b, m, n] = x_scale[b, m] * w_scale[b, n] * sum(xq[b, m] * wq[b, n]) + bias[b, n]

    Args:
        xq: [B, M, K]. The activations.
        wq: [B, N, K]. The weights.
        x_scale: [B, M].
        w_scale: [B, N].
        bias: [B, N]. Or [N], for all batches.
        use_fast_accum: Leave the whole sum to Hopper's FP8 units, which keep about 14 bits.
        valid_rows: [B]. Rows from this count on come out as zeros.
        output: Where to write the result.

    Returns:
        y: [B, M, N] of bfloat16.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(xq, wq, x_scale, w_scale, bias, use_fast_accum, output, valid_rows)


OPERATOR = _rt.define_operator(f8f8bf16_rowwise_batched)
