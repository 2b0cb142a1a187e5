"""The product that TF32 units approximate."""

import torch


def _rounded(x: torch.Tensor) -> torch.Tensor:
    """To 11 significant bits, nearest even."""
    bits = x.view(torch.int32)
    return ((bits + 0xFFF + (bits >> 13 & 1)) >> 13 << 13).view(torch.float32).where(~x.isnan(), x)


def matmul(a: torch.Tensor, b: torch.Tensor, bias: torch.Tensor | None, precision: str) -> torch.Tensor:
    if precision == "tf32":
        a, b = _rounded(a), _rounded(b)
    product = a.double() @ b.double()
    return (product if bias is None else product + bias).float()
