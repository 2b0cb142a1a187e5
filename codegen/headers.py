"""What the generator needs to know about kernel headers: which there are, and what their text mentions."""

import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

_SUFFIXES = (".h", ".hpp", ".cuh", ".cu")
_PORTABILITY_LAYER = ("primitives/", "simulator/", "dialect/")
# Jinja's own statements count too, for a header that is a template.
_INCLUDE = re.compile(
    r"""(?:^[ \t]*\#[ \t]*include|\{%[-+ ]*(?:include|import|from|extends))[ \t]*["<']([^"'>\n]+)""", re.M
)
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_ENUM = re.compile(r"\benum\s+class\s+(\w+)[^{;]*\{([^}]*)\}")


class Code:
    """A kernel's header and those that it includes, without their comments."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = [_COMMENT.sub("", text) for text in texts]

    def mentions(self, name: str) -> bool:
        return any(name in text and re.search(rf"\b{name}\b", text) for text in self.texts)

    @property
    def shared_files(self) -> list[str]:
        included = (name for text in self.texts for name in _INCLUDE.findall(text))
        return [found[1] for name in included if (found := re.fullmatch(r"shared/(\w+)\.h", name))]

    def enumerators(self, enum: str) -> list[str]:
        """Empty if it declares no such enum, or if a macro may hide some of them."""
        bodies = [body for text in self.texts if enum in text for name, body in _ENUM.findall(text) if name == enum]
        items = [item.partition("=")[0].strip() for body in bodies for item in body.split(",") if item.strip()]
        is_plain = all(
            item.isidentifier() and not any(f"define {item}" in text for text in self.texts) for item in items
        )
        return items if is_plain else []


class Headers:
    def __init__(self, root: Path, include_dirs: Sequence[Path]) -> None:
        self.root, self.include_dirs = root, include_dirs  # of the project

    @cached_property
    def names(self) -> set[str]:
        return {
            path.relative_to(folder).as_posix()
            for folder in self.include_dirs
            for path in folder.rglob("*")
            if path.name.removesuffix(".j2").endswith(_SUFFIXES) and path.is_file()
        }

    def reached_from(self, header: str, more_folders: Iterable[str]) -> Code:
        """Without the portability layer."""
        own, *shipped = self.include_dirs
        folders, texts, waiting = [own, *(self.root / each for each in more_folders), *shipped], {}, [("", header)]
        for beside, included in waiting:
            names = [posixpath.normpath(posixpath.join(base, included)) for base in (beside, "")]
            places = ((name, folder / name) for name in names for folder in folders)
            name, path = next((each for each in places if os.path.isfile(each[1])), ("", None))  # noqa: PTH113 (a Path raises for a long name)
            if path and path.resolve() not in texts and not name.startswith(_PORTABILITY_LAYER):
                texts[path.resolve()] = text = path.read_text("latin-1")
                waiting += [(posixpath.dirname(name), each) for each in _INCLUDE.findall(text)]
        return Code(texts.values())
