"""Turn the `axes` and `tiles` of a spec, and targets.yaml, into the model."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from .document import Document
from .errors import Location, SpecError, suggest
from .migrations import upgrade_targets
from .model import Axis, AxisKind, Target, Value, Variant
from .scalars import unquoted
from .schema import AxisSection, TargetsFile, TileLine, validate
from .spelling import parse_bytes, parse_dtype, parse_name, parse_word
from .syntax import camel_case

_HOST_TIMES = ("module", "call")
_TARGET_NAMES = {"cuda": ("sm_[0-9]{2,3}[af]?", "sm_90a"), "hip": ("gfx[0-9a-f]{3,4}", "gfx942")}
MOST_IN_A_LINE = 64


def resolve_targets(document: Document) -> list[Target]:
    targets: list[Target] = []
    for name, section in validate(upgrade_targets(document), TargetsFile).targets.items():
        location = document.at("targets", name)
        pattern, example = _TARGET_NAMES[section.backend]
        if not re.fullmatch(pattern, name):
            raise SpecError(location, f"{name!r} is no {section.backend} architecture", f"name it like {example}")
        smem = parse_bytes(section.smem_per_block, location)
        features = tuple(parse_word(feature, location) for feature in section.features)
        targets.append(Target(name, section.backend, section.warp_size, smem, features, section.portable))
    return targets


def resolve_axes(document: Document, sections: dict[str, AxisSection]) -> dict[str, Axis]:
    axes = {name: _resolve_axis(document, name, section) for name, section in sections.items()}
    axes.setdefault("warp_size", Axis("warp_size", "int", "module", (32, 64), document.at("axes")))
    return axes


def resolve_tiles(
    document: Document, lines: Sequence[TileLine], axes: Mapping[str, Axis]
) -> tuple[list[tuple[Variant, Location]], dict[str, Axis]]:
    """Each combination that a line stands for, and a call axis for each of their keys."""
    location = document.at("tiles", 0)
    combinations = [
        (each, where)
        for index, line in enumerate(lines)
        for where in [document.at("tiles", index)]
        for each in _combinations_in(line, where)
    ]
    first = combinations[0][0] if combinations else {}
    kinds = {name: _kind_of(parse_name(name, location), value) for name, value in first.items()}
    for name in sorted(kinds.keys() & axes.keys()):
        raise SpecError(location, f"{name!r} is an axis already", "list it under `axes` or under `tiles`")
    written, seen = [], set()
    for given, where in combinations:
        if (values := tuple((tile := parse_tile(kinds, given, where)).values())) in seen:
            raise SpecError(where, "this tile is listed twice", "remove one")
        seen.add(values)
        written.append((tile, where))
    return written, {
        name: with_values(Axis(name, kind, "call", (), location), [(tile[name], where) for tile, where in written])
        for name, kind in kinds.items()
    }


def _combinations_in(line: TileLine, location: Location) -> list[dict[str, Value]]:
    choices = [value if isinstance(value, list) else [value] for value in line.values()]
    if not 0 < (count := math.prod(map(len, choices))) <= MOST_IN_A_LINE:
        raise SpecError(location, f"this line stands for {count} tiles", f"let it stand for 1 to {MOST_IN_A_LINE}")
    return [dict(zip(line, values, strict=True)) for values in itertools.product(*choices)]


def parse_tile(kinds: Mapping[str, AxisKind], line: Mapping[str, Value], location: Location) -> Variant:
    if line.keys() != kinds.keys():
        raise SpecError(location, f"this tile has the keys {', '.join(line)}", f"give it {', '.join(kinds)}")
    return {name: parse_value(kind, line[name], location) for name, kind in kinds.items()}


def with_values(axis: Axis, added: Sequence[tuple[Value, Location]]) -> Axis:
    """Those that it has already are passed over. A name must be one of its enumerators, if these are known."""
    locations = {value: axis.location_of(value) for value in axis.values}
    for value, location in added:
        if axis.enumerators and value not in axis.enumerators:
            problem = f"the enum {camel_case(axis.name)} has no {value!r}"
            raise SpecError(location, problem, suggest(value, axis.enumerators))
        locations.setdefault(value, location)
    differ = set(locations.values()) != {axis.location}
    return replace(axis, values=tuple(locations), locations=tuple(locations.values()) if differ else ())


def with_enumerators(axis: Axis, enumerators: Sequence[str]) -> Axis:
    empty = replace(axis, values=(), enumerators=tuple(enumerators))
    return with_values(empty, [(value, axis.location_of(value)) for value in axis.values])


def parse_value(kind: AxisKind, given: object, location: Location) -> Value:
    if kind == "dtype":
        return parse_dtype(given, location)
    if kind == "bytes":
        return parse_bytes(given, location)
    given = given if kind == "enum" else unquoted(given)
    if kind == "enum" and isinstance(given, str):
        return parse_word(given, location)
    if kind == "bool" and isinstance(given, bool):
        return given
    if kind == "int" and type(given) is int and abs(given) < 2**31:
        return given
    expected = {"enum": "names", "bool": "true or false", "int": "32-bit integers"}[kind]
    raise SpecError(location, f"{given!r} does not fit the axis", f"its values must all be {expected}")


def _kind_of(name: str, given: Value) -> AxisKind:
    first = unquoted(given)
    if name == "dtype" or name.endswith("_dtype"):
        return "dtype"
    if name == "smem_tier":
        return "bytes"
    if name == "warp_size" or type(first) is int:
        return "int"
    return "bool" if isinstance(first, bool) else "enum"


def _resolve_axis(document: Document, name: str, section: AxisSection) -> Axis:
    location = document.at("axes", name)
    kind = _kind_of(parse_name(name, location), section.values[0])
    times = ("module",) if name == "warp_size" else _HOST_TIMES if kind in ("dtype", "bytes") else (section.bind,)
    if section.bind not in times:
        hint = f"bind it at {' or '.join(times)}"
        raise SpecError(document.at("axes", name, "bind"), f"{name} cannot be bound at {section.bind}", hint)

    values: dict[Value, Location] = {}
    for index, given in enumerate(section.values):
        where = document.at("axes", name, "values", index)
        if (value := parse_value(kind, given, where)) in values:
            raise SpecError(where, f"{name} lists {given!r} twice", "remove one, minding other spellings of it")
        values[value] = where

    fallback = None
    if section.fallback is not None:
        where = document.at("axes", name, "fallback")
        fallback = parse_value(kind, section.fallback, where)
        if section.bind != "device" or fallback not in values:
            raise SpecError(where, f"{fallback!r} cannot be the fallback", "name a listed value of a device axis")
    return with_values(
        Axis(name, kind, section.bind, (), document.at("axes", name, "values"), fallback), [*values.items()]
    )
