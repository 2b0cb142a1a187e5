"""Time a call as the project's own benchmarks do."""

import math
import statistics
from collections.abc import Callable
from typing import NamedTuple

import torch

from warpsmith._core.timing import DeviceTimer, wall_microseconds

_WARM_UPS, _CALLS, _MOST_ROUNDS = 3, 20, 9
_SHORT_US = 1000


class Timing(NamedTuple):
    device_us: float
    wall_us: float


def benchmark(call: Callable[[], object]) -> Timing:
    """Microseconds for one `call()`, which runs up to 203 times, on the current GPU.

    `device_us` is the median of 20 calls on the GPU, with a cold L2 cache and the host running ahead; it is NaN if
    there is no GPU. `wall_us` is the mean of 20 calls back to back, so it includes the host's share. One interruption
    spoils that, so for a call under 1 ms it is the median of 9 such rounds.
    """
    if not callable(call):
        raise TypeError(f"call is of type {type(call).__name__}; expected a function of no arguments")
    for _ in range(_WARM_UPS):
        call()
    device_us = DeviceTimer().microseconds(call, _CALLS) if torch.cuda.is_available() else math.nan
    rounds = [wall_microseconds(call, _CALLS)]
    while len(rounds) < _MOST_ROUNDS and min(rounds) < _SHORT_US:
        rounds.append(wall_microseconds(call, _CALLS))
    return Timing(device_us, statistics.median(rounds))
