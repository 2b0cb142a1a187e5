"""Compare rendered text with a folder, and bring the folder up to date."""

import difflib
import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .render import BANNER_END, BANNER_START


@dataclass(frozen=True)
class Change:
    path: Path
    old: str | None  # None: the file is new
    new: str | None  # None: the file is stale

    @property
    def destroys_work(self) -> bool:
        """It would replace a file that the generator did not write."""
        return bool(self.old and not _has_banner(self.old))

    def diff(self, root: Path) -> str:
        name = self.path.relative_to(root).as_posix()
        old, new = ((text or "").splitlines(keepends=True) for text in (self.old, self.new))
        return "".join(difflib.unified_diff(old, new, f"a/{name}", f"b/{name}", n=1))


def find_changes(folder: Path, files: Mapping[str, str]) -> list[Change]:
    present = {}
    # Another process may be at the same work: its unfinished files are hidden, and stale ones may vanish.
    for path in folder.rglob("[!.]*"):
        if path.is_file() and "__pycache__" not in path.parts:
            with suppress(FileNotFoundError):
                present[path.relative_to(folder).as_posix()] = path.read_bytes().decode(errors="replace")
    # Only what the generator wrote is ever removed.
    stale = [name for name, text in present.items() if name not in files and _has_banner(text)]
    changed = [name for name, text in files.items() if present.get(name) != text]
    return [Change(folder / name, present.get(name), files.get(name)) for name in sorted(stale + changed)]


def apply_changes(changes: Iterable[Change]) -> None:
    for change in changes:
        path = change.path
        if change.new is None:
            path.unlink(missing_ok=True)
            with suppress(OSError):  # unless it holds other files
                path.parent.rmdir()
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        # A process that imports or compiles the file meanwhile sees all of the old text or all of the new.
        partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
        partial.write_bytes(change.new.encode())
        partial.replace(path)


def _has_banner(text: str) -> bool:
    return any(BANNER_START in line and BANNER_END in line for line in text.split("\n", 2)[:2])
