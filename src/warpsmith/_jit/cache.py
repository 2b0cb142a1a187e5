"""The cache of built libraries: <cache>/<library>-<architecture>-<key>/<compiler and C library>/library.so."""

import os
import platform
import re
import shutil
import stat
import struct
import sys
import tempfile
from contextlib import suppress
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
    if compiler and _is_usable(library := _path_in(entry, compiler)):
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
    # What another compiler built from the same sources serves as well. The oldest asks least of the driver.
    for library in sorted(entry.glob(f"[!.]*/{_LIBRARY}"), key=_version_numbers):
        if _is_usable(library):
            return library
    raise BuildError(
        f"{recipe} is not in {root}, and {obstacle}. "
        f"To build ahead: warpsmith prebuild {recipe.prebuild_argument} --target {recipe.target.arch}"
    )


def libraries() -> list[Path]:
    return sorted(path for entry in _entries() for path in entry.glob(f"[!.]*/{_LIBRARY}"))


def clear() -> None:
    """Remove all tuning, and every library after any build of it. Lock files stay, as a process may be waiting."""
    from filelock import FileLock

    for timings in _settings.tuning_dir().glob("*/*.json"):
        timings.unlink(missing_ok=True)
    for entry in _entries():
        with FileLock(entry / _LOCK):
            for folder in entry.iterdir():
                if folder.is_dir():
                    shutil.rmtree(folder)


def _entries() -> list[Path]:
    return [path for path in _settings.cache_dir().glob("*") if _ENTRY.fullmatch(path.name) and path.is_dir()]


def _path_in(entry: Path, compiler: Compiler) -> Path:
    """One home folder may serve several systems, and a library needs the C library that it was linked against."""
    return entry / f"{compiler.version}-{''.join(platform.libc_ver())}" / _LIBRARY


def _version_numbers(library: Path) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", library.parent.name)]


def _is_usable(library: Path) -> bool:
    """Loading a file that a failed copy cut short would kill the process. ELF's section table comes last."""
    try:
        with library.open("rb") as file:
            magic, table_start, entry_size, entry_count = struct.unpack("=4s36xQ10xHH2x", file.read(64))
    except (OSError, struct.error):
        return False
    for path in (library, *library.parents[:2]):
        _check_private(path)
    return bool(magic == b"\x7fELF" and library.stat().st_size >= table_start + entry_size * entry_count)


def trusted_root() -> Path:
    root = _settings.cache_dir()
    with suppress(OSError):
        _check_private(root)
    return root


def _check_private(path: Path) -> None:
    """Libraries are code, so none is loaded from a place that a stranger can write to."""
    status = path.stat()
    strangers = stat.S_IWOTH
    strangers |= stat.S_IWUSR if status.st_uid not in (os.getuid(), 0) else 0
    strangers |= stat.S_IWGRP if status.st_gid != os.getgid() else 0
    if status.st_mode & strangers:
        raise BuildError(
            f"other users can write to {path}, in the cache. "
            "Make it read-only, or set WARPSMITH_CACHE_DIR to a folder of your own"
        )


def _build(snapshot: Snapshot, compiler: Compiler, entry: Path, *, announce: bool) -> Path:
    # Imported here to keep them off the warm path.
    from filelock import FileLock

    from warpsmith._jit.compile import compile_library

    if re.search(r"[$:|]", str(entry)):
        raise OSError("ninja cannot build in a path with $, : or |")
    entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    entry.mkdir(mode=0o755, exist_ok=True)
    library = _path_in(entry, compiler)
    # The kernel releases this lock when its holder dies, and never before.
    with FileLock(entry / _LOCK):
        if _is_usable(library):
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
