"""Render a user's folder for this process. The generator is imported late, as shipped operators do not need it."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from warpsmith._core import settings
from warpsmith._core.runtime.operator import Sources
from warpsmith.codegen.errors import SpecError
from warpsmith.generated import targets

if TYPE_CHECKING:
    from warpsmith.codegen.project import Project


@contextmanager
def spec_errors_of(root: Path) -> Iterator[None]:
    try:
        yield
    except SpecError as error:
        raise ValueError(f"in {root}: {error}") from None


def render_folder(root: Path) -> tuple["Project", Sources]:
    from warpsmith.codegen.output import find_changes
    from warpsmith.codegen.project import read_project
    from warpsmith.codegen.render import render_project

    with spec_errors_of(root):
        files = render_project(project := read_project(root))
    if "targets.py" in files and files["targets.py"] != Path(targets.__file__).read_text():
        raise ValueError(f"{root} has other GPUs in specs/targets.yaml; expected no such file, as Warpsmith lists them")
    with suppress(OSError):
        if not find_changes(root / "generated", files):
            return project, Sources(root, root / "generated", files)
    return project, Sources(root, cached_copy(files), files)


def cached_copy(files: Mapping[str, str]) -> Path:
    """For tracebacks and compilers' messages to point at. What runs is the text in memory, so it may fail."""
    from warpsmith.codegen.output import apply_changes, find_changes

    folder = settings.rendered_dir() / hashlib.sha256(repr(files).encode()).hexdigest()[:16]
    with suppress(OSError):
        settings.cache_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
        apply_changes(find_changes(folder, files))
    return folder
