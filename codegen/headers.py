"""What the generator needs to know about kernel headers: which there are, and the enums that they declare."""

import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

_SUFFIXES = (".h", ".hpp", ".cuh", ".cu")
_PORTABILITY_LAYER = ("primitives/", "simulator/", "dialect/")
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.MULTILINE)
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_ENUM = re.compile(r"\benum\s+class\s+(\w+)[^{;]*\{([^}]*)\}")


class Headers:
    def __init__(self, root: Path, include_dirs: Sequence[Path]) -> None:
        self.root, self._include_dirs = root, include_dirs  # of the project
        self.names: set[str] = set()
        self.enumerators: dict[str, set[str]] = {}
        for folder in include_dirs:
            for path in (each for each in folder.rglob("*") if each.suffix in _SUFFIXES and each.is_file()):
                self.names.add(path.relative_to(folder).as_posix())
                for enum, body in _ENUM.findall(_COMMENT.sub("", path.read_text("utf-8", "replace"))):
                    self.enumerators.setdefault(enum, set()).update(re.findall(r"(?:^|,)\s*(\w+)", body))

    def reached_from(self, header: str, more_folders: Iterable[str]) -> list[str]:
        """The text of a header and of those that it includes, without the portability layer."""
        own, *shipped = self._include_dirs
        folders, texts, waiting = [own, *(self.root / each for each in more_folders), *shipped], {}, [("", header)]
        for beside, included in waiting:
            names = [posixpath.normpath(posixpath.join(base, included)) for base in (beside, "")]
            found = ((name, folder / name) for name in names for folder in folders if os.path.isfile(folder / name))  # noqa: PTH113 (a Path raises for a long name)
            name, path = next(found, ("", None))
            if path and name not in texts and not name.startswith(("/", "..", *_PORTABILITY_LAYER)):
                texts[name] = path.read_text("latin-1")
                waiting += [(posixpath.dirname(name), each) for each in _INCLUDE.findall(texts[name])]
        return list(texts.values())
