"""nn.Fp8Linear."""

from typing import Any

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_dtype, check_first_derivative, expect, wrong_shape
from warpsmith._families.fp8.quantize import native_format
from warpsmith._families.fp8.scales import FLOATS
from warpsmith.generated.ops import fp8_mm, quantize_fp8_both_ways, quantize_fp8_per_row

_TOKEN_MULTIPLE = 16  # Hopper's kernel needs rows of whole 16-byte vectors
_Scaled = tuple[Tensor, Tensor]  # codes, and a scale for each row


class Fp8Linear(torch.nn.Linear):
    """torch.nn.Linear, whose three GEMMs are in FP8.

    At each call, each operand gets a scale for every row that its GEMM sums along. The sums are in float32.
    """

    def forward(self, input: Tensor) -> Tensor:
        weight, bias, dtype = self.weight, self.bias, expect("input", input, Tensor).dtype
        if input.shape[-1:] != weight.shape[-1:]:
            raise wrong_shape("input", input, f"[..., {weight.shape[-1]}]")
        if not (input.numel() and weight.numel()) or input.is_meta:
            return super().forward(input)
        check_dtype("input", input, *FLOATS)
        check_dtype("weight", weight, *FLOATS)
        if torch.is_autocast_enabled(input.device.type):
            dtype = torch.get_autocast_dtype(input.device.type)
        trains_weight = weight.requires_grad and torch.is_grad_enabled()
        result: Tensor = _Fp8Linear.apply(input, weight, bias, dtype, trains_weight)  # type: ignore[no-untyped-call]
        return result


def _multiply(a: _Scaled, b: _Scaled, dtype: torch.dtype, bias: Tensor | None = None) -> Tensor:
    return fp8_mm(a[0], b[0], a[1].unsqueeze(-1), b[1], False, False, "promoted", dtype, bias)


def _by_row(x: Tensor, fp8: torch.dtype) -> _Scaled:
    return quantize_fp8_per_row(x, fp8_dtype=fp8)


def _both_ways(x: Tensor, by_row: bool, fp8: torch.dtype) -> tuple[_Scaled, Any]:
    """By column, over all its tokens, and if asked by row, in x's shape."""
    matrix = x if x.dim() == 2 else x.reshape(-1, x.shape[-1])  # a view costs the host as much as a launch
    columns, column_scales, rows, scales = quantize_fp8_both_ways(matrix, by_row, _TOKEN_MULTIPLE, fp8)
    if rows is None or scales is None or matrix is x:
        return (columns, column_scales), (rows, scales)
    return (columns, column_scales), (rows.view(x.shape), scales.view(x.shape[:-1]))


class _Fp8Linear(torch.autograd.Function):
    """It saves the input in FP8. It saves the weight as the parameter itself, which fully_shard can then free."""

    @staticmethod
    def forward(
        ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None, dtype: torch.dtype, trains_weight: bool
    ) -> Tensor:
        fp8 = native_format(x.device)
        columns, rows = _both_ways(x, True, fp8) if trains_weight else ((), _by_row(x, fp8))
        ctx.save_for_backward(weight, *columns)
        ctx.dtypes = fp8, x.dtype, None if bias is None else bias.dtype
        return _multiply(rows, _by_row(weight, fp8), dtype, bias)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        check_first_derivative("Fp8Linear")
        (weight, *x_columns), (fp8, x_dtype, bias_dtype) = ctx.saved_tensors, ctx.dtypes
        needs_x, needs_weight, needs_bias = ctx.needs_input_grad[:3]
        grad_x = grad_weight = grad_bias = None
        if needs_weight:
            columns, rows = _both_ways(grad, needs_x, fp8)
        if needs_x:
            transposed, scales, _, _ = quantize_fp8_both_ways(weight, False, 1, fp8)
            grad_x = _multiply(rows if needs_weight else _by_row(grad, fp8), (transposed, scales), x_dtype)
        if needs_weight:
            grad_weight = _multiply(columns, (x_columns[0], x_columns[1]), weight.dtype)
        if needs_bias:
            grad_bias = grad.reshape(-1, grad.shape[-1]).sum(0, dtype=torch.float32).to(bias_dtype)
        return grad_x, grad_weight, grad_bias, None, None
