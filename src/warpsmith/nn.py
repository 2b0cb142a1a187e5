"""Modules that replace PyTorch's of the same name."""

from typing import Any

import torch

from warpsmith.generated.ops.embedding_dense_backward import embedding_dense_backward

__all__ = ["Embedding"]


class _Lookup(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, weight: torch.Tensor, indices: torch.Tensor, module: torch.nn.Embedding) -> torch.Tensor:
        rows, padding = len(weight), module.padding_idx
        ctx.save_for_backward(indices)
        ctx.settings = (rows, -1 if padding is None else padding % rows, bool(module.scale_grad_by_freq))
        return torch.nn.functional.embedding(indices, weight, padding, module.max_norm, module.norm_type)

    @staticmethod
    def backward(ctx: Any, grad: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        return embedding_dense_backward(grad, *ctx.saved_tensors, *ctx.settings), None, None


class Embedding(torch.nn.Embedding):
    """torch.nn.Embedding, whose dense gradient comes from embedding_dense_backward. A sparse one stays PyTorch's."""

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        if self.sparse:
            return super().forward(input)
        rows: torch.Tensor = _Lookup.apply(self.weight, input, self)  # type: ignore[no-untyped-call]
        return rows
