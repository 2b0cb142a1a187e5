"""Time a call: on the GPU, with a cold L2 cache and without the host's share, or on the wall clock."""

import statistics
import time
from collections.abc import Callable

import torch

from warpsmith._core.torch_private import stall_gpu

Action = Callable[[], object]

_SHORT_STALL, _LONG_STALL = 4_000_000, 100_000_000  # in cycles. A stall lets the host enqueue the whole call first
_FILLER_BYTES = 2**28


class DeviceTimer:
    """For the current GPU. It holds 256 MiB."""

    def __init__(self) -> None:
        self._filler = torch.ones(_FILLER_BYTES // 4, dtype=torch.float32, device="cuda")

    def microseconds(self, call: Action, repeats: int, before: Action = tuple) -> float:
        """The median. `before` runs ahead of each call, untimed."""
        self._stall = _SHORT_STALL
        return statistics.median(self._once(call, before) for _ in range(repeats))

    def _once(self, call: Action, before: Action) -> float:
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        before()
        self._filler.sum()  # empties the L2 cache, and only reads, so it leaves no dirty lines to write back
        stall_gpu(self._stall)
        start.record()
        call()
        end.record()
        if start.query():  # the GPU caught up with the host, so this time includes some of the host's
            self._stall = _LONG_STALL
        end.synchronize()
        return float(start.elapsed_time(end)) * 1e3


class HostTimer:
    """For the simulator, whose calls are over when they return."""

    def microseconds(self, call: Action, repeats: int, before: Action = tuple) -> float:
        times = []
        for _ in range(repeats):
            before()
            began = time.perf_counter()
            call()
            times.append((time.perf_counter() - began) * 1e6)
        return statistics.median(times)


def wall_microseconds(call: Action, calls: int) -> float:
    """The mean of calls made back to back, with one synchronisation at the end."""
    synchronize = torch.cuda.synchronize if torch.cuda.is_available() else tuple
    synchronize()
    began = time.perf_counter()
    for _ in range(calls):
        call()
    synchronize()
    return (time.perf_counter() - began) / calls * 1e6
