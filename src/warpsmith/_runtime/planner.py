"""Choose the variant for a call, from its shapes and its device alone. Nothing here compiles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from warpsmith._errors import SharedMemoryError
from warpsmith._runtime.devices import Processor
from warpsmith._runtime.model import Call, spelled
from warpsmith._runtime.operator import Operator, Variant


@dataclass(frozen=True)
class Choice:
    variant: Variant  # a device axis appears only if it is forced
    reasons: dict[str, str]


def choose(operator: Operator, call: Call, processor: Processor | None, forced: Mapping[str, Any]) -> Choice:
    settled = {name: value for name, value in call.values.items() if name in operator.axes}
    reasons = dict.fromkeys(settled, "set by the arguments")
    if processor is None:
        _allowed_by_rules(operator, [settled], call.values)
        _check_forced(operator, forced, settled, reasons)
        return Choice(settled, reasons)

    settled["warp_size"] = processor.target.warp_size
    reasons["warp_size"] = f"the width of {processor.name}"
    operator.axes["warp_size"].check(settled["warp_size"], f"the warp size of {processor.name}")
    _check_forced(operator, forced, settled, reasons)
    reasons |= dict.fromkeys(forced, "forced")

    candidates = list(operator.combinations({**settled, **forced}))
    _that_fit(operator, candidates, processor)  # so that a rule about the tier cannot hide the figures
    candidates = _allowed_by_rules(operator, candidates, {**call.values, "target": processor.target})
    best = max(_that_fit(operator, candidates, processor), key=_tier)
    for axis in operator.axes.values():
        if axis.name == "smem_tier":
            reasons.setdefault(axis.name, f"the largest tier that fits in {processor.smem_per_block} bytes")
        elif axis.bind == "device":
            reasons.setdefault(axis.name, "chosen inside the kernel")
        else:
            reasons.setdefault(axis.name, "the first value that the rules allow")
    return Choice({**best, **forced}, reasons)


def _tier(variant: Variant) -> int:
    return int(variant.get("smem_tier", 0))


def _check_forced(operator: Operator, forced: Mapping[str, Any], settled: Variant, reasons: Mapping[str, str]) -> None:
    for name in forced.keys() & settled.keys():
        if forced[name] != settled[name]:
            raise ValueError(
                f"{operator.name}: {name} is forced to {spelled(forced[name])}; "
                f"expected {spelled(settled[name])}, {reasons[name]}"
            )


def _allowed_by_rules(operator: Operator, candidates: list[Variant], known: Mapping[str, Any]) -> list[Variant]:
    for rule in operator.rules:
        allowed = [variant for variant in candidates if rule.allows({**known, **variant})]
        if not allowed:
            asked = ", ".join(f"{name}={label}" for name, label in operator.labels(candidates[0]).items())
            raise ValueError(
                f"{operator.name} has no variant with {asked}: the rule {rule} leaves it out. "
                "To add it, change that line and run python build.py"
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
