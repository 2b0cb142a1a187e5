"""Multiply an operator's axes out, keeping the variants that some target admits."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter

from .errors import SpecError
from .expressions import Expression
from .model import Axis, Operator, Target, Value, Variant

MAX_VARIANTS = 4096
MAX_RULE_WORK = 2_000_000  # terms to evaluate, which takes about a second

_Row = tuple[Variant, tuple[Target, ...]]


@dataclass(frozen=True)
class Entry:
    values: Variant  # of all host axes but the warp size, which follows the target
    only_on: tuple[Target, ...]  # empty if every target of its back end admits it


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
        order = {some: index for index, some in enumerate(dict.fromkeys(entry.only_on for entry in entries))}
        tables[backend] = sorted(entries, key=lambda entry: order[entry.only_on])
    return tables


def all_variants(operator: Operator, targets: Sequence[Target]) -> list[Variant]:
    """Those that any target admits, each with every value of its device axes."""
    on_host = {tuple(variant.items()): None for variant, _ in _admitted(operator, targets)}
    branches = [[(axis.name, value) for value in axis.values] for axis in operator.bound_at("device")]
    return [dict(variant + branch) for variant in on_host for branch in itertools.product(*branches)]


def _free_axes(operator: Operator) -> list[Axis]:
    return [axis for axis in operator.axes if not any(axis.name in tile for tile in operator.tiles)]


def _check_count(operator: Operator) -> None:
    count = math.prod(len(axis.values) for axis in _free_axes(operator)) * max(len(operator.tiles), 1)
    if count > MAX_VARIANTS:
        longest = max(operator.axes, key=lambda axis: len(axis.values))
        problem = f"the axes multiply to {count} variants, and the limit is {MAX_VARIANTS}"
        raise SpecError(longest.location, problem, f"shorten an axis such as {longest.name}, or make it an argument")


def _fits(variant: Variant, target: Target) -> bool:
    """The two rules that no spec needs to state."""
    lanes = variant.get("warp_size", target.warp_size)
    return lanes == target.warp_size and int(variant.get("smem_tier", 0)) <= target.smem_per_block


def _admitted(operator: Operator, targets: Sequence[Target]) -> list[tuple[Variant, Target]]:
    _check_count(operator)
    free = {axis.name: axis.values for axis in _free_axes(operator) if axis.bind != "device"}
    variants = [
        dict(zip(free, values, strict=True)) | tile
        for tile in operator.tiles or [{}]
        for values in itertools.product(*free.values())
    ]
    rows = [(each, some) for each in variants if (some := tuple(target for target in targets if _fits(each, target)))]
    for axis in operator.bound_at("module", "call"):
        for value in axis.values:
            if not any(_fits({axis.name: value}, target) for target in targets) or (axis.kind == "bytes" and not rows):
                problem = f"no target can run {axis.name} {axis.label(value)}"
                raise SpecError(
                    axis.location_of(value), problem, "remove it, or add such a GPU to Warpsmith's own targets.yaml"
                )
    judge = _Judge()
    # A rule about sizes can be judged only at the call.
    for rule in (each.condition for each in operator.rules if set(each.condition.names) <= {"target", *variants[0]}):
        if not (rows := judge.filtered(rows, rule)):
            problem = f"the rule {rule.text!r} leaves no variant"
            raise SpecError(rule.location, problem, "loosen it, or add axis values that satisfy it")
    return [(variant, target) for variant, some in rows for target in some]


class _Judge:
    """Variants that agree on a rule's axes, and on their targets, share one verdict."""

    def __init__(self) -> None:
        self._work = 0

    def filtered(self, rows: Sequence[_Row], rule: Expression) -> list[_Row]:
        key_of, weight = itemgetter("warp_size", *(name for name in rule.names if name != "target")), rule.weight
        verdicts: dict[object, tuple[Target, ...]] = {}
        kept = []
        for variant, targets in rows:
            if (allowed := verdicts.get(key := (key_of(variant), targets))) is None:
                allowed = verdicts[key] = self._allowed(variant, targets, rule, weight)
            if allowed:
                kept.append((variant, allowed))
        return kept

    def _allowed(
        self, variant: Variant, targets: tuple[Target, ...], rule: Expression, weight: int
    ) -> tuple[Target, ...]:
        self._work += weight * (len(targets) if "target" in rule.names else 1)
        if self._work > MAX_RULE_WORK:
            hint = "let each rule name fewer axes, or list the combinations as `tiles`"
            raise SpecError(rule.location, "the rules up to this one take too long to judge for every variant", hint)
        if "target" not in rule.names:
            return targets if rule.evaluate(variant) else ()
        return tuple(each for each in targets if rule.evaluate({**variant, "target": each}))
