"""Tensors laid out in awkward ways, between bytes that no kernel may touch."""

import math
from collections.abc import Sequence

import torch

from warpsmith._runtime import staging

CONTIGUOUS, MISALIGNED, STRIDED = "contiguous", "misaligned", "strided"

_GUARD_BYTES = 256
_POISON = 0xFF  # NaN in most floating-point types


def copied_to(device: torch.device | str, tensor: torch.Tensor) -> torch.Tensor:
    """A dense copy, even of a dtype that PyTorch cannot copy."""
    copy = torch.empty(tensor.shape, dtype=tensor.dtype, device=device)
    staging.write_back(copy, tensor)
    return copy


class Guarded:
    def __init__(self, shape: Sequence[int], dtype: torch.dtype, device: torch.device, layout: str) -> None:
        step = 2 if layout == STRIDED else 1
        self._start = _GUARD_BYTES + dtype.itemsize * (layout == MISALIGNED)
        self._end = self._start + math.prod(shape) * step * dtype.itemsize
        self._bytes = torch.full((self._end + _GUARD_BYTES,), _POISON, dtype=torch.uint8, device=device)
        self.tensor = self._bytes[self._start : self._end].view(dtype)[::step].view(tuple(shape))

    def poison(self) -> None:
        self._bytes.fill_(_POISON)

    def guards_intact(self) -> bool:
        return bool(torch.cat([self._bytes[: self._start], self._bytes[self._end :]]).min() == _POISON)
