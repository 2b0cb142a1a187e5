"""Load a user's folder of specs as a package, and a namespace of torch.ops, of its own."""

import hashlib
import importlib.util
import itertools
import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from warpsmith._core.locks import Lock
from warpsmith._core.runtime import editions
from warpsmith._core.runtime.kernel import has_stale_libraries
from warpsmith._core.runtime.operator import SHIPPED
from warpsmith.generated import targets

_HEADER_SUFFIXES = (".h", ".hpp", ".cuh", ".cu", ".inc", ".inl")

_loaded: dict[str, ModuleType] = {}  # by fingerprint
_include_dirs: dict[Path, list[Path]] = {}  # those that each folder's specs named when it was last rendered
_lock = Lock()


def load_ops(folder: str | os.PathLike[str]) -> ModuleType:
    """Render and register the operators of a folder that holds specs/ and templates/.

    The result has a function for each spec, as `warpsmith.generated.ops` has. Loading an unchanged folder again gives
    the same object, and an edited one new operators. A mistake in a spec raises ValueError with its file and line.
    """
    if not isinstance(folder, (str, os.PathLike)):
        raise TypeError(f"folder is of type {type(folder).__name__}; expected a path")
    root = Path(folder).expanduser().resolve()
    if not (root / "specs").is_dir():
        raise ValueError(f"folder is {root}; expected one that holds specs/, such as `warpsmith new` makes")
    with _lock:
        if ops := _loaded.get(fingerprint := _fingerprint(root)):
            if not has_stale_libraries(ops.__name__.partition(".")[0]):
                return ops
            del _loaded[fingerprint]
        files = _render(root)
        _include_dirs[root] = _folders_of_headers(root)
        if (fingerprint := _fingerprint(root)) not in _loaded:
            editions.OF_FOLDERS[namespace := _free_namespace(root, fingerprint)] = fingerprint
            _loaded[fingerprint] = _import(namespace, root, files)
        return _loaded[fingerprint]


def _render(root: Path) -> dict[str, str]:
    # Imported here, so that shipped operators need neither jinja2 nor pydantic.
    from warpsmith.codegen.errors import SpecError
    from warpsmith.codegen.output import apply_changes, find_changes
    from warpsmith.codegen.render import render_project

    try:
        files = render_project(root)
    except SpecError as error:
        raise ValueError(f"in {root}: {error}") from None
    if "targets.py" in files and files["targets.py"] != Path(targets.__file__).read_text():
        raise ValueError(f"{root} has other GPUs in specs/targets.yaml; expected no such file, as Warpsmith lists them")
    # What runs is the text in memory. The files are for readers and tracebacks, so a read-only folder does no harm.
    with suppress(OSError):
        apply_changes(change for change in find_changes(root / "generated", files) if not change.destroys_work)
    return files


def _folders_of_headers(root: Path) -> list[Path]:
    from warpsmith.codegen.render import include_dirs_of

    return [root / folder for folder in include_dirs_of(root)]


def _fingerprint(root: Path) -> str:
    patterns = "specs/**/[!.]*", "templates/**/[!.]*", "*.py"
    sources = sorted(path for pattern in patterns for path in root.glob(pattern) if path.is_file())
    # A folder that holds a virtual environment is large, and none of that is the operators' own code.
    inner = (each for each in root.glob("[!.]*") if each.name != "generated" and not (each / "pyvenv.cfg").exists())
    sources += sorted(path for folder in inner if folder.is_dir() for path in folder.rglob("*.py") if path.is_file())
    contents = [(path, path.read_bytes()) for path in sources]
    # A library of headers may be large, so its files are not read.
    others = (
        path for folder in _include_dirs.get(root, ()) for path in folder.rglob("*") if path.suffix in _HEADER_SUFFIXES
    )
    changes = sorted(
        (path, path.stat().st_mtime_ns) for path in others if path.is_file() and root / "generated" not in path.parents
    )
    return hashlib.sha256(repr((root, contents, changes)).encode()).hexdigest()


def _free_namespace(root: Path, fingerprint: str) -> str:
    """PyTorch cannot redefine an operator, so a namesake of a loaded folder, or its next edition, gets a suffix."""
    name = f"{SHIPPED}_{re.sub(r'[^A-Za-z0-9]', '_', root.name)}"
    choices = itertools.chain([name], (f"{name}_{fingerprint[:8]}{'_' * count}" for count in itertools.count()))
    return next(each for each in choices if each not in sys.modules and not importlib.util.find_spec(each))


def _import(namespace: str, root: Path, files: Mapping[str, str]) -> ModuleType:
    importlib.invalidate_caches()  # the folder may have gained a module since its last load
    # The folder's own __init__.py is not run: it may well be what calls load_ops.
    _new_module(namespace, root)
    _new_module(f"{namespace}.generated", root / "generated")
    ops = _new_module(f"{namespace}.generated.ops", root / "generated/ops")

    def run(path: str, module: ModuleType) -> None:
        module.__file__, vars(module)["__folder__"] = str(root / "generated" / path), (root, files)
        exec(compile(files[path], module.__file__, "exec"), vars(module))

    _new_module(f"{namespace}.generated.shared", root / "generated/shared")
    for path in files:
        if match := re.fullmatch(r"shared/([A-Za-z]\w*)\.py", path):
            run(path, _new_module(f"{namespace}.generated.shared.{match[1]}"))
    for path in files:
        if match := re.fullmatch(r"ops/([A-Za-z]\w*)\.py", path):
            run(path, _new_module(f"{ops.__name__}.{match[1]}"))
    run("ops/__init__.py", ops)
    return ops


def _new_module(name: str, package_folder: Path | None = None) -> ModuleType:
    spec = ModuleSpec(name, None)
    spec.submodule_search_locations = [str(package_folder)] if package_folder else None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, module)
    return module
