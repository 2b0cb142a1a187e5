"""The compilers that torch finds or the user names, and what `load` needs to be told about each.

Finding one starts processes and imports torch.utils.cpp_extension, so a call leaves it to the worker.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import torch

from warpsmith._core.jit.inputs import split_command
from warpsmith._core.jit.recipe import SOURCES, Recipe
from warpsmith._core.jit.toolchains import Version, version_in
from warpsmith._core.targets import SIMULATOR
from warpsmith._core.torch_private.extensions import toolkit_home

OLDEST_CUDA, OLDEST_HIP = (12, 4), (6, 2)

_INSTALL_HOST = "Install g++ (11 or later), or set CXX"
_INSTALL_CUDA = "Install the CUDA toolkit (12.4 or later), and put nvcc on PATH or set CUDA_HOME"
_INSTALL_HIP = "Install ROCm (6.2 or later), and put hipcc on PATH or set ROCM_HOME"


class Unavailable(Exception):
    """There is no compiler that could serve. The message says what to install."""


@dataclass(frozen=True)
class Compiler:
    name: str  # with its version; it names a folder of the cache
    program: Path
    flags: tuple[str, ...] = ()
    home: Path | None = None  # of a toolkit
    libraries: Mapping[str, Path] = field(default_factory=dict)  # what each -l of the link must find
    architectures: tuple[str, ...] = ()  # those that nvcc has machine code for

    def needs_ptx(self, arch: str) -> bool:
        return bool(self.architectures) and arch.rstrip("af") not in self.architectures

    def flags_for(self, recipe: Recipe) -> list[str]:
        own = [*self.flags, *self.code_flags(recipe.target.arch)]
        return [*own, *recipe.toolchain.compile_flags(recipe.target), *recipe.flags, f"-I{SOURCES}"]

    def code_flags(self, arch: str) -> list[str]:
        """Machine code for an NVIDIA GPU or, if it is newer than the toolkit, PTX for the driver to finish."""
        if not self.architectures:
            return []
        if not self.needs_ptx(arch):
            return [f"-gencode=arch={arch.replace('sm', 'compute')},code={arch}"]
        nearest = max(version_in(each) for each in self.architectures if version_in(each) <= version_in(arch))
        return [f"-gencode=arch=compute_{nearest[0]},code=compute_{nearest[0]}"]


def host_compiler(variable: str = "CXX") -> Compiler:
    """A launcher such as ccache is left out: every build has a new folder, and we cache the result ourselves."""
    given = os.environ.get(variable, "").strip() or "c++"
    programs, flags = split_command(given)
    if not (path := shutil.which(programs[-1]) if programs else None):
        raise Unavailable(f"there is no C++ compiler {given!r}. {_INSTALL_HOST}")
    # Distributions put the version in the name that `c++` links to.
    return Compiler(Path(path).resolve().name, Path(path).absolute(), tuple(flags))


def _nvcc() -> Compiler:
    program = _program_in(home := toolkit_home("cuda"), "nvcc", ("CUDA_HOME", "CUDA_PATH"), _INSTALL_CUDA)
    version = version_in(_output_of(program, "--version").rpartition("release")[2])
    name = _checked_name(program, version, OLDEST_CUDA, _INSTALL_CUDA)
    flags: tuple[str, ...] = ()
    variable = next((each for each in ("CC", "CXX") if os.environ.get(each, "").strip()), None)
    own_settings = os.environ.get("NVCC_PREPEND_FLAGS", "") + os.environ.get("NVCC_APPEND_FLAGS", "")
    if variable and not (os.environ.get("NVCC_CCBIN") or re.search("-ccbin|--compiler-bindir", own_settings)):
        host = host_compiler(variable)
        flags = ("-ccbin", str(host.program), *(f"-Xcompiler={flag}" for flag in host.flags))
    # The program on PATH may be a script that stands for a toolkit elsewhere, so it is asked where its runtime is.
    folders = re.findall(r'"-L([^"]+)"', _output_of(program, *flags, "--dryrun", "-E", "-x", "cu", os.devnull))
    archives = (Path(folder, "libcudart_static.a") for folder in (*folders, f"{home}/lib64", f"{home}/lib"))
    runtime = {archive.name: archive.absolute() for archive in archives if archive.is_file()}
    return Compiler(name, program, flags, home, runtime, tuple(_output_of(program, "--list-gpu-code").split()))


def _hipcc() -> Compiler:
    program = _program_in(home := toolkit_home("rocm"), "hipcc", ("ROCM_HOME", "ROCM_PATH"), _INSTALL_HIP)
    header = Path(f"{home}/include/hip/hip_version.h")
    parts = re.findall(rb"#define HIP_VERSION_M(?:AJOR|INOR) +(\d+)", header.read_bytes() if header.is_file() else b"")
    name = _checked_name(program, tuple(map(int, parts)), OLDEST_HIP, _INSTALL_HIP)
    # Pip's ROCm has no link without a version. If torch carries a runtime of its own, that is the one in use.
    bundled = sorted(Path(torch.__file__).parent.glob("lib/libamdhip64.so*"))
    if bundled:
        name += "+torch-hip-{}.{}".format(*version_in(torch.version.hip or "0.0"))
    runtimes = bundled or sorted(Path(f"{home}/lib").glob("libamdhip64.so*"))
    return Compiler(name, program, (), home, {"libamdhip64.so": runtimes[0]} if runtimes else {})


def _program_in(home: Path | None, name: str, variables: tuple[str, ...], advice: str) -> Path:
    """Torch guesses a home from PATH, wrongly if the program there is not in a folder named bin."""
    found = shutil.which(f"{home}/bin/{name}") if home else None
    if not (found or any(map(os.environ.get, variables))):
        found = shutil.which(name)
    if not found:
        raise Unavailable(f"there is no compiler to build it: no {name} in {home or 'PATH'}. {advice}")
    real = Path(found).resolve()  # nvcc looks for its parts beside the path that it is called by
    return real if real.name == name else Path(found).absolute()


def _checked_name(program: Path, version: Version, oldest: Version, advice: str) -> str:
    spelled = ".".join(map(str, version))
    if version < oldest:
        raise Unavailable(f"{program} is of version {spelled or 'unknown'}. {advice}")
    return f"{program.name}-{spelled}"


def _output_of(program: Path, *arguments: str) -> str:
    done = subprocess.run([program, *arguments], capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise Unavailable(f"{program} does not run: {(done.stdout + done.stderr).strip()[-500:]}")
    return done.stdout + done.stderr


FINDERS: dict[str, Callable[[], Compiler]] = {"cuda": _nvcc, "hip": _hipcc, SIMULATOR: host_compiler}
