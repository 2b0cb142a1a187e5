"""The timing method that every benchmark shares."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import torch

from warpsmith._timing import device_microseconds

REPEATS = 20
PARTS = "parts"  # the series whose peers are our own kernels with one thing turned off


@dataclass(frozen=True)
class Timing:
    device_us: float
    wall_us: float
    scratch_bytes: int


@dataclass(frozen=True)
class Floor:
    """The least that the work needs."""

    nbytes: int = 0  # to or from GPU memory
    link_bytes: int = 0  # from host memory
    fp8_flops: int = 0  # a TF32 operation takes as long as four


@dataclass(frozen=True)
class Row:
    series: str
    workload: str
    floor: Floor
    ours: Timing
    peers: dict[str, Timing]


def measure(call: Callable[[], object], wall_rounds: int = 9) -> Timing:
    time.sleep(0.1)  # so that no side pays for the heat of the one before
    for _ in range(3):
        call()
    device_us = device_microseconds(call, REPEATS)
    rounds = wall_rounds if device_us < 1000 else 1
    return Timing(device_us, statistics.median(_wall_us(call) for _ in range(rounds)), _scratch_bytes(call))


def compare(
    series: str, workload: str, floor: Floor, ours: Callable[[], object], peers: Mapping[str, Callable[[], object]]
) -> Row:
    timings = {}
    for name, call in peers.items():
        try:
            timings[name] = measure(call)
        except RuntimeError as error:
            print(f"{name} refuses {series} {workload}: {str(error).splitlines()[0][-90:]}")
    return Row(series, workload, floor, measure(ours), timings)


def copy_bandwidth() -> float:
    """Bytes read plus bytes written per second."""
    source, target = torch.randn(2**29, device="cuda"), torch.empty(2**29, device="cuda")
    return 2 * source.nbytes / measure(lambda: target.copy_(source)).device_us * 1e6


def link_bandwidth() -> float:
    """Bytes per second from pinned host memory, in one large copy."""
    source, target = torch.empty(2**26, pin_memory=True), torch.empty(2**26, device="cuda")
    return source.nbytes / measure(lambda: target.copy_(source, non_blocking=True)).device_us * 1e6


def _wall_us(call: Callable[[], object]) -> float:
    torch.cuda.synchronize()
    began = time.perf_counter()
    for _ in range(REPEATS):
        call()
    torch.cuda.synchronize()
    return (time.perf_counter() - began) / REPEATS * 1e6


def _scratch_bytes(call: Callable[[], object]) -> int:
    """The peak of what the call allocates, less what its result keeps."""
    torch.cuda.reset_peak_memory_stats()
    result = call()
    scratch = torch.cuda.max_memory_allocated() - torch.cuda.memory_allocated()
    del result
    return scratch
