"""The cache of built libraries: <cache>/<library>-<architecture>-<key>/<compiler version>/library.so."""

import os
import re
import shutil
import stat
import sys
import tempfile
from pathlib import Path

from warpsmith import _settings
from warpsmith._errors import BuildError
from warpsmith._jit.recipe import Recipe, Snapshot
from warpsmith._jit.toolchains import Compiler, host_compiler

_LIBRARY = "library.so"
_LOCK = "lock"
_BUILD_PREFIX = ".build-"
_ENTRY = re.compile(r".+-[0-9a-f]{24}")


def find_or_build(recipe: Recipe, *, prebuilding: bool = False) -> Path:
    """The library's path. Prebuilding is quiet, and is allowed under WARPSMITH_NO_JIT."""
    snapshot, root = Snapshot(recipe), trusted_root()
    entry = root / f"{recipe.name}-{recipe.target.arch}-{snapshot.key}"
    compiler = recipe.toolchain.find()
    if compiler and os.path.isfile(library := entry / compiler.version / _LIBRARY):  # noqa: PTH113 (never raises)
        return library

    if not prebuilding and _settings.jit_forbidden():
        obstacle = "WARPSMITH_NO_JIT forbids building it"
    elif compiler is None or host_compiler() is None:
        obstacle = f"there is no compiler to build it. {recipe.toolchain.install_hint}"
    else:
        try:
            return _build(snapshot, compiler, entry, announce=not prebuilding)
        except OSError as error:
            obstacle = f"the cache cannot be written ({error}). Set WARPSMITH_CACHE_DIR to a folder that can"
    # What another compiler built from the same sources serves as well.
    if prebuilt := sorted(entry.glob(f"[!.]*/{_LIBRARY}")):
        return prebuilt[-1]
    raise BuildError(
        f"{recipe} is not in {root}, and {obstacle}. "
        f"To build ahead: warpsmith prebuild {recipe.name.partition('-')[0]} --target {recipe.target.arch}"
    )


def libraries() -> list[Path]:
    return sorted(path for entry in _entries() for path in entry.glob(f"[!.]*/{_LIBRARY}"))


def clear() -> None:
    """Remove every library, after any build of it. Lock files stay, as another process may be waiting on one."""
    from filelock import FileLock

    for entry in _entries():
        with FileLock(entry / _LOCK):
            for folder in entry.iterdir():
                if folder.is_dir():
                    shutil.rmtree(folder)


def _entries() -> list[Path]:
    return [path for path in _settings.cache_dir().glob("*") if _ENTRY.fullmatch(path.name) and path.is_dir()]


def trusted_root() -> Path:
    """Libraries are code, so none is loaded from a folder that a stranger can write to."""
    root = _settings.cache_dir()
    try:
        status = root.stat()
    except OSError:
        return root
    foreign = status.st_uid not in (os.getuid(), 0) and status.st_mode & stat.S_IWUSR
    if foreign or status.st_mode & stat.S_IWOTH:
        raise BuildError(
            f"other users can write to the cache {root}. "
            "Make it read-only, or set WARPSMITH_CACHE_DIR to a folder of your own"
        )
    return root


def _build(snapshot: Snapshot, compiler: Compiler, entry: Path, *, announce: bool) -> Path:
    # Imported here to keep them off the warm path.
    from filelock import FileLock

    from warpsmith._jit.compile import compile_library

    entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    entry.mkdir(mode=0o755, exist_ok=True)
    library = entry / compiler.version / _LIBRARY
    # The kernel releases this lock when its holder dies, and never before.
    with FileLock(entry / _LOCK):
        if library.is_file():
            return library
        for abandoned in entry.glob(f"{_BUILD_PREFIX}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        if announce:
            print(f"warpsmith: building {snapshot.recipe} with {compiler.version}, once", file=sys.stderr, flush=True)
        with tempfile.TemporaryDirectory(prefix=_BUILD_PREFIX, dir=entry, ignore_cleanup_errors=True) as folder:
            built = compile_library(snapshot, compiler, Path(folder))
            built.chmod(0o755)
            with built.open("rb") as file:
                os.fsync(file.fileno())  # or a power cut could leave a finished name on half a file
            library.parent.mkdir(mode=0o755, exist_ok=True)
            built.replace(library)
    return library
