"""Load a user's folder of specs as a package, and a namespace of torch.ops, of its own."""

import hashlib
import importlib.util
import itertools
import os
import re
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from warpsmith._core import extensions, rendering, settings
from warpsmith._core.locks import Lock
from warpsmith._core.runtime import editions, overrides
from warpsmith._core.runtime.kernel import has_stale_libraries
from warpsmith._core.runtime.operator import SHIPPED, Sources

if TYPE_CHECKING:
    from warpsmith.codegen.project import Project

_HEADER_SUFFIXES = (".h", ".hpp", ".cuh", ".cu", ".inc", ".inl")

_loaded: dict[str, tuple[ModuleType, "Project"]] = {}  # by fingerprint
_include_dirs: dict[Path, list[Path]] = {}  # those that each folder's specs named when it was last rendered
_lock = Lock()


def load_ops(folder: str | os.PathLike[str]) -> ModuleType:
    """Render and register the operators of a folder that holds specs/ and templates/.

    The result has a function for each spec, as `warpsmith.generated.ops` has. Loading an unchanged folder again gives
    the same object, and an edited one new operators. A mistake in a spec raises ValueError with its file and line.
    Nothing in the folder is written: what runs is what the specs say, whatever its generated/ holds.
    """
    root = checked_root(folder)
    with _lock:
        if (bundle := root / settings.BUNDLE).is_dir() and bundle not in settings.bundles:
            settings.bundles.append(bundle)
            overrides.forget_plans()  # it may have winners
        known = _loaded.get(fingerprint := _fingerprint(root))
        if known and has_stale_libraries(known[0].__name__.partition(".")[0]):
            del _loaded[fingerprint]
        if fingerprint not in _loaded:
            project, sources = rendering.render_folder(root)
            _include_dirs[root] = [root / each for op in project.operators.values() for each in op.kernel.include_dirs]
            if (fingerprint := _fingerprint(root)) not in _loaded:
                editions.OF_FOLDERS[namespace := _free_namespace(root, fingerprint)] = fingerprint
                _loaded[fingerprint] = _import(namespace, sources), project
        ops, project = _loaded[fingerprint]
        extensions.apply(project)
        return ops


def checked_root(folder: str | os.PathLike[str]) -> Path:
    if not isinstance(folder, (str, os.PathLike)):
        raise TypeError(f"folder is of type {type(folder).__name__}; expected a path")
    root = Path(folder).expanduser().resolve()
    if not (root / "specs").is_dir():
        raise ValueError(f"folder is {root}; expected one that holds specs/, such as `warpsmith new` makes")
    return root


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


def _import(namespace: str, sources: Sources) -> ModuleType:
    root, generated, files = sources.root, sources.generated, sources.rendered or {}
    importlib.invalidate_caches()  # the folder may have gained a module since its last load
    # The folder's own __init__.py is not run: it may well be what calls load_ops.
    _new_module(namespace, root)
    _new_module(f"{namespace}.generated", generated)
    ops = _new_module(f"{namespace}.generated.ops", generated / "ops")

    def run(path: str, module: ModuleType) -> None:
        module.__file__, vars(module)["__sources__"] = str(generated / path), sources
        exec(compile(files[path], module.__file__, "exec"), vars(module))

    _new_module(f"{namespace}.generated.shared", generated / "shared")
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
