"""Compare rendered text with a folder, and bring the folder up to date."""

import difflib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .render import BANNER_END, BANNER_START


@dataclass(frozen=True)
class Change:
    name: str
    old: str | None  # None: the file is new
    new: str | None  # None: the file is stale

    def diff(self) -> str:
        old, new = ((text or "").splitlines(keepends=True) for text in (self.old, self.new))
        return "".join(difflib.unified_diff(old, new, f"a/generated/{self.name}", f"b/generated/{self.name}"))


def find_changes(folder: Path, files: Mapping[str, str]) -> list[Change]:
    present = {
        path.relative_to(folder).as_posix(): path.read_bytes().decode(errors="replace")
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    # Only what the generator wrote is ever removed.
    stale = [name for name, text in present.items() if name not in files and _has_banner(text)]
    changed = [name for name, text in files.items() if present.get(name) != text]
    return [Change(name, present.get(name), files.get(name)) for name in sorted(stale + changed)]


def apply_changes(folder: Path, changes: list[Change]) -> None:
    for change in changes:
        path = folder / change.name
        if change.new is None:
            path.unlink()
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        # A process that imports or compiles the file meanwhile sees all of the old text or all of the new.
        partial = path.with_name(f".{path.name}.{os.getpid()}")
        partial.write_bytes(change.new.encode())
        partial.replace(path)


def _has_banner(text: str) -> bool:
    return any(BANNER_START in line and BANNER_END in line for line in text.split("\n", 2)[:2])
