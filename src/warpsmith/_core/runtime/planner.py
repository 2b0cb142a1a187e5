"""Rank the variants for a bucket of sizes: stored timings first, then the cost model. Nothing here compiles."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any

from warpsmith._core.errors import SharedMemoryError, SimulationError
from warpsmith._core.runtime.advice import how_to_add
from warpsmith._core.runtime.buckets import rounded_up
from warpsmith._core.runtime.devices import Processor
from warpsmith._core.runtime.kernel import Kernel
from warpsmith._core.runtime.model import Call, spelled
from warpsmith._core.runtime.operator import Operator, Sources, Variant
from warpsmith._core.runtime.simulated import SimulatedKernel
from warpsmith._core.runtime.winners import Entry, Timings

_Pairs = tuple[tuple[str, Any], ...]


class Choice:
    """The kernels for one call on one processor. A device axis is in their variants only if it is forced."""

    def __init__(self, operator: Operator, call: Call, processor: Processor, forced: Mapping[str, Any]) -> None:
        self.operator, self.call, self.processor, self.forced = operator, call, processor, forced
        self._kernels = _kernels(operator, _settled(operator, call), processor, tuple(forced.items()))
        self._sizes = rounded_up(operator, call)
        self._known = SimpleNamespace(
            **self._sizes | {"multiprocessors": processor.multiprocessors, "target": processor.target}
        )
        self.entry = Entry(self._kernels, self._sizes, forced)

    def allowed(self, kernels: Sequence[Kernel] | None = None) -> list[Kernel]:
        """Those that the rules allow at the call's exact sizes. If there is none, it raises and says why."""
        kernels, known = kernels or self._kernels, {**self.call.values, "target": self.processor.target}
        variants = _allowed_by_rules(self.operator, [kernel.variant for kernel in kernels], known)
        allowed = set(map(id, variants))
        return [kernel for kernel in kernels if id(kernel.variant) in allowed]

    def estimate(self, kernel: Kernel) -> float:
        assert self.operator.cost
        vars(self._known).update(kernel.variant)  # every kernel has the same axes
        cost = self.operator.function(self.operator.cost)
        try:
            return float(cost(self._known))
        except Exception:
            # A cost function need not expect a variant that the rules forbid.
            if kernel in self.allowed():
                raise
            return math.inf

    def by_spec(self) -> list[Kernel]:
        """Best first, as the spec alone has it."""
        return (
            sorted(self._kernels, key=self.estimate) if self.operator.cost and len(self._kernels) > 1 else self._kernels
        )

    def ranked(self, timings: Timings) -> list[Kernel]:
        """Best first. A call takes the first that its sizes allow.

        A kernel that the spec prefers to all the timed ones, but that the timed sizes ruled out, stays ahead of them.
        """
        kernels = self.by_spec()
        timed = [kernel for kernel in kernels if kernel.name in timings] if timings else []
        if not timed:
            return kernels
        first = kernels.index(timed[0])
        untimed = [kernel for kernel in kernels[first:] if kernel.name not in timings]
        return [*kernels[:first], *sorted(timed, key=lambda kernel: timings[kernel.name]), *untimed]

    def best(self) -> Kernel:
        return self.allowed(self.ranked(self.entry.load()))[0]


def kernels_for(operator: Operator, axes: Mapping[str, Any], processor: Processor) -> list[Kernel]:
    """Those that a later call could get, if its arguments set these axes. Axes of other operators are passed over."""
    return _kernels(operator, tuple((name, axes[name]) for name in operator.axes if name in axes), processor, ())


def reference_variant(operator: Operator, call: Call, forced: Mapping[str, Any]) -> Variant:
    """The axes that arguments set. It raises if no kernel could have them, so that the CPU refuses what a GPU would."""
    pinned = _pinned(dict(_settled(operator, call)), forced, operator)
    return _allowed_by_rules(operator, [pinned], dict(call.values))[0]


def _settled(operator: Operator, call: Call) -> _Pairs:
    return tuple((name, call.values[name]) for name in operator.axes if name in call.values)


def _pinned(pinned: Variant, forced: Mapping[str, Any], operator: Operator) -> Variant:
    for name, value in forced.items():
        if pinned.get(name, value) != value:
            raise ValueError(
                f"{operator.name}: {name} is forced to {spelled(value)}; "
                f"expected {spelled(pinned[name])}, which the arguments or the device set"
            )
    return pinned


def _kernels(operator: Operator, settled: _Pairs, processor: Processor, forced: _Pairs) -> list[Kernel]:
    return _kernels_of(operator, operator.sources, settled, processor, forced)


@cache  # for good, since bindings keep the kernels' addresses. An extension gives an operator new sources
def _kernels_of(operator: Operator, _: Sources, settled: _Pairs, processor: Processor, forced: _Pairs) -> list[Kernel]:
    """Those that could serve, in the spec's order within each tier. Sizes play no part yet."""
    if operator.model.kernel.cuda_only and processor.simulation:
        raise SimulationError(f"{operator.name} cannot be simulated: its spec says that the kernel is cuda_only")
    lanes = processor.target.warp_size
    operator.axes["warp_size"].check(lanes, f"the warp size of {processor.name}")
    pinned = _pinned({**dict(settled), "warp_size": lanes}, dict(forced), operator)
    candidates = [variant | dict(forced) for variant in operator.combinations(pinned | dict(forced))]
    if not candidates:
        asked = ", ".join(f"{name}={label}" for name, label in operator.labels(dict(forced)).items())
        tile = operator.labels(
            {name: (pinned | dict(forced)).get(name, own) for name, own in operator.tiles[0].items()}
        )
        lines = f"tiles:\n  - {{{', '.join(f'{name}: {label}' for name, label in tile.items())}}}"
        advice = how_to_add(operator.shipped_name, f"add it to those at {operator.model.tile_locations[0]}", lines)
        raise ValueError(f"{operator.name} has no tile with {asked}. If the kernel can serve one, {advice}")
    _that_fit(operator, candidates, processor)  # so that a rule about the tier cannot hide the figures
    candidates = _allowed_by_rules(operator, candidates, {"target": processor.target})
    fitting = sorted(_that_fit(operator, candidates, processor), key=_tier, reverse=True)
    kernels = [(SimulatedKernel if processor.simulation else Kernel)(operator, each, processor) for each in fitting]
    for kernel in kernels:
        kernel.siblings = kernels
    return kernels


def _tier(variant: Variant) -> int:
    return int(variant.get("smem_tier", 0))


def _allowed_by_rules(operator: Operator, candidates: list[Variant], known: dict[str, Any]) -> list[Variant]:
    for rule in operator.model.rules:
        allowed = [variant for variant in candidates if operator.allows(rule, known | variant)]
        if not allowed:
            asked = ", ".join(f"{name}={label}" for name, label in operator.labels(candidates[0]).items())
            raise ValueError(
                f"{operator.name} has no variant with {asked}: the rule {rule} leaves it out. "
                f"To add it, {how_to_add(operator.shipped_name, 'change that line', None)}"
            )
        candidates = allowed
    return candidates


def _that_fit(operator: Operator, candidates: Sequence[Variant], processor: Processor) -> list[Variant]:
    if fitting := [variant for variant in candidates if _tier(variant) <= processor.smem_per_block]:
        return fitting
    raise SharedMemoryError(
        f"{operator.name} needs {min(map(_tier, candidates))} bytes of shared memory per block, and "
        f"{processor.smem_per_block} are available on {processor.name}. "
        f"Its tiers are listed at {operator.axes['smem_tier'].location}"
    )
