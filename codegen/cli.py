"""The command line of build.py, and the work behind `warpsmith generate`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from .errors import SpecError
from .output import apply_changes, find_changes
from .render import PACKAGE_ROOT, render_project


def generate(root: Path | None, *, check: bool) -> int:
    """Update or check a project's generated/, and return the exit status: 1 if it is stale, 2 for an error."""
    root = root or PACKAGE_ROOT
    folder = root / "generated"
    try:
        files = render_project(root)
        changes = find_changes(folder, files)
        if not check:
            apply_changes(folder, changes)
    except (SpecError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    if check and changes:
        print("".join(change.diff() for change in changes), end="")
        print(f"generated/ is stale in {len(changes)} of its files: run python build.py", file=sys.stderr)
        return 1
    removed = sum(change.new is None for change in changes)
    print(f"generated/ is up to date: {len(files)} files, {len(changes) - removed} written, {removed} removed")
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Regenerate generated/ from specs/ and templates/.")
    parser.add_argument("folder", nargs="?", type=Path, help="a folder with specs/; by default Warpsmith's own")
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 with a diff if it is stale")
    options = parser.parse_args(arguments)
    return generate(options.folder, check=options.check)
