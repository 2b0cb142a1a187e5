"""A lookup whose gradient comes from embedding_dense_backward."""

from typing import Any

import torch
from torch.nn import functional

from warpsmith._core.torch_private import in_forward_mode, is_transforming
from warpsmith.generated.ops.embedding_dense_backward import embedding_dense_backward


class Lookup(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, weight: torch.Tensor, indices: torch.Tensor, module: torch.nn.Embedding) -> torch.Tensor:
        rows, padding = len(weight), module.padding_idx
        ctx.save_for_backward(indices)
        ctx.settings = (rows, -1 if padding is None else padding % rows, bool(module.scale_grad_by_freq))
        return functional.embedding(indices, weight, padding, module.max_norm, module.norm_type)

    @staticmethod
    def backward(ctx: Any, grad: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        return embedding_dense_backward(grad, *ctx.saved_tensors, *ctx.settings), None, None


def is_ordinary_training(weight: torch.Tensor, indices: torch.Tensor) -> bool:
    """Proxies, nested and distributed tensors, transforms and TorchScript know only PyTorch's own operator."""
    return (
        type(indices) is torch.Tensor
        and type(weight) in (torch.nn.Parameter, torch.Tensor)
        and not indices.is_nested
        and weight.requires_grad
        and torch.is_grad_enabled()
        and not is_transforming()
        and not in_forward_mode()
        and not torch.jit.is_tracing()
    )
