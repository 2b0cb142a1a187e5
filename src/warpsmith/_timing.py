"""Time on the GPU, with a cold L2 cache and without the host's share."""

import statistics
from collections.abc import Callable
from functools import cache

import torch


@cache
def _l2_filler(device: int) -> torch.Tensor:
    return torch.ones(2**26, device=torch.device("cuda", device))


def device_microseconds(call: Callable[[], object], repeats: int) -> float:
    """The median, on the current device."""
    return statistics.median(_once(call) for _ in range(repeats))


def _once(call: Callable[[], object]) -> float:
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    _l2_filler(torch.cuda.current_device()).sum()  # only reads, so it leaves no dirty lines to write back
    torch.cuda._sleep(4_000_000)  # lets the host enqueue the whole call first
    start.record()
    call()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end)) * 1e3
