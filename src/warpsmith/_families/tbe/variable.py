"""Batches in which each feature has its own number of bags on each rank."""

import struct
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch

from warpsmith._core.torch_private import current_stream

Sizes = Sequence[Sequence[int]]


class Shape(NamedTuple):
    """The last members of a Batch."""

    spans: torch.Tensor
    ranks: int
    flat_size: int


class _Made(NamedTuple):
    counts: bytes
    stream: int | None  # that copied it
    bags: int
    shape: Shape
    staged: torch.Tensor  # a captured copy reads it at each replay


class Shapes:
    """Makes a Shape without synchronising. The last is kept, as a prefetch and a lookup ask for the same."""

    def __init__(self, dims: Sequence[int], device: torch.device) -> None:
        self._dims, self._device = np.array(dims), device
        self._last: _Made | None = None
        self._in_graphs: list[_Made] = []

    def of(self, sizes: Sizes, offsets: torch.Tensor) -> Shape:
        counts, on_gpu = packed(sizes, len(self._dims)), self._device.type == "cuda"
        stream = current_stream(self._device.index) if on_gpu else None
        capturing, last = on_gpu and torch.cuda.is_current_stream_capturing(), self._last
        if last is None or last.counts != counts or not (last.stream == stream or capturing):
            last = self._make(counts, stream)
            self._last = None if capturing else last  # a captured copy has not been made yet
        if capturing:
            self._in_graphs.append(last)
        if offsets.shape != (last.bags + 1,):
            raise ValueError(f"offsets has shape {list(offsets.shape)}; expected [{last.bags + 1}], from batch_sizes")
        return last.shape

    def _make(self, counts: bytes, stream: int | None) -> _Made:
        sizes = np.frombuffer(counts, np.int64).reshape(len(self._dims), -1)
        _check_range(sizes)
        spans = self._spans(sizes)
        staged = torch.from_numpy(spans) if stream is None else torch.from_numpy(spans).pin_memory()
        bags, flat_size = spans[-1].tolist()
        with torch.inference_mode(False):
            shape = Shape(staged.to(self._device, non_blocking=True), sizes.shape[1], flat_size)
        return _Made(counts, stream, bags, shape, staged)

    def _spans(self, counts: np.ndarray) -> np.ndarray:
        """Bags go by feature and then by rank, and the output by rank and then by feature."""
        elements = (counts * self._dims[:, None]).T
        starts = (elements.cumsum() - elements.ravel()).reshape(elements.shape).T
        return np.stack([np.append(0, counts.cumsum()), np.append(starts, elements.sum())], 1)


def packed(sizes: Sizes, features: int) -> bytes:
    """As int64. That takes far less time than numpy does for nested lists, and is quick to compare."""
    check_lengths(sizes, features)
    try:
        return struct.pack(f"{features * len(sizes[0])}q", *chain.from_iterable(sizes))
    except struct.error:
        counts = np.array(sizes)
    if counts.dtype.kind in "iu" and counts.ndim == 2:
        _check_range(counts)
    raise TypeError(f"batch_sizes has items of type {counts.dtype}; expected lists of int")


def _check_range(counts: np.ndarray) -> None:
    if counts.min() < 0 or counts.max() >= 2**31:
        raise ValueError(f"batch_sizes has sizes from {counts.min()} to {counts.max()}; expected 0 to 2^31 - 1")


def check_lengths(sizes: Sizes, features: int) -> None:
    if not isinstance(sizes, (list, tuple)) or not all(isinstance(each, (list, tuple)) for each in sizes):
        raise TypeError("batch_sizes is not a list of lists; expected each feature's batch size on each rank")
    lengths = [len(each) for each in sizes]
    if len(sizes) != features or min(lengths) != max(lengths) or lengths[0] == 0:
        raise ValueError(
            f"batch_sizes has {len(sizes)} lists, of the lengths {sorted(set(lengths))}; "
            f"expected {features} lists of one length"
        )
