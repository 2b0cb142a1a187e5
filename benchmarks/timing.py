"""The timing method that every benchmark shares."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import torch

REPEATS = 20


@dataclass(frozen=True)
class Timing:
    device_us: float
    wall_us: float
    scratch_bytes: int


@dataclass(frozen=True)
class Row:
    work: str
    nbytes: int | None  # the least traffic that the work needs, if the shapes alone say
    ours: Timing
    peers: dict[str, Timing]


@cache
def _l2_filler() -> torch.Tensor:
    return torch.ones(2**26, device="cuda")


def measure(call: Callable[[], torch.Tensor], wall_rounds: int = 9) -> Timing:
    for _ in range(3):
        call()
    wall_us = statistics.median(_wall_us(call) for _ in range(wall_rounds))
    return Timing(statistics.median(_device_us(call) for _ in range(REPEATS)), wall_us, _scratch_bytes(call))


def compare(
    work: str, nbytes: int, ours: Callable[[], torch.Tensor], peers: dict[str, Callable[[], torch.Tensor]]
) -> Row:
    timings = {}
    for name, call in peers.items():
        try:
            timings[name] = measure(call)
        except RuntimeError as error:
            print(f"{name} refuses {work}: {str(error).splitlines()[0][-90:]}")
    return Row(work, nbytes, measure(ours), timings)


def copy_bandwidth() -> float:
    """Bytes read plus bytes written per second."""
    source, target = torch.randn(2**29, device="cuda"), torch.empty(2**29, device="cuda")
    return 2 * source.nbytes / measure(lambda: target.copy_(source)).device_us * 1e6


def _wall_us(call: Callable[[], object]) -> float:
    torch.cuda.synchronize()
    began = time.perf_counter()
    for _ in range(REPEATS):
        call()
    torch.cuda.synchronize()
    return (time.perf_counter() - began) / REPEATS * 1e6


def _device_us(call: Callable[[], object]) -> float:
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    _l2_filler().sum()  # only reads, so it leaves no dirty lines for the timed call to write back
    torch.cuda._sleep(4_000_000)  # lets the host enqueue the whole call first
    start.record()
    call()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end)) * 1e3


def _scratch_bytes(call: Callable[[], torch.Tensor]) -> int:
    """The peak of what the call allocates, less what its result keeps."""
    torch.cuda.reset_peak_memory_stats()
    result = call()
    scratch = torch.cuda.max_memory_allocated() - torch.cuda.memory_allocated()
    del result
    return scratch
