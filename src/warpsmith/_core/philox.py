"""Philox4x32-10, bit for bit as templates/primitives/philox.h has it."""

import torch

_WORD = 0xFFFFFFFF


def philox(seed: int | torch.Tensor, counters: torch.Tensor) -> torch.Tensor:
    """Four 32-bit words for each int64 counter, along a new last dimension."""
    key0, key1 = seed & _WORD, seed >> 32 & _WORD
    zero = torch.zeros_like(counters)
    a, b, c, d = counters & _WORD, counters >> 32 & _WORD, zero, zero
    for _ in range(10):
        first, second = a * 0xD2511F53, c * 0xCD9E8D57  # these wrap around, which keeps all 64 bits
        a, b, c, d = second >> 32 & _WORD ^ b ^ key0, second & _WORD, first >> 32 & _WORD ^ d ^ key1, first & _WORD
        key0, key1 = key0 + 0x9E3779B9 & _WORD, key1 + 0xBB67AE85 & _WORD
    return torch.stack([a, b, c, d], dim=-1)


def rounding_noise(seed: int, counters: torch.Tensor) -> torch.Tensor:
    """Eight 16-bit numbers for each counter, along a new last dimension, in the order that kernels use them."""
    words = philox(seed, counters)
    return torch.stack([words & 0xFFFF, words >> 16], dim=-1).flatten(-2)
