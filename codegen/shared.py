"""Read the files of specs/shared/, and splice their groups and tile sets into the specs that use them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .document import Document, Key, read_document, yaml_files
from .errors import Location, SpecError, suggest
from .migrations import is_old, upgrade_copy, upgrade_shared
from .model import Declared, Field, Record, Shared
from .schema import ArgumentSection, GroupSection, RecordSection, SharedFile, SpecFile, TileSetSection, validate
from .spelling import parse_name, parse_word

_LISTS, _MAPPINGS = ("checks", "tiles", "require"), ("sizes", "axes")  # the sections that are spliced
_MEMBER_TYPES = ("tensor", "int", "float", "bool", "axis")


@dataclass(frozen=True)
class Included:
    shared: Shared
    document: Document
    groups: dict[str, GroupSection]
    tile_sets: dict[str, TileSetSection]

    def declared(self, name: str) -> Declared:
        return Declared(name, self.shared.namespace, self.shared.name)


@dataclass(frozen=True)
class GroupUse:
    name: str
    declared: Declared
    doc: str
    mutated: bool
    members: tuple[str, ...]


class SharedFiles:
    """Looks in each root in turn, and reads a file once."""

    def __init__(self, roots: Sequence[Path]) -> None:
        self._roots = roots
        self.paths = {path.stem: path for root in roots[::-1] for path in yaml_files(root / "specs/shared")}
        self.included: dict[str, Included] = {}

    def include(self, name: str, location: Location) -> Included:
        if name not in self.included:
            if name not in (paths := self.paths):
                raise SpecError(location, f"specs/shared/ has no {name}.yaml", suggest(name, paths))
            document = read_document(paths[name], f"specs/shared/{parse_word(name, location)}{paths[name].suffix}")
            if is_old(document) and (shipped := self._roots[-1] / f"specs/shared/{name}.yaml").is_file():
                upgrade_copy(document, read_document(shipped, shipped.name))
            self.included[name] = _resolve(name, document, is_local=paths[name].parents[2] == self._roots[0])
        return self.included[name]


def _resolve(name: str, document: Document, *, is_local: bool) -> Included:
    file, at = validate(upgrade_shared(document), SharedFile), document.at
    for part in file.namespace.split("::"):
        parse_word(part, at("namespace"))
    for constant, value in file.constants.items():
        if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z][a-z0-9]*)*", parse_name(constant, at("constants", constant))):
            raise SpecError(at("constants", constant), f"{constant!r} cannot name a constant", "write it like max_rows")
        if abs(value) >= 2**63:
            raise SpecError(at("constants", constant), f"{constant} is {value}", "write a 64-bit integer")
    types = [(section, each) for section in ("enums", "records", "groups") for each in getattr(file, section)]
    _check_distinct((each, at(section, each)) for section, each in types)
    for section, each in types:
        if not re.fullmatch(r"[A-Z].*[a-z].*", parse_name(each, at(section, each))):
            raise SpecError(at(section, each), f"{each!r} cannot name a type", "write it like RowRange")
    for enum, values in file.enums.items():
        if not values:
            raise SpecError(at("enums", enum), f"{enum} has no values", "list at least one")
        _check_distinct((parse_word(value, at("enums", enum)).upper(), at("enums", enum)) for value in values)
        for word, number in values.items() if isinstance(values, dict) else ():
            if abs(number) >= 2**31:
                raise SpecError(at("enums", enum, word), f"{word} is {number}", "write a 32-bit integer")
    for group, members in file.groups.items():
        _check_members(document, group, members)
    records = {each: _record(document, each, section, file) for each, section in file.records.items()}
    enums = {
        enum: values if isinstance(values, dict) else {value: number for number, value in enumerate(values)}
        for enum, values in file.enums.items()
    }
    in_records = {field.enum for record in records.values() for field in record.fields}
    wide = [enum for enum in enums if enum in in_records or document.is_migrated]
    shared = Shared(name, document.file, is_local, file.namespace, file.constants, enums, wide, records)
    return Included(shared, document, file.groups, file.tile_sets)


def _check_distinct(names: Iterable[tuple[str, Location]]) -> None:
    seen: dict[str, Location] = {}
    for name, location in names:
        if name in seen:
            raise SpecError(location, f"{name!r} is already declared at {seen[name]}", "rename one")
        seen[name] = location


def _record(document: Document, name: str, section: RecordSection, file: SharedFile) -> Record:
    fields = []
    for field, about in section.fields.items():
        location = document.at("records", name, "fields", field)
        if about.type != "int" and about.type not in file.enums:
            raise SpecError(
                location, f"a field cannot be of type {about.type!r}", suggest(about.type, ["int", *file.enums])
            )
        fields.append(Field(parse_name(field, location), None if about.type == "int" else about.type, about.doc))
    return Record(name, section.doc, tuple(fields))


def _check_members(document: Document, group: str, section: GroupSection) -> None:
    had_default = False
    for name, member in section.arguments.items():
        location = document.at("groups", group, "arguments", name)
        if member.group or member.type not in _MEMBER_TYPES or member.length is not None:
            hint = f"a group holds {', '.join(_MEMBER_TYPES)}, and no list"
            raise SpecError(location, f"{name!r} cannot be in a group", hint)
        has_default = member.optional or member.default is not None
        if had_default and not has_default:
            raise SpecError(location, f"{name!r} has no default", "give it one, or move it before those that have one")
        had_default = has_default
    if all(each.type == "axis" or (each.type == "int" and each.optional) for each in section.arguments.values()):
        raise SpecError(document.at("groups", group), f"the kernel gets nothing of {group}", "add a tensor or a number")


def splice(
    document: Document, spec: SpecFile, includes: Sequence[Included]
) -> tuple[Document, SpecFile, list[GroupUse]]:
    """The spec as if each group's arguments, sizes, checks and axes, and its tile set, were written in it."""
    _check_distinct(
        (name, each.document.at(section, name))
        for each in includes
        for section, names in [("records", each.shared.records), ("groups", each.groups), ("tile_sets", each.tile_sets)]
        for name in names
    )
    homes = {name: each for each in includes for name in each.groups}
    spliced = replace(document, origins={})
    sections: dict[str, dict[Key, Any]] = {name: {} for name in ("inputs", *_LISTS, *_MAPPINGS)}

    def add(section: str, key: Key, value: object, source: Document, *path: Key) -> None:
        if section in _LISTS:
            key = len(sections[section])
        elif key in sections[section] and (section != "axes" or source is not document):
            if section == "axes" and sections[section][key] == value:
                return
            raise SpecError(
                source.at(*path), f"{key!r} is already declared at {spliced.at(section, key)}", "rename one"
            )
        sections[section][key], spliced.origins[section, key] = value, (source, path)

    def add_all(owner: GroupSection | TileSetSection | SpecFile, source: Document, *path: Key) -> None:
        for section in (*_MAPPINGS, *_LISTS):
            entries = getattr(owner, section, [])
            for key, value in entries.items() if isinstance(entries, dict) else enumerate(entries):
                add(section, key, value, source, *path, section, key)

    uses: list[GroupUse] = []
    for name, given in spec.inputs.items():
        if given.group is None:
            add("inputs", name, given, document, "inputs", name)
            continue
        home = _home_of(document, name, given, homes, uses)
        group, path = home.groups[given.group], ("groups", given.group)
        for key, member in group.arguments.items():
            written = (
                member.model_copy(update={"mutated": True}) if given.mutated and member.type == "tensor" else member
            )
            add("inputs", key, written, home.document, *path, "arguments", key)
        add_all(group, home.document, *path)
        uses.append(GroupUse(name, home.declared(given.group), group.doc, given.mutated, tuple(group.arguments)))
    if spec.tile_set is not None:
        sets = {name: each for each in includes for name in each.tile_sets}
        if spec.tiles:
            raise SpecError(document.at("tile_set"), "the spec has tiles of its own", "remove `tiles` or `tile_set`")
        if spec.tile_set not in sets:
            problem = f"no included file declares the tile set {spec.tile_set!r}"
            raise SpecError(document.at("tile_set"), problem, suggest(spec.tile_set, sets))
        home = sets[spec.tile_set]
        add_all(home.tile_sets[spec.tile_set], home.document, "tile_sets", spec.tile_set)
        if spec.cost is None and (cost := home.tile_sets[spec.tile_set].cost):
            spec = spec.model_copy(update={"cost": cost})
    add_all(spec, document)
    lists = {name: list(sections[name].values()) for name in _LISTS}
    return spliced, spec.model_copy(update=sections | lists), uses


def _home_of(
    document: Document, name: str, given: ArgumentSection, homes: dict[str, Included], earlier: Sequence[GroupUse]
) -> Included:
    location = document.at("inputs", name)
    for key in sorted(given.model_fields_set - {"group", "mutated"}):
        raise SpecError(document.at("inputs", name, key), f"a group has no {key} where it is used", "remove it")
    if given.group not in homes:
        raise SpecError(location, f"no included file declares the group {given.group!r}", suggest(given.group, homes))
    if any(use.declared.name == given.group for use in earlier):
        raise SpecError(location, f"{given.group} is used twice", "declare a second group, with names of its own")
    return homes[given.group]
