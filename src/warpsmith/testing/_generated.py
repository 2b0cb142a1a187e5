"""The golden-file check."""

import os

from warpsmith._core.folders import checked_root
from warpsmith._core.rendering import spec_errors_of


def check_generated(folder: str | os.PathLike[str]) -> None:
    """Raise AssertionError, with a short diff, unless the folder's generated/ is what its specs render to."""
    __tracebackhide__ = True
    # Imported here, so that shipped operators need neither jinja2 nor pydantic.
    from warpsmith.codegen.cli import pending_changes
    from warpsmith.codegen.project import read_project
    from warpsmith.codegen.report import staleness

    with spec_errors_of(root := checked_root(folder)):
        changes = pending_changes(project := read_project(root))
    if changes:
        raise AssertionError(staleness(project, changes))
