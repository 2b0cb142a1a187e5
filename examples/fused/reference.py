"""What the operators compute, in PyTorch."""

import torch
from torch import Tensor

from .generated import ops

_LARGEST_FP8 = 448


def add_rms_norm(x: Tensor, residual: Tensor, weight: Tensor, eps: float) -> tuple[Tensor, Tensor, Tensor]:
    total = x + residual
    scale = (total.float().square().mean(-1) + eps).rsqrt()
    return (total * scale[..., None] * weight).to(x.dtype), total, scale


def add_rms_norm_gradients(
    grad_y: Tensor,
    grad_total: Tensor,
    x: Tensor,
    residual: Tensor,
    weight: Tensor,
    eps: float,
    *,
    total: Tensor,
    scale: Tensor,
) -> dict[str, Tensor]:
    """The spec's `backward`. It gets the saved outputs by name, and calls the folder's second operator."""
    grad_x, grad_weight = ops.add_rms_norm_backward(grad_y, grad_total, total, scale, weight)
    return {"x": grad_x, "residual": grad_x, "weight": grad_weight}


def add_rms_norm_backward(
    grad_y: Tensor, grad_total: Tensor, total: Tensor, scale: Tensor, weight: Tensor
) -> tuple[Tensor, Tensor]:
    normed, grad_normed = total * scale[..., None], grad_y.float() * weight
    grad_x = grad_total + scale[..., None] * (grad_normed - normed * (grad_normed * normed).mean(-1, keepdim=True))
    return grad_x.to(total.dtype), (grad_y * normed).sum_to_size(weight.shape).to(weight.dtype)


def swiglu_fp8(x: Tensor) -> tuple[Tensor, Tensor]:
    gate, up = x.float().tensor_split(2, -1)
    values = torch.nn.functional.silu(gate) * up
    largest = values.abs().amax(-1) if values.shape[-1] else values.new_zeros(values.shape[:-1])
    scale = largest.clamp(min=1e-12) / _LARGEST_FP8
    return (values / scale[..., None]).to(torch.float8_e4m3fn), scale
