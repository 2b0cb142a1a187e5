"""Fills the cache for a later batch, on a stream of its own."""

import torch

from warpsmith._runtime.bound import Bound
from warpsmith._tbe.cache import Cache

Batch = tuple[torch.Tensor, torch.Tensor]


class Prefetcher:
    """A lookup waits for any fetch before it. So in `prefetch(next); forward(this)`, the fetch is put off until
    after that lookup, and overlaps the work that follows. Batches are told apart by address: a wrong guess costs
    time, and changes no result.
    """

    def __init__(self, fill: Bound, cache: Cache) -> None:
        self._fill, self._cache = fill, cache
        self._fetched: list[torch.Tensor] = []  # not looked up yet; held, so that no other tensor gets their address
        self._recognised = True  # the last lookup was of a batch that had been hinted
        self._waiting: Batch | None = None
        self._stream = None
        if cache.tags.is_cuda:
            self._stream = torch.cuda.Stream(cache.tags.device, priority=-1)
            for tensor in fill.fixed_tensors():
                tensor.record_stream(self._stream)

    def hint(self, indices: torch.Tensor, offsets: torch.Tensor) -> None:
        self._fill.check(indices, offsets)
        if not (self._fetched and self._recognised):
            self._fetch(indices, offsets)
            return
        if self._waiting:
            self._fetch(*self._waiting)
        self._waiting = (indices, offsets)

    def after_lookup(self, indices: torch.Tensor) -> None:
        waiting, self._waiting = self._waiting, None
        hinted = [each.data_ptr() for each in (*self._fetched, *(waiting or ())[:1])]
        place = hinted.index(indices.data_ptr()) if indices.data_ptr() in hinted else -1
        self._recognised, was_waiting = place >= 0, place == len(self._fetched)
        self._fetched = self._fetched[place + 1 :]
        if waiting and not was_waiting:
            self._fetch(*waiting)

    def _fetch(self, indices: torch.Tensor, offsets: torch.Tensor) -> None:
        self._fetched = [*self._fetched[-1:], indices]
        if self._stream is None:
            self._fill(indices, offsets)
        elif not self._cache.captured and not torch.cuda.is_current_stream_capturing():
            self._stream.wait_stream(torch.cuda.current_stream(indices.device))
            with torch.cuda.stream(self._stream):
                self._cache.take_turn()
                self._fill(indices, offsets)
            indices.record_stream(self._stream)
            offsets.record_stream(self._stream)
