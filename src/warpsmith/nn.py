"""Modules that replace PyTorch's of the same name."""

from typing import Any

import torch
from torch.autograd import forward_ad
from torch.nn import functional

from warpsmith.generated.ops.embedding_dense_backward import embedding_dense_backward

__all__ = ["Embedding"]


class _Lookup(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, weight: torch.Tensor, indices: torch.Tensor, module: torch.nn.Embedding) -> torch.Tensor:
        rows, padding = len(weight), module.padding_idx
        ctx.save_for_backward(indices)
        ctx.settings = (rows, -1 if padding is None else padding % rows, bool(module.scale_grad_by_freq))
        return functional.embedding(indices, weight, padding, module.max_norm, module.norm_type)

    @staticmethod
    def backward(ctx: Any, grad: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        return embedding_dense_backward(grad, *ctx.saved_tensors, *ctx.settings), None, None


def _is_ordinary_training(weight: torch.Tensor, indices: torch.Tensor) -> bool:
    """Proxies, nested and distributed tensors, transforms and TorchScript know only PyTorch's own operator."""
    return (
        type(indices) is torch.Tensor
        and type(weight) in (torch.nn.Parameter, torch.Tensor)
        and not indices.is_nested
        and weight.requires_grad
        and torch.is_grad_enabled()
        and not torch._C._are_functorch_transforms_active()
        and forward_ad._current_level < 0
        and not torch.jit.is_tracing()
    )


class Embedding(torch.nn.Embedding):
    """torch.nn.Embedding, whose dense gradient comes from embedding_dense_backward."""

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        if not torch.jit.is_scripting():  # noqa: SIM102 (TorchScript skips only a branch of exactly this form)
            if not self.sparse and _is_ordinary_training(self.weight, input):
                rows: torch.Tensor = _Lookup.apply(self.weight, input, self)  # type: ignore[no-untyped-call]
                return rows
        return functional.embedding(
            input, self.weight, self.padding_idx, self.max_norm, self.norm_type, self.scale_grad_by_freq, self.sparse
        )
