"""Batches in which each feature has its own number of bags on each rank."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

Sizes = Sequence[Sequence[int]]


class Shape(NamedTuple):
    """The last members of a Batch."""

    spans: torch.Tensor
    ranks: int
    flat_size: int


class Shapes:
    """Makes a Shape without synchronising. The last is kept, as a prefetch and a lookup ask for the same."""

    def __init__(self, dims: Sequence[int], device: torch.device) -> None:
        self._dims, self._device = np.array(dims), device
        self._last: tuple[np.ndarray, object, Shape, torch.Tensor] | None = None
        self._in_graphs: list[object] = []

    def of(self, sizes: Sizes, offsets: torch.Tensor) -> Shape:
        counts = checked(sizes, len(self._dims))
        if offsets.shape != (counts.sum() + 1,):
            raise ValueError(
                f"offsets has shape {list(offsets.shape)}; expected [{counts.sum() + 1}], from batch_sizes"
            )
        on_gpu = self._device.type == "cuda"
        stream = torch.cuda.current_stream(self._device) if on_gpu else None
        capturing, last = on_gpu and torch.cuda.is_current_stream_capturing(), self._last
        if last is None or not np.array_equal(last[0], counts) or not (last[1] == stream or capturing):
            spans = torch.from_numpy(self._spans(counts))
            staged = spans.pin_memory() if on_gpu else spans
            with torch.inference_mode(False):
                shape = Shape(staged.to(self._device, non_blocking=True), counts.shape[1], int(spans[-1, 1]))
            last = counts, stream, shape, staged
            self._last = None if capturing else last  # a captured copy has not been made yet
        if capturing:
            self._in_graphs.append(last)
        return last[2]

    def _spans(self, counts: np.ndarray) -> np.ndarray:
        """Bags go by feature and then by rank, and the output by rank and then by feature."""
        elements = (counts * self._dims[:, None]).T
        starts = (elements.cumsum() - elements.ravel()).reshape(elements.shape).T
        return np.stack([np.append(0, counts.cumsum()), np.append(starts, elements.sum())], 1)


def checked(sizes: Sizes, features: int) -> np.ndarray:
    check_lengths(sizes, features)
    counts = np.array(sizes)
    if counts.dtype.kind not in "iu" or counts.ndim != 2:
        raise TypeError(f"batch_sizes has items of type {counts.dtype}; expected lists of int")
    if counts.min() < 0 or counts.max() >= 2**31:
        raise ValueError(f"batch_sizes has sizes from {counts.min()} to {counts.max()}; expected 0 to 2^31 - 1")
    return counts.astype(np.int64)


def check_lengths(sizes: Sizes, features: int) -> None:
    if not isinstance(sizes, (list, tuple)) or not all(isinstance(each, (list, tuple)) for each in sizes):
        raise TypeError("batch_sizes is not a list of lists; expected each feature's batch size on each rank")
    lengths = [len(each) for each in sizes]
    if len(sizes) != features or min(lengths) != max(lengths) or lengths[0] == 0:
        raise ValueError(
            f"batch_sizes has {len(sizes)} lists, of the lengths {sorted(set(lengths))}; "
            f"expected {features} lists of one length"
        )
