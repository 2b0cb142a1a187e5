"""Choose the variant for a call, from its shapes and its device alone. Nothing here compiles."""

from collections.abc import Mapping, Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any

from warpsmith._errors import SharedMemoryError
from warpsmith._runtime.devices import Processor
from warpsmith._runtime.model import REGENERATE, Call, spelled
from warpsmith._runtime.operator import Operator, Variant

_Pairs = tuple[tuple[str, Any], ...]


def choose(operator: Operator, call: Call, processor: Processor | None, forced: Mapping[str, Any]) -> Variant:
    """A device axis appears only if it is forced. For the reference, only the axes that arguments set appear."""
    allowed = serving(operator, call, processor, forced)
    if operator.cost and processor:
        return min(allowed, key=lambda variant: estimate(operator, call, processor, variant))
    return allowed[0]


def serving(operator: Operator, call: Call, processor: Processor | None, forced: Mapping[str, Any]) -> list[Variant]:
    """The variants that can serve the call. If there is none, it raises and says why."""
    settled = tuple((name, call.values[name]) for name in operator.axes if name in call.values)
    candidates = _ranked(operator, settled, processor, tuple(forced.items()))
    known = {**call.values, "target": processor.target} if processor else dict(call.values)
    return _allowed_by_rules(operator, candidates, known)


def estimate(operator: Operator, call: Call, processor: Processor, variant: Variant) -> float:
    assert operator.cost
    known = {**call.values, **variant, "multiprocessors": processor.multiprocessors}
    return float(operator.function(operator.cost)(SimpleNamespace(**known)))


def reason_for(operator: Operator, axis: str, call: Call, processor: Processor, forced: Mapping[str, Any]) -> str:
    if axis in forced:
        return "forced"
    if axis in call.values:
        return "set by the arguments"
    if axis == "warp_size":
        return f"the width of {processor.name}"
    if operator.axes[axis].bind == "device":
        return "chosen inside the kernel"
    if operator.cost:
        return "part of the variant with the lowest estimated time"
    if axis == "smem_tier":
        return f"the largest tier that fits in {processor.smem_per_block} bytes"
    return "the first value that the rules allow"


@cache
def _ranked(operator: Operator, settled: _Pairs, processor: Processor | None, forced: _Pairs) -> list[Variant]:
    """The variants that could serve, best first. Sizes play no part yet, so ragged batches share this work."""
    pinned = dict(settled)
    if processor:
        pinned["warp_size"] = processor.target.warp_size
        operator.axes["warp_size"].check(pinned["warp_size"], f"the warp size of {processor.name}")
    for name, value in forced:
        if pinned.get(name, value) != value:
            raise ValueError(
                f"{operator.name}: {name} is forced to {spelled(value)}; "
                f"expected {spelled(pinned[name])}, which the arguments or the device set"
            )
    if processor is None:
        return [pinned]
    candidates = [variant | dict(forced) for variant in operator.combinations(pinned | dict(forced))]
    if not candidates:
        asked = ", ".join(f"{name}={label}" for name, label in operator.labels(dict(forced)).items())
        location = operator.axes[next(iter(operator.tiles[0]))].location
        raise ValueError(f"{operator.name} has no tile with {asked}. Its tiles are listed at {location}")
    _that_fit(operator, candidates, processor)  # so that a rule about the tier cannot hide the figures
    candidates = _allowed_by_rules(operator, candidates, {"target": processor.target})
    return sorted(_that_fit(operator, candidates, processor), key=_tier, reverse=True)


def _tier(variant: Variant) -> int:
    return int(variant.get("smem_tier", 0))


def _allowed_by_rules(operator: Operator, candidates: list[Variant], known: dict[str, Any]) -> list[Variant]:
    for rule in operator.rules:
        allowed = [variant for variant in candidates if rule.allows(known | variant)]
        if not allowed:
            asked = ", ".join(f"{name}={label}" for name, label in operator.labels(candidates[0]).items())
            raise ValueError(
                f"{operator.name} has no variant with {asked}: the rule {rule} leaves it out. "
                f"To add it, change that line and {REGENERATE}"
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
