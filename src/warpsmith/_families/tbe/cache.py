"""The cache's tensors, its counters, and the order in which threads and streams may use it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import torch

from warpsmith._core.locks import Lock
from warpsmith._families.tbe.layout import Layout


class CacheStats(NamedTuple):
    """Counts since the module was made. A row counts once in each batch, however often the batch uses it."""

    hits: int
    misses: int
    no_slot: int  # misses that were served from host memory, because the batch needed the whole set
    evictions: int
    write_backs: int

    @property
    def hit_rate(self) -> float:
        return self.hits / max(self.hits + self.misses, 1)


class Cache:
    def __init__(self, layout: Layout, states: int, device: torch.device) -> None:
        self.rows = torch.empty(layout.slots, layout.slot_width, dtype=layout.dtype, device=device)
        self.states = torch.empty(states, *self.rows.shape, dtype=torch.float32, device=device)
        self.tags = torch.full((layout.slots,), -1, dtype=torch.int32, device=device)
        self.marks = self.tags.new_zeros(layout.slots)
        self.captured = False  # then a graph's replay may use the cache at any time, unseen
        self.is_known_empty = True
        self.lock = Lock()  # another thread's fill could give away the slots that this one has found
        self._last_stream: torch.cuda.Stream | None = None

    @property
    def nbytes(self) -> int:
        return sum(tensor.nbytes for tensor in (self.rows, self.states, self.tags, self.marks))

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self.lock:
            self.take_turn()
            yield

    def take_turn(self) -> None:
        """Make the current stream wait for whichever used the cache last. Hold `lock` until the use is enqueued."""
        self.is_known_empty = False
        if not self.tags.is_cuda:
            return
        if torch.cuda.is_current_stream_capturing():
            self.captured = True
            return
        stream = torch.cuda.current_stream(self.tags.device)
        if self._last_stream is not None and stream != self._last_stream:
            stream.wait_stream(self._last_stream)
        self._last_stream = stream

    def forget(self) -> None:
        """Empty it, without writing anything back."""
        self.tags.fill_(-1)
        self.marks.zero_()
