"""Context managers that change how calls are planned."""

import ctypes
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from warpsmith._core.locks import Lock
from warpsmith._core.runtime.checks import expect
from warpsmith._core.runtime.model import spelled
from warpsmith._core.runtime.operator import OPERATORS, Operator, find_operators, key_of
from warpsmith._core.targets import Target, simulated_target


@dataclass(frozen=True)
class Simulation:
    target: Target
    reverse: bool


@dataclass(frozen=True, eq=False)
class Overrides:
    pinned: Mapping[tuple[Operator | None, str], Any]  # by operator, or None for all, and axis; the innermost last
    simulation: Simulation | None = None
    tuning: bool = False

    def pins_for(self, operator: Operator) -> dict[str, Any]:
        """The pinned values of the axes that this operator has."""
        pins = {
            name: given
            for (only, name), given in self.pinned.items()
            if only in (None, operator) and name in operator.axes
        }
        return {
            name: operator.axes[name].parse(given, f"the forced {name} of {operator.name}")
            for name, given in pins.items()
        }


# Process-wide rather than per thread, because autograd runs a GPU's backward pass on threads of its own.
# Plans are keyed on its identity.
current = Overrides({})
epoch = ctypes.c_int64()  # the same for bindings: it changes with `current`, and is odd in a simulation

_active: list[Overrides] = []
_lock = Lock()


@contextmanager
def _overriding(override: Overrides) -> Iterator[None]:
    """Threads may leave their blocks in any order, so `current` is rebuilt from those that are still open."""
    _update(_active.append, override)
    try:
        yield
    finally:
        _update(_active.remove, override)


def forget_plans() -> None:
    _update(lambda _: None, current)


def _update(change: Callable[[Overrides], None], override: Overrides) -> None:
    global current
    with _lock:
        change(override)
        pinned: dict[tuple[Operator | None, str], Any] = {}
        for each in _active:
            pinned = {key: value for key, value in pinned.items() if key not in each.pinned} | dict(each.pinned)
        simulation = next((each.simulation for each in reversed(_active) if each.simulation), None)
        current = Overrides(pinned, simulation, any(each.tuning for each in _active))
        epoch.value = (epoch.value | 1) + 1 + bool(simulation)


@contextmanager
def autotune() -> Iterator[None]:
    """Time the variants at the first call in each bucket of sizes, in all threads, and store which is fastest.

    Later calls and later processes use a stored winner, inside such a block or not. Timing runs on the caller's own
    tensors, leaves them as one call would, and synchronises. It is put off during a graph capture.
    """
    with _overriding(Overrides({}, tuning=True)):
        yield


@contextmanager
def force_variant(op: str | Callable[..., Any] | None = None, /, **axes: object) -> Iterator[None]:
    """Pin axes, by value or by their spelling in `warpsmith list`, for `op` or else every operator that has them.

    For tests and tuning. It applies to all threads. A call that cannot obey raises ValueError.
    """
    only = None if op is None else find_operators([key_of(op)])[0]
    known = {name for operator in ([only] if only else OPERATORS.values()) for name in operator.axes}
    for name, value in axes.items():
        if name not in known:
            lack = f"{only.name} has no" if only else "no operator has an"
            raise ValueError(f"{lack} axis {name}={spelled(value)}; expected one of {sorted(known)}")
    with _overriding(Overrides({(only, name): value for name, value in axes.items()})):
        yield


@contextmanager
def simulate(
    warp_size: int = 32, *, reverse: bool = False, sanitize: bool = False, target: str | None = None
) -> Iterator[None]:
    """Run the real kernels on CPU tensors, in all threads. A fault in a kernel raises SimulationError.

    Args:
        warp_size: 32 runs the CUDA sources, and 64 the HIP sources.
        reverse: Schedule blocks, warps and lanes last to first. A result that changes shows a race.
        sanitize: Also check every memory access for bounds and shared-memory races, and arithmetic for
            undefined behaviour.
        target: The GPU of that width whose variants run. By default sm_80 or gfx942.
    """
    if expect("warp_size", warp_size, int) not in (32, 64):
        raise ValueError(f"warp_size is {warp_size}; expected 32 or 64")
    simulated = simulated_target(warp_size, target, sanitize=expect("sanitize", sanitize, bool))
    simulation = Simulation(simulated, expect("reverse", reverse, bool))
    with _overriding(Overrides({}, simulation)):
        yield
