"""A batch's uses, grouped by row. That needs no gradient, so a large batch is grouped beside its forward pass."""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from warpsmith.generated.ops import tbe_group
from warpsmith.generated.shared.tbe import Batch, Grouping, Tables

# The step of a smaller batch is bound by the host, which a second stream would only delay.
FEWEST_TO_OVERLAP = 2**19
MOST_ELEMENTS = 2**32 - 1  # of the gradients that one grouping can point into


def group(tables: Tables, batch: Batch) -> Grouping:
    uses, scales = tbe_group(tables, batch, batch.pooling == "mean" or batch.per_sample_weights is not None)
    return Grouping(uses, scales, len(uses))


def unsigned(words: torch.Tensor) -> torch.Tensor:
    return words.long() & 0xFFFFFFFF


def keys_of(grouping: Grouping) -> torch.Tensor:
    assert grouping.uses is not None
    return unsigned(grouping.uses[:, 0])


def merged(groupings: Sequence[Grouping], grads: Sequence[torch.Tensor]) -> tuple[Grouping, torch.Tensor]:
    """Several backward passes as one. A row's uses keep their order."""
    uses, scales, earlier = [], [], 0
    for (own, own_scales, count), grad in zip(groupings, grads, strict=True):
        assert own is not None
        uses.append(unsigned(own))
        uses[-1][:, 1] += earlier
        scales.append(own.new_ones(count, dtype=torch.float32) if own_scales is None else own_scales)
        earlier += grad.numel()
    together = torch.cat(uses)
    order = together[:, 0].argsort(stable=True)
    grouping = Grouping(together.int()[order], torch.cat(scales)[order], len(order))
    return grouping, torch.cat([grad.flatten() for grad in grads])


class Underway(NamedTuple):
    """A grouping that another stream may still be working on."""

    grouping: Grouping
    done: torch.cuda.Event | None

    def result(self) -> Grouping:
        """For use on the current stream."""
        if self.done is not None:
            assert self.grouping.uses is not None
            stream = torch.cuda.current_stream(self.grouping.uses.device)
            stream.wait_event(self.done)
            record_stream(stream, *self.grouping)
        return self.grouping


class SideStream:
    def __init__(self, tables: Tables) -> None:
        self._tables, self._device = tables, tables.by_table.device
        self._stream = torch.cuda.Stream(self._device, priority=-1)  # its short kernels go ahead of the lookup's
        record_stream(self._stream, *tables)

    def fork(self) -> torch.cuda.Event:
        """Call this before the lookup is launched, and group() after."""
        return torch.cuda.current_stream(self._device).record_event()  # type: ignore[no-any-return]

    def group(self, batch: Batch, fork: torch.cuda.Event) -> Underway:
        self._stream.wait_event(fork)
        with torch.cuda.stream(self._stream):
            underway = Underway(group(self._tables, batch), self._stream.record_event())
        record_stream(self._stream, *batch)
        # A graph may end with this forward pass, and must have joined all its streams by then.
        return Underway(underway.result(), None) if torch.cuda.is_current_stream_capturing() else underway


def record_stream(stream: torch.cuda.Stream, *values: object) -> None:
    for value in values:
        if isinstance(value, torch.Tensor) and value.numel():
            value.record_stream(stream)
