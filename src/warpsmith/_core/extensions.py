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
        added = {name: _added(name, [each for each in projects.values() if name in each.extensions]) for name in names}
    _latest[project.root] = project
    for name, sources in added.items():
        operator = OPERATORS[name]
        # Even with nothing added the sources are a new object, for which the planner makes new kernels.
        *narrower, widest = replace(operator.own_sources), *sources
        operator.adopt(widest, narrower)
        native.uninstall(operator)
        overrides.forget_plans()


def _added(name: str, projects: list["Project"]) -> list[Sources]:
    """Each folder's own sources, whose libraries its wheel may carry, and then those that combine their values."""
    from warpsmith.codegen.extension import extend
    from warpsmith.codegen.render import render_extension

    extensions = [(project, project.extensions[name]) for project in projects]
    if len(extensions) > 1:
        documents = [document for _, each in extensions[1:] for document in each.documents]
        extensions.append((projects[-1], reduce(extend, documents, extensions[0][1])))
    rendered = [(project.root, render_extension(each, project.targets)) for project, each in extensions]
    return [Sources(root, rendering.cached_copy(files), files, is_extension=True) for root, files in rendered]
