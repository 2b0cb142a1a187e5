"""Multiply an operator's axes out, keeping the variants that some target admits."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from .errors import SpecError
from .model import Axis, Operator, Target, Value, Variant

MAX_VARIANTS = 4096


@dataclass(frozen=True)
class Entry:
    values: Variant  # of all host axes but the warp size, which follows the target
    only_on: tuple[Target, ...]  # empty if every target of its back end admits it


def library_pattern(operator: Operator) -> str:
    """The name of a library, with a field for the label of each module axis."""

    def prefix(axis: Axis) -> str:
        return "warp" if axis.name == "warp_size" else axis.name if axis.kind in ("int", "bool") else ""

    return "-".join([operator.name, *(f"{prefix(axis)}{{{axis.name}}}" for axis in operator.bound_at("module"))])


def expand(operator: Operator, targets: Sequence[Target]) -> dict[str, list[Entry]]:
    """The table of each back end that has a variant. Those for the same targets stand together."""
    admitting: dict[str, dict[tuple[tuple[str, Value], ...], list[Target]]] = {}
    for variant, target in _admitted(operator, targets):
        values = tuple((axis.name, variant[axis.name]) for axis in operator.entry_axes)
        admitting.setdefault(target.backend, {}).setdefault(values, []).append(target)
    tables = {}
    for backend, rows in admitting.items():
        everyone = [target for target in targets if target.backend == backend]
        entries = [
            Entry(dict(values), () if len(some) == len(everyone) else tuple(each for each in everyone if each in some))
            for values, some in rows.items()
        ]
        order = list(dict.fromkeys(entry.only_on for entry in entries))
        tables[backend] = sorted(entries, key=lambda entry: order.index(entry.only_on))
    return tables


def count_variants(operator: Operator, targets: Sequence[Target]) -> dict[str, int]:
    counts = Counter(target.name for _, target in _admitted(operator, targets))
    return {target.name: counts[target.name] for target in targets}


def _free_axes(operator: Operator) -> list[Axis]:
    return [axis for axis in operator.axes if not any(axis.name in tile for tile in operator.tiles)]


def _check_count(operator: Operator) -> None:
    count = math.prod(len(axis.values) for axis in _free_axes(operator)) * max(len(operator.tiles), 1)
    if count > MAX_VARIANTS:
        longest = max(operator.axes, key=lambda axis: len(axis.values))
        problem = f"the axes multiply to {count} variants, and the limit is {MAX_VARIANTS}"
        raise SpecError(longest.location, problem, f"shorten an axis such as {longest.name}, or make it an argument")


def _fits(name: str, value: Value, target: Target) -> bool:
    """The two rules that no spec needs to state."""
    if name == "warp_size":
        return value == target.warp_size
    return name != "smem_tier" or int(value) <= target.smem_per_block


def _admitted(operator: Operator, targets: Sequence[Target]) -> list[tuple[Variant, Target]]:
    _check_count(operator)
    free = {axis.name: axis.values for axis in _free_axes(operator) if axis.bind != "device"}
    variants = [
        dict(zip(free, values, strict=True)) | tile
        for tile in operator.tiles or [{}]
        for values in itertools.product(*free.values())
    ]
    pairs = [
        (variant, target)
        for variant in variants
        for target in targets
        if all(_fits(name, variant[name], target) for name in ("warp_size", "smem_tier") if name in variant)
    ]
    for axis in operator.bound_at("module", "call"):
        for value in axis.values:
            if not any(_fits(axis.name, value, target) for target in targets) or (axis.kind == "bytes" and not pairs):
                problem = f"no target can run {axis.name} {axis.label(value)}"
                raise SpecError(axis.location, problem, "remove it, or add such a GPU to targets.yaml")
    for rule in operator.rules:
        # A rule about sizes can be judged only at the call.
        if set(rule.condition.names) <= {"target", *variants[0]}:
            pairs = [(each, target) for each, target in pairs if rule.condition.evaluate({**each, "target": target})]
            if not pairs:
                problem = f"the rule {rule.condition.text!r} leaves no variant"
                raise SpecError(rule.condition.location, problem, "loosen it, or add axis values that satisfy it")
    return pairs
