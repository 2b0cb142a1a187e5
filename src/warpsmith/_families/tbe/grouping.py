"""A batch's uses, grouped by row. That needs no gradient, so a large batch is grouped beside its forward pass."""

from collections.abc import Callable, Sequence

import torch

from warpsmith.generated.ops import tbe_group
from warpsmith.generated.shared.tbe import Batch, Grouping, Tables

FEWEST_TO_OVERLAP = 2**16  # a smaller batch's lookup is too short to hide anything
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


class SideStream:
    """It costs the host several times what it saves the GPU, so it serves only while the GPU lags behind the host."""

    def __init__(self, tables: Tables) -> None:
        self._tables, self._device = tables, tables.by_table.device
        self._stream = torch.Stream(self._device, priority=-1)  # its short kernels go ahead of the lookup's

    def beside(self, look_up: Callable[[Batch], torch.Tensor], batch: Batch) -> tuple[torch.Tensor, Grouping | None]:
        """The current stream waits for the grouping, so the caller may overwrite the batch or end a capture."""
        stream = torch.accelerator.current_stream(self._device.index)  # torch.cuda's streams cost far more Python
        if not is_busy(stream):
            return look_up(batch), None
        fork = stream.record_event()
        output = look_up(batch)
        if output.numel() > MOST_ELEMENTS or not is_busy(fork):
            return output, None
        self._stream.wait_event(fork)
        try:
            with self._stream:
                grouping = group(self._tables, batch)
        finally:
            stream.wait_stream(self._stream)
        record_stream(stream, *grouping)
        return output, grouping


def is_busy(work: torch.Stream | torch.Event) -> bool:
    """The GPU has yet to finish it. That holds throughout a capture, whose replays cost the host nothing."""
    return torch.cuda.is_current_stream_capturing() or not work.query()


def take_over(raw_stream: int, first: torch.Tensor, *others: object) -> None:
    """Make tensors that another stream computes safe to use on the current one."""
    stream, device = torch.cuda.current_stream(first.device), first.device
    stream.wait_stream(
        torch.cuda.ExternalStream(raw_stream, device) if raw_stream else torch.cuda.default_stream(device)
    )
    record_stream(stream, first, *others)


def record_stream(stream: torch.Stream, *values: object) -> None:
    for value in values:
        if isinstance(value, torch.Tensor) and value.numel():
            value.record_stream(stream)
