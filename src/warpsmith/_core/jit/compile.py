"""Run torch.utils.cpp_extension.load on a snapshot. It changes the environment, so it is for the worker."""

import errno
import os
import re
import shlex
import tempfile
import time
from pathlib import Path

import ninja

from warpsmith._core.errors import BuildError
from warpsmith._core.jit import dialect
from warpsmith._core.jit.compilers import Compiler, Unavailable
from warpsmith._core.jit.inputs import Inputs, headers_in, settings
from warpsmith._core.jit.recipe import SOURCES, Snapshot
from warpsmith._core.jit.toolchains import DEPFILE
from warpsmith._core.torch_private.extensions import cpp_extension_for

# `load` ends its link command with PyTorch's libraries, which ours must not need. The shell skips what follows a #.
_LIBRARY = "library.so"
_END_OF_LINK = ["-o", _LIBRARY, "#"]

# `load` quotes few paths, so all that it gets are relative to its folder. On ROCm it hipifies and renames every file
# in there, so our files lie beside that folder, and it compiles a stub that includes them.
_TOOLKIT, _HOST = "../toolkit", "../host"

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_UNKNOWN_NAME = r"not declared|no arguments to|undeclared|No such file|file not found"
_NOISE = re.compile(r"Error building extension|\[\d+/\d+\]|FAILED:|ninja:|.* -(isystem|shared) |.*/build/library\.")


def compile_library(snapshot: Snapshot, compiler: Compiler, host: Compiler) -> tuple[bytes, Inputs]:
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


def _compile(snapshot: Snapshot, compiler: Compiler, host: Compiler) -> tuple[bytes, Inputs]:
    recipe, toolchain = snapshot.recipe, snapshot.recipe.toolchain
    flags = [*compiler.flags, *compiler.code_flags(recipe.target.arch), *toolchain.compile_flags(recipe.target)]
    escaped = _escaped([*flags, *recipe.flags, *toolchain.depfile_flags, f"-I{SOURCES}"])
    started_ns, given = time.time_ns(), settings()
    # Outside the cache, so that a build which is killed, or which runs on another host, leaves nothing there.
    with tempfile.TemporaryDirectory(prefix="warpsmith-") as folder:
        (build := Path(folder, "build")).mkdir()
        os.chdir(build)
        stub, library = _lay_out(snapshot, compiler, host), Path(_LIBRARY)
        os.environ.update(_environment(snapshot, compiler, host))
        for name in ("CC", "CUDNN_HOME", "CUDNN_PATH"):  # `load` would pass them on unquoted; compiler.flags has CC
            os.environ.pop(name, None)
        try:
            cpp_extension_for(toolchain.name).load(
                library.stem,
                [str(stub)],
                extra_cflags=escaped if stub.suffix == ".cpp" else [],
                extra_cuda_cflags=escaped,
                extra_ldflags=[*_escaped([*host.flags, "-L.", *toolchain.link_flags]), *_END_OF_LINK],
                build_directory=str(build),
                is_python_module=False,
            )
        except RuntimeError as error:
            raise BuildError(f"{recipe} did not build:\n{_diagnostics(str(error), snapshot)}") from None
        depfile = os.fsdecode(Path(DEPFILE).read_bytes())
        return library.read_bytes(), Inputs(
            given, headers_in(depfile, Path(folder).resolve(), compiler.home, started_ns)
        )


def _escaped(flags: list[str]) -> list[str]:
    """For the shell, and then for ninja."""
    return [shlex.quote(flag).replace("$", "$$") for flag in flags]


def _lay_out(snapshot: Snapshot, compiler: Compiler, host: Compiler) -> Path:
    stub = Path(f"library{snapshot.recipe.toolchain.source_suffix}")
    files = {stub: snapshot.stub.encode()}
    files |= {Path(SOURCES, name): content for name, content in snapshot.compiled_files().items()}
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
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


def _diagnostics(output: str, snapshot: Snapshot) -> str:
    """The compiler's own words. After a failed static_assert, the rest is only its consequences."""
    lines = [line for line in output.splitlines() if not _NOISE.match(line)]
    assertions = [line for line in lines if re.search(r"error: static.assert", line)]
    if snapshot.recipe.toolchain.name != "cuda" and re.search(_UNKNOWN_NAME, output):
        lines.append("If this is CUDA that only nvcc has, put `cuda_only: true` under `kernel` in the spec.")
    if snapshot.recipe.target.simulated and any(map(dialect.asks_for_the_gpu, snapshot.own_texts())):
        lines.append(
            "The simulator takes the branches that its GPU would. Keep it out of one that it cannot run with "
            "`&& !defined(WS_SIMULATOR)`."
        )
    return snapshot.with_origins("\n".join(assertions[:1] or lines) or output)
