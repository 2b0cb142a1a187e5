"""nn.Fp8Linear."""

from typing import Any

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_dtype, check_first_derivative, expect, wrong_shape
from warpsmith._core.runtime.refusal import apply
from warpsmith._families.fp8.quantize import native_format
from warpsmith._families.fp8.scales import FLOATS
from warpsmith.generated.ops import fp8_mm, fp8_training_mm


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
        return apply(_Fp8Linear, input, weight, bias, dtype, trains_weight)


class _Fp8Linear(torch.autograd.Function):
    """It saves the input in FP8. It saves the weight as the parameter itself, which fully_shard can then free."""

    @staticmethod
    def forward(
        ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None, dtype: torch.dtype, trains_weight: bool
    ) -> Tensor:
        fp8 = native_format(x.device)
        y, *saved = fp8_training_mm(x, weight, bias, None, trains_weight, fp8, dtype)
        ctx.save_for_backward(weight, *saved)
        ctx.dtypes = fp8, x.dtype, None if bias is None else bias.dtype
        return y

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        check_first_derivative("Fp8Linear")
        (weight, maxima, x_transpose, x_scales), (fp8, x_dtype, bias_dtype) = ctx.saved_tensors, ctx.dtypes
        needs_x, needs_weight, needs_bias = ctx.needs_input_grad[:3]
        grad_x = grad_weight = grad_bias = None
        if needs_x:
            grad_x, _, transpose, scales = fp8_training_mm(grad, weight, None, maxima, needs_weight, fp8, x_dtype)
        elif needs_weight:
            no_weight = weight.new_empty(0, grad.shape[-1])
            _, _, transpose, scales = fp8_training_mm(grad, no_weight, None, None, True, fp8, grad.dtype)
        if needs_weight:
            assert transpose is not None and scales is not None
            grad_weight = fp8_mm(transpose, x_transpose, scales, x_scales, False, False, "promoted", weight.dtype)
        if needs_bias:
            grad_bias = grad.reshape(-1, grad.shape[-1]).sum(0, dtype=torch.float32).to(bias_dtype)
        return grad_x, grad_weight, grad_bias, None, None
