"""Fills the cache for a later batch, on a stream of its own."""

import torch

from warpsmith._core.runtime.sizing import describe
from warpsmith._families.tbe.cache import Cache
from warpsmith._families.tbe.grouping import record_stream
from warpsmith._families.tbe.storage import Operands
from warpsmith.generated.ops.tbe_fill import OPERATOR, tbe_fill
from warpsmith.generated.shared.tbe import Batch


class Prefetcher:
    """A lookup waits for any fetch before it. So in `prefetch(next); forward(this)`, the fetch is put off until
    after that lookup, and overlaps the work that follows. Batches are told apart by address: a wrong guess costs
    time, and changes no result.
    """

    def __init__(self, operands: Operands, policy: str, cache: Cache) -> None:
        self._operands, self._policy, self._cache = operands, policy, cache
        self._fixed = [value for group in operands for value in group]
        self._fetched: list[torch.Tensor] = []  # not looked up yet; held, so that no other tensor gets their address
        self._recognised = True  # the last lookup was of a batch that had been hinted
        self._waiting: Batch | None = None
        self._checked: object = None
        self._stream = None
        if cache.tags.is_cuda:
            self._stream = torch.cuda.Stream(cache.tags.device, priority=-1)
            # Only PyTorch's own allocations can be recorded. Host memory waits for the GPU before it is freed.
            on_host = operands.weights.on_host, operands.state.host_states
            record_stream(self._stream, *(each for each in self._fixed if not any(each is own for own in on_host)))

    def hint(self, batch: Batch) -> None:
        self._check(batch)
        if not (self._fetched and self._recognised):
            self._fetch(batch)
            return
        if self._waiting:
            self._fetch(self._waiting)
        self._waiting = batch

    def after_lookup(self, indices: torch.Tensor) -> None:
        waiting, self._waiting = self._waiting, None
        hinted = [each.data_ptr() for each in self._fetched + ([waiting.indices] if waiting else [])]
        place = hinted.index(indices.data_ptr()) if indices.data_ptr() in hinted else -1
        self._recognised, was_waiting = place >= 0, place == len(self._fetched)
        self._fetched = self._fetched[place + 1 :]
        if waiting and not was_waiting:
            self._fetch(waiting)

    def _check(self, batch: Batch) -> None:
        """A fetch that is put off would raise too late. The interpreter sees only a batch of a new form."""
        indices, offsets = batch.indices, batch.offsets
        form = (
            [(each.dtype, each.device, each.dim()) for each in (indices, offsets)],
            offsets.shape,
            batch.ranks,
            indices.numel() < 2**31,
        )
        if form != self._checked:
            describe(OPERATOR, [*self._fixed, *batch, self._policy, True])
            self._checked = form

    def _fetch(self, batch: Batch) -> None:
        indices = batch.indices
        self._fetched = [*self._fetched[-1:], indices]
        if self._stream is None:
            self._cache.take_turn()
            tbe_fill(*self._operands, batch, self._policy, ahead=True)
        elif not self._cache.captured and not torch.cuda.is_current_stream_capturing():
            self._stream.wait_stream(torch.cuda.current_stream(indices.device))
            with torch.cuda.stream(self._stream):
                self._cache.take_turn()
                tbe_fill(*self._operands, batch, self._policy, ahead=True)
            record_stream(self._stream, *batch)
