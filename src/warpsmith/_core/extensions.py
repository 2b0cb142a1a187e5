"""Give shipped operators the variants that the loaded folders add to them."""

from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING

from warpsmith._core import rendering
from warpsmith._core.runtime import native, overrides
from warpsmith._core.runtime.operator import OPERATORS, Sources

if TYPE_CHECKING:
    from warpsmith.codegen.project import Project

_latest: dict[Path, "Project"] = {}  # of each loaded folder


def apply(project: "Project") -> None:
    """A folder's extensions replace those that it had before, and join those of other folders."""
    if (earlier := _latest.get(project.root)) is project:
        return
    projects = _latest | {project.root: project}
    with rendering.spec_errors_of(project.root):
        names = {*project.extensions, *(earlier.extensions if earlier else ())}
        merged = {
            name: _merged(name, [each for each in projects.values() if name in each.extensions]) for name in names
        }
    _latest[project.root] = project
    for name, sources in merged.items():
        OPERATORS[name].adopt(sources)
        native.uninstall(OPERATORS[name])
        overrides.forget_plans()


def _merged(name: str, projects: list["Project"]) -> Sources:
    from warpsmith.codegen.extension import extend
    from warpsmith.codegen.render import render_extension

    if not projects:
        return replace(OPERATORS[name].own_sources)  # a new object, for which the planner makes new kernels
    first, *others = (project.extensions[name] for project in projects)
    extension = reduce(extend, (document for each in others for document in each.documents), first)
    files = render_extension(extension, projects[0].targets)
    return Sources(projects[-1].root, rendering.cached_copy(files), files, is_extension=True)
