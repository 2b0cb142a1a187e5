"""Modules that replace PyTorch's and Transformers'."""

import torch
from torch.nn import functional

from warpsmith._families.embedding.interface import Lookup, is_ordinary_training
from warpsmith._families.linear.module import QuantizedLinear
from warpsmith._families.moe.module import QuantizedExperts
from warpsmith._families.training.fp8_linear import Fp8Linear

__all__ = ["Embedding", "Fp8Linear", "QuantizedExperts", "QuantizedLinear"]


class Embedding(torch.nn.Embedding):
    """torch.nn.Embedding, whose dense gradient comes from embedding_dense_backward."""

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        if not torch.jit.is_scripting():  # noqa: SIM102 (TorchScript skips only a branch of exactly this form)
            if not self.sparse and is_ordinary_training(self.weight, input):
                rows: torch.Tensor = Lookup.apply(self.weight, input, self)  # type: ignore[no-untyped-call]
                return rows
        return functional.embedding(
            input, self.weight, self.padding_idx, self.max_norm, self.norm_type, self.scale_grad_by_freq, self.sparse
        )
