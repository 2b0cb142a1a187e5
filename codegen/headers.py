"""What the generator needs to know about kernel headers: which there are, and the enums that they declare."""

import re
from collections.abc import Sequence
from pathlib import Path

_SUFFIXES = (".h", ".hpp", ".cuh", ".cu")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_ENUM = re.compile(r"\benum\s+class\s+(\w+)[^{;]*\{([^}]*)\}")


class Headers:
    def __init__(self, root: Path, include_dirs: Sequence[Path]) -> None:
        self.root = root  # of the project
        self.names: set[str] = set()
        self.enumerators: dict[str, set[str]] = {}
        for folder in include_dirs:
            for path in (each for each in folder.rglob("*") if each.suffix in _SUFFIXES and each.is_file()):
                self.names.add(path.relative_to(folder).as_posix())
                for enum, body in _ENUM.findall(_COMMENT.sub("", path.read_text("utf-8", "replace"))):
                    self.enumerators.setdefault(enum, set()).update(re.findall(r"(?:^|,)\s*(\w+)", body))
