"""Render a project's specs into the text of every generated file, touching none of them."""

import json
from functools import cache
from pathlib import Path

import jinja2

from .extension import Extension
from .header_templates import render_headers
from .model import Argument, Operator, Shared, Target
from .packing import slots_of, variant_facts, words_of
from .primitives import read_primitives
from .project import PACKAGE_ROOT, TARGETS_FILE, Project, read_project
from .schema import ExtensionFile, Section, SharedFile, SpecFile, TargetsFile
from .storage import dump_model
from .syntax import FILTERS, comment, py_call
from .variants import Entry, expand

BANNER_START, BANNER_END = "Generated from ", " by build.py. Do not edit."

_SUFFIXES = {"cuda": "cu", "hip": "hip"}


def render_manual(project: Project) -> dict[str, str]:
    """The reference pages of docs/. A private operator is only named."""
    root, operators = project.root, project.operators
    private = [name for name, op in operators.items() if op.private]
    public = [op for name, op in operators.items() if name not in private]
    sections = read_primitives(root / "templates/primitives")
    pages: dict[str, dict[str, object]] = {
        "operators.md": {"banner": _banner("specs/"), "public": public, "private": private},
        "primitives.md": {"banner": _banner("templates/primitives/"), "sections": sections},
    }
    return {name: make_environment("render").get_template(f"{name}.j2").render(each) for name, each in pages.items()}


def render_project(project: Path | Project) -> dict[str, str]:
    """Map each path under generated/ to its text."""
    project = project if isinstance(project, Project) else read_project(project)
    operators, extended = project.operators, sorted(project.extensions)
    files = {
        "__init__.py": _render("package.py", "specs/"),
        "ops/__init__.py": _render(
            "ops.py", "specs/", names=sorted(operators), extended=extended, types=_public_types(operators)
        ),
    }
    for shared in {each.name: each for op in operators.values() for each in op.includes if each.is_local}.values():
        files["shared/__init__.py"] = _render("package.py", "specs/shared/")
        for suffix in ("h", "py"):
            text = _render(f"shared.{suffix}", shared.file, shared=shared, groups=_groups_of(shared, operators))
            files[f"shared/{shared.name}.{suffix}"] = text
    for name, op in operators.items():
        files[f"ops/{name}.py"] = _render("signature.py", op.location.file, op=op)
        files |= _render_operator(op, op.location.file, expand(op, project.targets))
        for library, text in render_headers(project.root, op, project.targets).items() if op.kernel.is_template else ():
            banner = _banner(f"templates/{op.kernel.header}")
            files[f"headers/{library}/{op.kernel.header.removesuffix('.j2')}"] = f"// {banner}\n{text}"
    for extension in project.extensions.values():
        files |= render_extension(extension, project.targets)
    if operators:
        files["spec.schema.json"] = _json_schema(SpecFile)
    if extended:
        files["extension.schema.json"] = _json_schema(ExtensionFile)
    if "shared/__init__.py" in files:
        files["shared.schema.json"] = _json_schema(SharedFile)
    if project.has_own_targets:
        files["targets.py"] = _render("targets.py", TARGETS_FILE, targets=project.targets)
        files["targets.schema.json"] = _json_schema(TargetsFile)
    return dict(sorted(files.items()))


def render_extension(extension: Extension, targets: list[Target]) -> dict[str, str]:
    """Its sources have only the added variants. The others stay in the shipped libraries, which may be prebuilt."""
    shipped = expand(extension.shipped, targets)
    tables = {
        backend: [entry for entry in entries if entry not in shipped.get(backend, ())]
        for backend, entries in expand(extension.operator, targets).items()
    }
    added = {backend: entries for backend, entries in tables.items() if entries}
    return _render_operator(extension.operator, extension.documents[0].file, added)


def _render_operator(op: Operator, source: str, tables: dict[str, list[Entry]]) -> dict[str, str]:
    packing = {"slots": slots_of(op), "words": words_of(op), "facts": variant_facts(op)}
    declared = {argument.name: argument for argument in op.arguments}
    files = {
        f"models/{op.name}.json": dump_model(op, _banner(source)),
        f"bindings/{op.name}.cpp": _render("binding.cpp", source, op=op, declared=declared, **packing),
    }
    for backend, entries in tables.items():
        template = "same_as_cuda.hip" if backend == "hip" and entries == tables.get("cuda") else "library.cpp"
        files[f"{backend}/{op.name}.{_SUFFIXES[backend]}"] = _render(template, source, op=op, entries=entries)
    return files


def _render(template: str, source: str, **context: object) -> str:
    return make_environment("render").get_template(f"{template}.j2").render(banner=_banner(source), **context)


def render_editor_flags(project: Project) -> str:
    """compile_flags.txt, with which clangd reads a folder's headers as the simulator does."""
    kernels = [op.kernel for op in project.operators.values()]
    folders = ["templates", "generated", *(each for kernel in kernels for each in kernel.include_dirs)]
    folders += [str(PACKAGE_ROOT / each) for each in ("templates", "generated", "templates/dialect/headers")]
    defines: dict[str, object] = {"WS_SIMULATOR": 1, "WS_WARP_SIZE": 32, "WS_MAX_LAUNCH_THREADS": 2**41}
    defines |= {name: FILTERS["cpp_define"](value) for kernel in kernels for name, value in kernel.defines.items()}
    flags = ["-xc++", "-std=c++17", *(f"-I{each}" for each in dict.fromkeys(folders))]
    flags += [*(f"-D{name}={value}" for name, value in defines.items()), "-include", "primitives/launcher.h"]
    return "".join(f"{flag}\n" for flag in flags)


def _groups_of(shared: Shared, operators: dict[str, Operator]) -> list[Argument]:
    """The groups that are used. A use that mutates none shows which members are always mutated."""
    uses = sorted((group for op in operators.values() for group in op.groups), key=lambda group: not group.mutated)
    by_type = {use.declared.name: use for use in uses if use.declared and use.declared.file == shared.name}
    return [by_type[name] for name in sorted(by_type)]


def _public_types(operators: dict[str, Operator]) -> list[tuple[Shared, str]]:
    """What callers of the operators need to build their arguments."""
    types = {
        (each.declared.file, each.declared.name): (shared, each.declared.name)
        for op in operators.values()
        for shared in op.includes
        for each in (*op.groups, *op.tensors)
        if not op.private and each.declared and each.declared.file == shared.name
    }
    return [types[key] for key in sorted(types)]


@cache
def make_environment(folder: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PACKAGE_ROOT / "templates" / folder),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(FILTERS)
    environment.globals["py_call"] = py_call
    return environment


def _banner(source: str) -> str:
    # In Python's first two lines, a file named "coding=x" would otherwise choose the encoding.
    return f"{BANNER_START}{comment(source).replace('coding=', 'coding =').replace('coding:', 'coding :')}{BANNER_END}"


@cache
def _json_schema(model: type[Section]) -> str:
    head = {"$comment": _banner("codegen/schema.py"), "$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(head | model.model_json_schema(), indent=2, sort_keys=True) + "\n"
