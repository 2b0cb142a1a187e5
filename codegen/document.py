"""Read a YAML file into plain data, within limits, remembering the line of every key and item."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from .errors import Location, SpecError

MAX_BYTES = 64 * 1024
MAX_NODES = 20_000
MAX_DEPTH = 16

Key = str | int
KeyPath = tuple[Key, ...]

# YAML 1.2's scalars: under 1.1, the enum values `on` and `no` would be booleans, and 010 would be eight.
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile(r"[-+]?[0-9]{1,19}")
_FLOAT = re.compile(r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))([eE][-+]?[0-9]{1,2})?")


@dataclass
class Document:
    file: str
    data: object = None
    lines: dict[KeyPath, int] = field(default_factory=dict)
    # For an entry of a section that was spliced in from elsewhere, the document and the path where it is written.
    origins: dict[KeyPath, tuple["Document", KeyPath]] = field(default_factory=dict)

    def at(self, *path: Key) -> Location:
        """Where the path is written, or else its nearest ancestor."""
        if path[:2] in self.origins:
            document, start = self.origins[path[:2]]
            return document.at(*start, *path[2:])
        while path and path not in self.lines:
            path = path[:-1]
        return Location(self.file, self.lines.get(path, 1))


def read_document(path: Path, shown_as: str) -> Document:
    document = Document(shown_as)
    text = _read_text(path, document)
    try:
        _check_depth(text, document)
        root = yaml.compose(text, yaml.SafeLoader)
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
        document.data = _convert(root, (), document)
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
    for event in yaml.parse(text, yaml.SafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH and event.start_mark:
            location = Location(document.file, event.start_mark.line + 1)
            raise SpecError(location, f"nesting is deeper than {MAX_DEPTH} levels", "flatten it")


def _convert(node: yaml.Node, path: KeyPath, document: Document) -> object:
    if len(document.lines) > MAX_NODES or len(path) > MAX_DEPTH:
        problem = f"the file expands to more than {MAX_NODES} values or {MAX_DEPTH} levels"
        raise SpecError(document.at(*path[:1]), problem, "use fewer aliases")
    if isinstance(node, yaml.ScalarNode):
        return _scalar(node)
    children: dict[Key, object] = {}
    for index, child in enumerate(node.value):
        if isinstance(node, yaml.MappingNode):
            marked, value = child
            key: Key = _new_key(marked, path, document)
        else:
            key, marked, value = index, child, child
        document.lines[(*path, key)] = marked.start_mark.line + 1
        children[key] = _convert(value, (*path, key), document)
    return children if isinstance(node, yaml.MappingNode) else list(children.values())


def _new_key(node: yaml.Node, path: KeyPath, document: Document) -> str:
    location = Location(document.file, node.start_mark.line + 1)
    if not isinstance(node, yaml.ScalarNode):
        raise SpecError(location, "a key is a list or a mapping", "use a name as the key")
    if first_line := document.lines.get((*path, node.value)):
        raise SpecError(location, f"duplicate key {node.value!r}", f"merge it with the one on line {first_line}")
    return str(node.value)


def _scalar(node: yaml.ScalarNode) -> object:
    text: str = node.value
    if node.style:
        return text
    if _INTEGER.fullmatch(text):
        return int(text)
    if _FLOAT.fullmatch(text):
        return float(text)
    return _WORDS.get(text.lower(), text)
