"""Render a project's specs into the text of every generated file, touching none of them."""

import json
from dataclasses import astuple
from functools import cache
from pathlib import Path

import jinja2

from .axes import resolve_targets
from .document import Document, read_document, yaml_files
from .errors import Location, SpecError
from .headers import Headers
from .migrations import is_old
from .model import Argument, Operator, Shared, Target
from .packing import slots_of, variant_facts, words_of
from .primitives import read_primitives
from .resolve import resolve_operator
from .schema import Section, SharedFile, SpecFile, TargetsFile
from .shared import SharedFiles
from .storage import dump_model
from .syntax import FILTERS, comment, py_call
from .variants import count_variants, expand

PACKAGE_ROOT = Path(__file__).resolve().parent.parent
BANNER_START, BANNER_END = "Generated from ", " by build.py. Do not edit."

_TARGETS = "specs/targets.yaml"
_SUFFIXES = {"cuda": "cu", "hip": "hip"}


def _targets_in(root: Path) -> list[Target]:
    return resolve_targets(read_document(root / _TARGETS, _TARGETS))


def _has_own_targets(root: Path) -> bool:
    """A file of schema 1 with no GPUs but the package's is a release's own, which a user's folder once had to hold."""
    if not (root / _TARGETS).exists():
        return False
    if root.resolve() == PACKAGE_ROOT or not is_old(read_document(root / _TARGETS, _TARGETS)):
        return True
    theirs, ours = ({target.name: astuple(target) for target in _targets_in(home)} for home in (root, PACKAGE_ROOT))
    return not (theirs.keys() < ours.keys() or theirs == ours)


def _read_project(root: Path) -> tuple[dict[str, Operator], list[Target]]:
    targets = _targets_in(root if _has_own_targets(root) else PACKAGE_ROOT)
    headers = Headers(root, [root / "templates", PACKAGE_ROOT / "templates"])
    shared = SharedFiles([root, PACKAGE_ROOT])
    operators: dict[str, Operator] = {}
    for document in _read_specs(root):
        operator = resolve_operator(document, targets, headers, shared)
        if (earlier := operators.setdefault(operator.name, operator)) is not operator:
            raise SpecError(operator.location, f"{earlier.location} declares {operator.name} too", "rename one")
    return operators, targets


def render_manual(root: Path) -> dict[str, str]:
    """The reference pages of docs/. A private operator is only named."""
    operators, targets = _read_project(root)
    private = [name for name, op in operators.items() if op.private]
    public = [(op, count_variants(op, targets)) for name, op in operators.items() if name not in private]
    sections = read_primitives(root / "templates/primitives")
    pages: dict[str, dict[str, object]] = {
        "operators.md": {"banner": _banner("specs/"), "public": public, "private": private},
        "primitives.md": {"banner": _banner("templates/primitives/"), "sections": sections},
    }
    return {name: make_environment("render").get_template(f"{name}.j2").render(each) for name, each in pages.items()}


def render_project(root: Path) -> dict[str, str]:
    """Map each path under generated/ to its text."""
    operators, targets = _read_project(root)
    environment = make_environment("render")

    def render(template: str, source: str, **context: object) -> str:
        return environment.get_template(f"{template}.j2").render(banner=_banner(source), **context)

    files = {
        "__init__.py": render("package.py", "specs/"),
        "ops/__init__.py": render("ops.py", "specs/", names=sorted(operators), types=_public_types(operators)),
    }
    for shared in {each.name: each for op in operators.values() for each in op.includes if each.is_local}.values():
        files["shared/__init__.py"] = render("package.py", "specs/shared/")
        for suffix in ("h", "py"):
            text = render(f"shared.{suffix}", shared.file, shared=shared, groups=_groups_of(shared, operators))
            files[f"shared/{shared.name}.{suffix}"] = text
    for name, op in operators.items():
        files[f"ops/{name}.py"] = render("signature.py", op.location.file, op=op)
        files[f"models/{name}.json"] = dump_model(op, _banner(op.location.file))
        packing = {"slots": slots_of(op), "words": words_of(op), "facts": variant_facts(op)}
        files[f"bindings/{name}.cpp"] = render("binding.cpp", op.location.file, op=op, **packing)
        tables = expand(op, targets)
        for backend, entries in tables.items():
            template = "same_as_cuda.hip" if backend == "hip" and entries == tables.get("cuda") else "library.cpp"
            files[f"{backend}/{name}.{_SUFFIXES[backend]}"] = render(template, op.location.file, op=op, entries=entries)
    files["spec.schema.json"] = _json_schema(SpecFile)
    if "shared/__init__.py" in files:
        files["shared.schema.json"] = _json_schema(SharedFile)
    if _has_own_targets(root):
        files["targets.py"] = render("targets.py", _TARGETS, targets=targets)
        files["targets.schema.json"] = _json_schema(TargetsFile)
    return dict(sorted(files.items()))


def include_dirs_of(root: Path) -> list[str]:
    return [folder for op in _read_project(root)[0].values() for folder in op.kernel.include_dirs]


def render_editor_flags(root: Path) -> str:
    """compile_flags.txt, with which clangd reads a folder's headers as the simulator does."""
    kernels = [op.kernel for op in _read_project(root)[0].values()]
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


def _read_specs(root: Path) -> list[Document]:
    names = [f"specs/{path.name}" for path in yaml_files(root / "specs")]
    documents = [read_document(root / name, name) for name in names if name != _TARGETS]
    if not documents:
        raise SpecError(Location(str(root / "specs"), 1), "there is no spec here", "add a .yaml file for an operator")
    return documents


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
