"""The command line of build.py, and the work behind `warpsmith generate`."""

import argparse
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from .errors import SpecError
from .output import apply_changes, find_changes
from .render import PACKAGE_ROOT, render_manual, render_project
from .scaffold import write_editor_flags


def generate(root: Path | None, *, check: bool) -> int:
    """Update or check a project's generated/, and return the exit status: 1 if it is stale, 2 for an error."""
    root = root or PACKAGE_ROOT
    ours = root.resolve() == PACKAGE_ROOT
    try:
        files = render_project(root)
        changes = find_changes(root / "generated", files)
        if ours and (root / "docs").is_dir():  # an installed package has none
            changes += find_changes(root / "docs", render_manual(root))
        if not check:
            for change in changes:
                if change.destroys_work and not ours:
                    raise FileExistsError(f"{change.path} was not generated, and would be overwritten: move it")
            apply_changes(changes)
            if not ours:
                write_editor_flags(root)
    except (SpecError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    if check and changes:
        print("".join(change.diff(root) for change in changes), end="")
        command = "python build.py" if ours else f"warpsmith generate {shlex.quote(str(root))}"
        print(f"the generated output is stale in {len(changes)} of its files: run {command}", file=sys.stderr)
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
