"""The cache of built libraries: <cache>/<library>-<architecture>-<key>/<compiler>@<C library>/<checksum>.so.

Beside each, <checksum>.json has the rest of what its compiler read.
"""

import fcntl
import hashlib
import os
import platform
import re
import shutil
import stat
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from warpsmith._core import settings
from warpsmith._core.errors import BuildError
from warpsmith._core.jit.inputs import Inputs
from warpsmith._core.jit.recipe import Snapshot
from warpsmith._core.jit.toolchains import version_in

_ENTRY = re.compile(r".+-[0-9a-f]{24}")


class Entry:
    """The libraries that various compilers have built from one snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.recipe = snapshot, snapshot.recipe
        self.folder = trusted_root() / f"{self.recipe.name}-{self.recipe.target.arch}-{snapshot.key}"

    def find(self, *, is_deployed: bool = False) -> Path | None:
        """The latest that this machine can run. One home folder may serve systems with several drivers and libcs.

        Where nothing can be built, one from a newer C library or from other system headers is worth a try.
        """
        if path := next((each for each in self._fitting(self.folder, is_deployed) if _serves(each, is_deployed)), None):
            return path
        # Whoever can write to a bundle can write to its folder's Python as well, so its permissions do not matter.
        bundled = (path for root in settings.bundles for path in self._fitting(root / self.folder.name, is_deployed))
        return next((path for path in bundled if _serves(path, is_deployed=True, must_be_private=False)), None)

    def _fitting(self, folder: Path, is_deployed: bool) -> list[Path]:
        found = []
        for path in folder.glob("*@*/*.so"):
            compiler, _, libc = path.parent.name.rpartition("@")
            if not self.recipe.toolchain.conflict(compiler) and (
                is_deployed or version_in(libc) <= version_in(_libc())
            ):
                with suppress(OSError):
                    found.append((path.stat().st_mtime_ns, path))
        return [path for _, path in sorted(found, reverse=True)]

    def built_by(self, compiler: str) -> Path | None:
        return next(filter(_serves, self._folder_of(compiler).glob("*.so")), None)

    def lock(self) -> AbstractContextManager[object]:
        """It only saves work. Hosts whose locks do not reach each other both build, and neither disturbs the other."""
        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.mkdir(mode=0o755, exist_ok=True)
        return _lock_of(self.folder)

    def store(self, compiler: str, content: bytes, inputs: Inputs) -> Path:
        library = self._folder_of(compiler) / f"{_checksum(content)}.so"
        library.parent.mkdir(mode=0o755, exist_ok=True)
        _write_whole(library.with_suffix(".json"), inputs.as_json(), 0o644)
        if not _is_intact(library):  # or else it is another host's, and may be in use
            _write_whole(library, content, 0o755)
        return library

    def _folder_of(self, compiler: str) -> Path:
        return self.folder / f"{compiler}@{_libc()}"


def libraries() -> list[Path]:
    return sorted(path for entry in _entries() for path in entry.glob("[!.]*/*.so"))


def clear() -> None:
    """Each library goes after any build of it. Lock files stay, as a process may be waiting."""
    for timings in settings.tuning_dir().glob("*/*.json"):
        timings.unlink(missing_ok=True)
    shutil.rmtree(settings.rendered_dir(), ignore_errors=True)
    for entry in _entries():
        with _lock_of(entry):
            for folder in entry.iterdir():
                if folder.is_dir():
                    shutil.rmtree(folder)


def trusted_root() -> Path:
    root = settings.cache_dir()
    with suppress(OSError):
        _check_private(root)
    return root


def _entries() -> list[Path]:
    return [path for path in settings.cache_dir().glob("*") if _ENTRY.fullmatch(path.name) and path.is_dir()]


@contextmanager
def _lock_of(entry: Path) -> Iterator[None]:
    """The operating system releases it when its holder dies, and never before. Some network file systems have none."""
    with (entry / "lock").open("ab") as file:
        with suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _write_whole(path: Path, content: bytes, mode: int) -> None:
    partial = path.with_name(f".{uuid.uuid4().hex}")
    try:
        partial.write_bytes(content)
        partial.chmod(mode)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _serves(library: Path, is_deployed: bool = False, must_be_private: bool = True) -> bool:
    inputs = Inputs.beside(library)
    return inputs is not None and inputs.still_hold(is_deployed=is_deployed) and _is_intact(library, must_be_private)


def _libc() -> str:
    return "".join(platform.libc_ver())


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _is_intact(library: Path, must_be_private: bool = True) -> bool:
    """Loading a damaged file would kill the process."""
    try:
        for path in (library, *library.parents[:2]) if must_be_private else ():
            _check_private(path)
        return _checksum(library.read_bytes()) == library.stem
    except OSError:
        return False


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
