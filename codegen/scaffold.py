"""The folder that `warpsmith new` starts a user with."""

import shutil
from pathlib import Path

from .errors import Location, SpecError
from .output import apply_changes, find_changes
from .project import Project, read_project
from .render import make_environment, render_editor_flags, render_project
from .spelling import parse_operator_name

_FILES = {
    "{}/spec.yaml.j2": "specs/{}.yaml",
    "{}/kernel.h.j2": "templates/{}.h",
    "{}/reference.py.j2": "reference.py",
    "test.py.j2": "test_{}.py",
    "gitignore.j2": ".gitignore",
}


def write_editor_flags(project: Project) -> None:
    """The file names this machine's paths, so it stays out of generated/. One of the user's own is left alone."""
    path, flags = project.root / "compile_flags.txt", render_editor_flags(project).encode()
    if not path.exists() or (flags != (old := path.read_bytes()) and b"-DWS_SIMULATOR=1\n" in old):
        path.write_bytes(flags)


def write_scaffold(folder: Path, gemm: bool = False) -> list[Path]:
    """Make the folder, for an operator of its name. Returns the files that are the user's to edit."""
    try:
        name = parse_operator_name(folder.name, Location(str(folder), 1))
    except SpecError as error:
        raise ValueError(f"NAME cannot name an operator: {error.problem}; {error.hint}") from None
    if folder.exists() or folder.is_symlink():
        raise ValueError(f"NAME is {folder}, which exists; expected a new folder")
    environment, kind = make_environment("scaffold"), "gemm" if gemm else "elementwise"
    files = {
        path.format(name): environment.get_template(each.format(kind)).render(name=name, gemm=gemm)
        for each, path in _FILES.items()
    }
    folder.mkdir(parents=True)
    try:
        apply_changes(find_changes(folder, files))
        apply_changes(find_changes(folder / "generated", render_project(project := read_project(folder))))
        write_editor_flags(project)
    except BaseException:
        shutil.rmtree(folder)  # or the half that was written would block a second try
        raise
    return [folder / path for path in files]
