"""The method that every benchmark shares: check each peer's result against ours, then time all sides in turn."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import torch

from warpsmith._core.timing import DeviceTimer, wall_microseconds

REPEATS = 20
WALL_ROUNDS = 9
OURS = "Warpsmith"
PARTS = "parts"  # the series whose peers are our own kernels with one thing turned off

Call = Callable[[], Any]
Tolerance = float | dict[str, float]  # for all peers, or for each


@dataclass(frozen=True)
class Timing:
    wall_us: float
    device_us: float | None = None
    scratch_bytes: int | None = None
    saved_bytes: int | None = None  # by a forward pass, for the backward one


@dataclass(frozen=True)
class Floor:
    """The least that the work needs."""

    nbytes: int = 0  # to or from GPU memory
    link_bytes: int = 0  # from host memory
    fp8_flops: int = 0  # a BF16 operation takes as long as two, and a TF32 one as four


@dataclass
class Verdicts:
    """What became of each peer before it was timed."""

    differences: dict[str, float] = field(default_factory=dict)  # of its result from ours
    failures: dict[str, str] = field(default_factory=dict)  # it raised, and so has no timing
    mismatches: list[str] = field(default_factory=list)  # its difference is beyond the tolerance


@dataclass(frozen=True)
class Row:
    series: str
    workload: str
    floor: Floor
    timings: dict[str, Timing]  # ours, and the peers'
    verdicts: Verdicts
    judged_by: str = "device_us"


def normal(*shape: int, dtype: torch.dtype = torch.bfloat16) -> torch.Tensor:
    return torch.randn(shape, device="cuda", dtype=torch.bfloat16).to(dtype)


def difference(result: torch.Tensor, ours: torch.Tensor) -> float:
    """The norm of the difference over the norm of our result, in pieces, since some results take gigabytes."""
    pieces = zip(result.detach().flatten().split(2**26), ours.detach().flatten().split(2**26), strict=True)
    squares = [torch.stack([(a.double() - b.double()).square().sum(), b.double().square().sum()]) for a, b in pieces]
    error, norm = torch.stack(squares).sum(0).sqrt()
    return float(error / norm)


def check(ours: torch.Tensor, peers: Mapping[str, Callable[[], torch.Tensor]], tolerance: Tolerance) -> Verdicts:
    verdicts = Verdicts()
    for name, result_of in peers.items():
        try:
            result = result_of()
        except Exception as error:  # a peer that refuses a workload is a result too
            verdicts.failures[name] = f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]:.160}"
            continue
        verdicts.differences[name] = difference(result, ours)
        if not verdicts.differences[name] <= (tolerance[name] if isinstance(tolerance, dict) else tolerance):
            verdicts.mismatches.append(name)
    return verdicts


def measure(sides: Mapping[str, Call], wall_rounds: int | None = None) -> dict[str, Timing]:
    """The host is noisy, so the sides take turns at each round on the wall clock."""
    device_us, timer = {}, DeviceTimer()
    for name, call in sides.items():
        # So that no side pays for the heat of the one before, which grows with the length of a call.
        time.sleep(min(wall_microseconds(call, 3) / 4000, 0.1))
        device_us[name] = timer.microseconds(call, REPEATS)
    count = wall_rounds or (WALL_ROUNDS if min(device_us.values()) < 1000 else 1)
    rounds = [{name: wall_microseconds(call, REPEATS) for name, call in sides.items()} for _ in range(count)]
    return {
        name: Timing(statistics.median(each[name] for each in rounds), device_us[name], _scratch_bytes(call))
        for name, call in sides.items()
    }


def compare(
    series: str,
    workload: str,
    floor: Floor,
    ours: Call,
    peers: Mapping[str, Call],
    tolerance: Tolerance,
    as_values: Callable[[Any], torch.Tensor] = lambda result: result,
) -> Row:
    """For calls that change nothing. `as_values` turns any side's result into a tensor to compare."""

    def values_of(call: Call) -> Callable[[], torch.Tensor]:
        return lambda: as_values(call())

    verdicts = check(as_values(ours()), {name: values_of(call) for name, call in peers.items()}, tolerance)
    return Row(series, workload, floor, measure({OURS: ours} | {n: peers[n] for n in verdicts.differences}), verdicts)


def _alone(call: Call) -> float:
    return measure({OURS: call}, wall_rounds=1)[OURS].device_us or 0


def copy_bandwidth() -> float:
    """Bytes read plus bytes written per second."""
    source, target = torch.randn(2**29, device="cuda"), torch.empty(2**29, device="cuda")
    return 2 * source.nbytes / _alone(lambda: target.copy_(source)) * 1e6


def link_bandwidth() -> float:
    """Bytes per second from pinned host memory, in one large copy."""
    source, target = torch.empty(2**26, pin_memory=True), torch.empty(2**26, device="cuda")
    return source.nbytes / _alone(lambda: target.copy_(source, non_blocking=True)) * 1e6


def _scratch_bytes(call: Call) -> int:
    """The peak of what the call allocates, less what its result keeps."""
    torch.cuda.reset_peak_memory_stats()
    result = call()
    scratch = torch.cuda.max_memory_allocated() - torch.cuda.memory_allocated()
    del result
    return scratch
