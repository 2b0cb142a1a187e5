"""Read a YAML file into plain data, within limits, remembering the line of every key and item."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from .errors import Location, SpecError
from .scalars import PLAIN, scalar_value

MAX_BYTES = 64 * 1024
MAX_NODES = 20_000
MAX_DEPTH = 16
MAX_EXPANDED_TEXT = 1024 * 1024

_INDENTATION = re.compile(r"[ \t]*(?=[^\s#\0])")

Key = str | int
KeyPath = tuple[Key, ...]


@dataclass
class Document:
    file: str
    data: object = None
    lines: dict[KeyPath, int] = field(default_factory=dict)
    # For an entry of a section that was spliced in from elsewhere, the document and the path where it is written.
    origins: dict[KeyPath, tuple["Document", KeyPath]] = field(default_factory=dict)
    is_migrated: bool = False  # it was written for an earlier schema, whose looser rules it keeps

    def at(self, *path: Key) -> Location:
        """Where the path is written, or else its nearest ancestor."""
        if path[:2] in self.origins:
            document, start = self.origins[path[:2]]
            return document.at(*start, *path[2:])
        while path and path not in self.lines:
            path = path[:-1]
        return Location(self.file, self.lines.get(path, 1))


class _Loader(yaml.SafeLoader):
    """PyYAML refuses a tab wherever YAML allows one between tokens, and reads plain scalars as YAML 1.1 did."""

    def peek(self, index: int = 0) -> str:
        char: str = super().peek(index)
        return " " if char == "\t" and (self.flow_level or not self._indents(self.pointer + index)) else char

    def _indents(self, position: int) -> bool:
        start = self.buffer.rfind("\n", 0, position) + 1
        found = _INDENTATION.match(self.buffer, start)
        return found is not None and position < found.end()

    def resolve(self, kind: type, value: object, implicit: Any) -> str:
        return PLAIN if kind is yaml.ScalarNode and implicit[0] else "!"


def yaml_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in (".yaml", ".yml"))


def read_document(path: Path, shown_as: str) -> Document:
    document = Document(shown_as)
    text = _read_text(path, document)
    try:
        _check_depth(text, document)
        root = yaml.compose(text, _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise SpecError(
            Location(shown_as, mark.line + 1 if mark else 1),
            f"invalid YAML: {', '.join(filter(None, [error.context, error.problem]))}",
            "indent with spaces, close every bracket, and quote text that holds a colon or a comma",
        ) from None
    except yaml.reader.ReaderError as error:
        location = Location(shown_as, text.count("\n", 0, error.position) + 1)
        raise SpecError(location, "the file holds a control character", "remove it") from None
    if root is not None:
        document.lines[()] = root.start_mark.line + 1
        document.data = _Converter(document).convert(root, ())
    return document


def _read_text(path: Path, document: Document) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SpecError(document.at(), f"cannot be read: {error.strerror}", "check the file's permissions") from None
    if len(raw) > MAX_BYTES:
        raise SpecError(document.at(), f"the file is larger than {MAX_BYTES} bytes", "keep one operator to a file")
    try:
        return raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError as error:
        location = Location(document.file, raw.count(b"\n", 0, error.start) + 1)
        raise SpecError(location, "the file is not UTF-8", "save it as UTF-8") from None


def _check_depth(text: str, document: Document) -> None:
    """Composing recurses, so nesting is measured first on the flat stream of events."""
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH and event.start_mark:
            location = Location(document.file, event.start_mark.line + 1)
            raise SpecError(location, f"nesting is deeper than {MAX_DEPTH} levels", "flatten it")


class _Converter:
    def __init__(self, document: Document) -> None:
        self.document, self.nodes, self.characters = document, 0, 0

    def convert(self, node: yaml.Node, path: KeyPath) -> object:
        self._count(node, path, len(path))
        if isinstance(node, yaml.ScalarNode):
            return scalar_value(node.value, node.tag)
        children: dict[Key, tuple[yaml.Node, yaml.Node]] = (
            {index: (child, child) for index, child in enumerate(node.value)}
            if isinstance(node, yaml.SequenceNode)
            else self._entries(node, path, len(path))
        )
        converted = {}
        for key, (marked, value) in children.items():
            self.document.lines[(*path, key)] = marked.start_mark.line + 1
            converted[key] = self.convert(value, (*path, key))
        return converted if isinstance(node, yaml.MappingNode) else list(converted.values())

    def _entries(self, node: yaml.Node, path: KeyPath, depth: int) -> dict[Key, tuple[yaml.Node, yaml.Node]]:
        """Each key's own node and its value. Those that `<<` merges in stand where it does, and give way."""
        entries: dict[Key, tuple[yaml.Node, yaml.Node]] = {}
        own_lines: dict[str, int] = {}
        for key, value in node.value:
            location = Location(self.document.file, key.start_mark.line + 1)
            if not isinstance(key, yaml.ScalarNode):
                raise SpecError(location, "a key is a list or a mapping", "use a name as the key")
            self.characters += len(key.value)
            if key.value == "<<" and key.tag != "!":
                for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    if not isinstance(source, yaml.MappingNode):
                        raise SpecError(location, "`<<` is given no mapping", "write it like <<: *anchor")
                    self._count(source, path, depth + 1)
                    for name, entry in self._entries(source, path, depth + 1).items():
                        entries.setdefault(name, entry)
            elif first_line := own_lines.get(key.value):
                raise SpecError(location, f"duplicate key {key.value!r}", f"merge it with the one on line {first_line}")
            else:
                entries[key.value], own_lines[key.value] = (key, value), location.line
        return entries

    def _count(self, node: yaml.Node, path: KeyPath, depth: int) -> None:
        self.nodes += 1
        self.characters += len(node.value)
        if self.nodes > MAX_NODES or depth > MAX_DEPTH or self.characters > MAX_EXPANDED_TEXT:
            limits = f"{MAX_NODES} values, {MAX_DEPTH} levels or {MAX_EXPANDED_TEXT} characters"
            raise SpecError(self.document.at(*path[:1]), f"the file expands to more than {limits}", "use fewer aliases")
