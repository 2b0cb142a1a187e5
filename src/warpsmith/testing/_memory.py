"""Tensors laid out in awkward ways, between bytes that no kernel may touch."""

import math
from collections.abc import Sequence

import torch

from warpsmith._core.runtime import staging

CONTIGUOUS, MISALIGNED, STRIDED = "contiguous", "misaligned", "strided"
PITCHED, TRANSPOSED = "with gaps between its rows", "transposed"

_GUARD_BYTES = 256
_POISON = 0xFF  # NaN in most floating-point types


def copied_to(device: torch.device | str, tensor: torch.Tensor) -> torch.Tensor:
    """A dense copy, even of a dtype that PyTorch cannot copy."""
    copy = torch.empty(tensor.shape, dtype=tensor.dtype, device=device)
    staging.write_back(copy, tensor)
    return copy


class Guarded:
    def __init__(self, shape: Sequence[int], dtype: torch.dtype, device: torch.device, layout: str) -> None:
        step, shape = 2 if layout == STRIDED else 1, tuple(shape)
        stored = shape[::-1] if layout == TRANSPOSED else shape
        if layout == PITCHED and shape:
            stored = (*shape[:-1], shape[-1] + 32)
        self._start = _GUARD_BYTES + dtype.itemsize * (layout == MISALIGNED)
        self._end = self._start + math.prod(stored) * step * dtype.itemsize
        self._bytes = torch.full((self._end + _GUARD_BYTES,), _POISON, dtype=torch.uint8, device=device)
        whole = self._bytes[self._start : self._end].view(dtype)[::step].view(stored)
        whole = whole.permute(tuple(range(len(shape)))[::-1]) if layout == TRANSPOSED else whole
        self.tensor = whole[..., : shape[-1]] if layout == PITCHED and shape else whole

    def poison(self) -> None:
        self._bytes.fill_(_POISON)

    def guards_intact(self) -> bool:
        """The gaps between its elements count too."""
        tensor, others = self.tensor, self._bytes.clone()
        size = tensor.itemsize
        own = others.as_strided((*tensor.shape, size), (*(each * size for each in tensor.stride()), 1), self._start)
        own.fill_(_POISON)
        return bool(others.min() == _POISON)
