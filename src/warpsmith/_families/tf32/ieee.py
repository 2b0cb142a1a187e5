"""The float32 product in IEEE arithmetic, whatever PyTorch's settings say. It has no switch for one call."""

from contextvars import ContextVar

import torch
from torch import Tensor

from warpsmith._families.tf32 import cublas
from warpsmith._families.tf32.precision import is_torch_in_ieee

inside_mm = ContextVar("inside_mm", default=False)  # override_aten then stands aside


def multiply(a: Tensor, b: Tensor, bias: Tensor | None) -> Tensor:
    """The arguments are valid."""
    (m, k), n = a.shape, b.shape[1]
    if is_torch_in_ieee(a.device):
        return _torch_product(a, b, bias)
    if (
        a.is_cuda
        and min(m, n, k) > 0
        and max(m * k, k * n, m * n) < 2**30
        and cublas.library()
        and cublas.is_ready(a.get_device())
    ):
        return cublas.multiply(a, b, bias, "ieee")
    return _torch_product(a.double(), b.double(), None if bias is None else bias.double()).float()


def _torch_product(a: Tensor, b: Tensor, bias: Tensor | None) -> Tensor:
    token, result = inside_mm.set(True), a.new_empty(a.shape[0], b.shape[1])
    try:
        # Autocast leaves alone the overloads that take `out`.
        return torch.mm(a, b, out=result) if bias is None else torch.addmm(bias, a, b, out=result)
    finally:
        inside_mm.reset(token)
