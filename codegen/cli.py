"""The command line of build.py, and the work behind `warpsmith generate`."""

import argparse
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from .errors import SpecError
from .output import Change, apply_changes, find_changes
from .project import PACKAGE_ROOT, Project, read_project
from .render import render_manual, render_project
from .report import staleness, variant_changes
from .scaffold import write_editor_flags


def pending_changes(project: Project) -> list[Change]:
    changes = find_changes(project.root / "generated", render_project(project))
    if project.root.resolve() == PACKAGE_ROOT and (project.root / "docs").is_dir():  # an installed package has none
        changes += find_changes(project.root / "docs", render_manual(project))
    return changes


def generate(root: Path | None, *, check: bool, compile: bool = False) -> int:
    """Update or check a project's generated/, and return the exit status: 1 if it is stale, 2 for an error."""
    root = root or PACKAGE_ROOT
    ours = root.resolve() == PACKAGE_ROOT
    try:
        changes = pending_changes(project := read_project(root))
        if not check:
            for change in changes:
                if change.destroys_work and not ours:
                    raise FileExistsError(f"{change.path} was not generated, and would be overwritten: move it")
            apply_changes(changes)
            if not ours:
                write_editor_flags(project)
    except (SpecError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    if check and changes:
        print(staleness(project, changes), file=sys.stderr)
        return 1
    removed = sum(change.new is None for change in changes)
    summary = f"generated/ is up to date: {len(changes) - removed} written, {removed} removed"
    print(*variant_changes(project, changes), summary, sep="\n", flush=True)
    return _compile(root, changes) if compile else 0


def _compile(root: Path, changes: Sequence[Change]) -> int:
    """In a new process, since this one either lacks the runtime or has imported the operators as they were."""
    package = PACKAGE_ROOT / "src" if (PACKAGE_ROOT / "src/warpsmith").is_dir() else PACKAGE_ROOT.parent
    path = os.pathsep.join(filter(None, [str(package), os.environ.get("PYTHONPATH")]))
    written = [change.path.resolve() for change in changes]
    command = [sys.executable, "-m", "warpsmith._cli.compile", str(root.resolve()), *map(str, written)]
    return subprocess.call(command, env=os.environ | {"PYTHONPATH": path})


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Regenerate generated/ from specs/ and templates/.")
    parser.add_argument("folder", nargs="?", type=Path, help="a folder with specs/; by default Warpsmith's own")
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 with a diff if it is stale")
    parser.add_argument("--compile", action="store_true", help="also compile what changed; exit 2 if that fails")
    options = parser.parse_args(arguments)
    return generate(options.folder, check=options.check, compile=options.compile)
