"""Multiply an operator's axes out into libraries, keeping the variants that some target admits."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from .errors import SpecError
from .model import Axis, Operator, Target, Value, Variant

MAX_VARIANTS = 4096


@dataclass(frozen=True)
class Entry:
    values: Variant
    only_on: tuple[Target, ...]  # empty if all the library's targets admit it


@dataclass(frozen=True)
class Library:
    name: str
    backend: str
    values: Variant
    targets: tuple[Target, ...]
    entries: tuple[Entry, ...]


def library_pattern(operator: Operator) -> str:
    """The name of a library, with a field for the label of each module axis."""

    def prefix(axis: Axis) -> str:
        return "warp" if axis.name == "warp_size" else axis.name if axis.kind in ("int", "bool") else ""

    return "-".join([operator.name, *(f"{prefix(axis)}{{{axis.name}}}" for axis in operator.bound_at("module"))])


def expand(operator: Operator, targets: Sequence[Target]) -> list[Library]:
    _check_count(operator)
    module_axes = operator.bound_at("module")
    free = {axis.name: axis.values for axis in _free_axes(operator) if axis.bind != "device"}
    variants = [
        dict(zip(free, values, strict=True)) | tile
        for tile in operator.tiles or [{}]
        for values in itertools.product(*free.values())
    ]

    grouped: dict[tuple[str, str], dict[int, list[Target]]] = {}
    pattern = library_pattern(operator)
    for index, target in _admitted(operator, variants, targets):
        name = pattern.format_map({axis.name: axis.label(variants[index][axis.name]) for axis in module_axes})
        grouped.setdefault((name, target.backend), {}).setdefault(index, []).append(target)

    libraries = []
    for (name, backend), members in grouped.items():
        served = tuple(target for target in targets if any(target in admitting for admitting in members.values()))
        entries = tuple(
            Entry(variants[index], () if len(admitting) == len(served) else tuple(admitting))
            for index, admitting in members.items()
        )
        values = {axis.name: entries[0].values[axis.name] for axis in module_axes}
        libraries.append(Library(name, backend, values, served, entries))
    return libraries


def count_variants(operator: Operator, targets: Sequence[Target]) -> dict[str, int]:
    counts = {target.name: 0 for target in targets}
    for library in expand(operator, targets):
        for entry in library.entries:
            for target in entry.only_on or library.targets:
                counts[target.name] += 1
    return counts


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


def _admitted(operator: Operator, variants: Sequence[Variant], targets: Sequence[Target]) -> list[tuple[int, Target]]:
    pairs = [
        (index, target)
        for index, variant in enumerate(variants)
        for target in targets
        if all(_fits(name, value, target) for name, value in variant.items())
    ]
    for axis in operator.bound_at("module", "call"):
        for value in axis.values:
            if not any(_fits(axis.name, value, target) for target in targets) or (axis.kind == "bytes" and not pairs):
                problem = f"no target can run {axis.name} {axis.label(value)}"
                raise SpecError(axis.location, problem, "remove it, or add such a GPU to targets.yaml")
    for rule in operator.rules:
        # A rule about sizes can be judged only at the call.
        if set(rule.condition.names) <= {"target", *variants[0]}:
            pairs = [(i, target) for i, target in pairs if rule.condition.evaluate({**variants[i], "target": target})]
            if not pairs:
                problem = f"the rule {rule.condition.text!r} leaves no variant"
                raise SpecError(rule.condition.location, problem, "loosen it, or add axis values that satisfy it")
    return pairs
