"""Run torch.utils.cpp_extension.load on a snapshot. It changes the environment, so it is for the worker."""

import errno
import os
import shlex
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import ninja

from warpsmith._core.errors import BuildError
from warpsmith._core.jit import diagnostics
from warpsmith._core.jit.compilers import Compiler, Unavailable
from warpsmith._core.jit.inputs import Inputs, headers_in, settings
from warpsmith._core.jit.recipe import Snapshot
from warpsmith._core.jit.toolchains import DEPFILE
from warpsmith._core.torch_private.extensions import cpp_extension_for

# `load` ends its link command with PyTorch's libraries, which ours must not need. The shell skips what follows a #.
_LIBRARY = "library.so"
_END_OF_LINK = ["-o", _LIBRARY, "#"]

# `load` quotes few paths, so all that it gets are relative to its folder. On ROCm it hipifies and renames every file
# in there, so our files lie beside that folder, and it compiles a stub that includes them.
_TOOLKIT, _HOST = "../toolkit", "../host"

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Built(NamedTuple):
    content: bytes
    inputs: Inputs
    report: str  # what the compiler printed


def compile_library(snapshot: Snapshot, compiler: Compiler, host: Compiler) -> Built:
    try:
        return _compile(snapshot, compiler, host)
    except (OSError, BuildError) as error:
        # Without a folder that takes a file, tempfile raises FileNotFoundError.
        if not any(sign in str(error) for sign in (*map(os.strerror, _NO_ROOM), "No usable temporary directory")):
            raise
        raise Unavailable(
            f"the folder for temporary files, {os.environ.get('TMPDIR') or '/tmp'}, is full or cannot be written. "
            "Free some space there, or set TMPDIR to another folder"
        ) from None


def _compile(snapshot: Snapshot, compiler: Compiler, host: Compiler) -> Built:
    recipe, toolchain = snapshot.recipe, snapshot.recipe.toolchain
    escaped = _escaped([*compiler.flags_for(recipe), *toolchain.depfile_flags])
    started_ns, given = time.time_ns(), settings()
    # Outside the cache, so that a build which is killed, or which runs on another host, leaves nothing there.
    with tempfile.TemporaryDirectory(prefix="warpsmith-") as folder:
        (build := Path(folder, "build")).mkdir()
        os.chdir(build)
        stub, library = _lay_out(snapshot, compiler, host), Path(_LIBRARY)
        os.environ.update(_environment(snapshot, compiler, host))
        for name in ("CC", "CUDNN_HOME", "CUDNN_PATH"):  # `load` would pass them on unquoted; compiler.flags has CC
            os.environ.pop(name, None)
        with _captured_output() as output:
            try:
                cpp_extension_for(toolchain.name).load(
                    library.stem,
                    [str(stub)],
                    extra_cflags=escaped if stub.suffix == ".cpp" else [],
                    extra_cuda_cflags=escaped,
                    extra_ldflags=[*_escaped([*host.flags, "-L.", *toolchain.link_flags]), *_END_OF_LINK],
                    build_directory=str(build),
                    is_python_module=False,
                    verbose=True,  # or it would drop the output of a build that succeeds
                )
            except RuntimeError as error:
                raise diagnostics.build_error(output() or str(error), snapshot) from None
            report = diagnostics.own_words(output(), snapshot)
        headers = headers_in(os.fsdecode(Path(DEPFILE).read_bytes()), Path(folder).resolve(), compiler.home, started_ns)
        return Built(library.read_bytes(), Inputs(given, headers), report)


@contextmanager
def _captured_output() -> Iterator[Callable[[], str]]:
    """Of this process and its children. It is kept in memory, since it may have to say that the disk is full."""
    with os.fdopen(os.memfd_create("output"), errors="replace") as file, os.fdopen(os.dup(1)) as earlier:
        os.dup2(file.fileno(), 1)
        try:
            yield lambda: (file.seek(0), file.read())[1]
        finally:
            os.dup2(earlier.fileno(), 1)


def _escaped(flags: list[str]) -> list[str]:
    """For the shell, and then for ninja."""
    return [shlex.quote(flag).replace("$", "$$") for flag in flags]


def _lay_out(snapshot: Snapshot, compiler: Compiler, host: Compiler) -> Path:
    stub = snapshot.write_into(Path())
    for name, target in {
        **compiler.libraries,
        _TOOLKIT: compiler.home or Path.cwd(),
        _HOST: host.program.parent,
    }.items():
        Path(name).symlink_to(target)
    return stub


def _environment(snapshot: Snapshot, compiler: Compiler, host: Compiler) -> dict[str, str]:
    """The variables by which `load` takes these compilers."""
    return {
        # A virtual environment that is not activated has its ninja off the PATH.
        "PATH": os.pathsep.join(filter(None, [os.environ.get("PATH"), ninja.BIN_DIR])),
        "CXX": f"{_HOST}/{host.program.name}",
        "CUDA_HOME": _TOOLKIT,
        "ROCM_HOME": _TOOLKIT,
        "PYTORCH_NVCC": os.environ.get("PYTORCH_NVCC") or _escaped([str(compiler.program)])[0],
        "PYTORCH_ROCM_ARCH": snapshot.recipe.target.arch,  # or `load` adds that of every AMD GPU that it can see
        "TORCH_DONT_CHECK_COMPILER_ABI": "1",
        "TORCH_EXTENSION_SKIP_NVCC_GEN_DEPENDENCIES": "1",  # nvcc takes only one request for them, and has ours
        "TORCH_NO_COMPILER_WRAPPER": "1",
    }
