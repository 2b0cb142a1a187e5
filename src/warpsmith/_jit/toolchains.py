"""Each back end's compiler: how to find it, without starting a process, and which flags it gets."""

import os
import re
import shutil
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from warpsmith._targets import SANITIZER, SIMULATOR, Target


@dataclass(frozen=True)
class Compiler:
    home: Path
    version: str  # names a folder of the cache


class Toolchain(ABC):
    install_hint: str
    link_flags: tuple[str, ...] = ()
    source_suffix: str  # `load` picks the compiler by it
    _flag_variables: tuple[str, ...] = ()  # the compiler reads more flags from these

    @abstractmethod
    def find(self) -> Compiler | None: ...

    @abstractmethod
    def compile_flags(self, target: Target) -> list[str]: ...

    @abstractmethod
    def torch_settings(self, compiler: Compiler) -> dict[str, Any]:
        """The globals of torch.utils.cpp_extension that make it use this compiler, whatever torch was built for."""

    def fingerprint(self, target: Target) -> list[str]:
        """All that shapes a library, besides its sources and the compiler's version."""
        extra = [os.environ.get(variable, "") for variable in self._flag_variables]
        return [*self.compile_flags(target), *self.link_flags, *extra]


def host_compiler() -> str | None:
    return shutil.which((os.environ.get("CXX", "").split() or ["c++"])[0])


def _common_flags(target: Target) -> list[str]:
    return ["-std=c++17", "-O3", f"-DWS_TARGET_{target.name.upper()}"]


def _homes(variables: tuple[str, ...], program: str, usual: str) -> list[Path]:
    """Where a toolkit may be. A variable that is set is obeyed, and nothing else is tried."""
    for variable in variables:
        if home := os.environ.get(variable):
            return [Path(home)]
    on_path = shutil.which(program)
    return [Path(on_path).resolve().parent.parent, Path(usual)] if on_path else [Path(usual)]


def _defined(home: Path, header: str, macro: str) -> int | None:
    for path in (home / "include" / header, *home.glob(f"targets/*/include/{header}")):
        if path.is_file() and (match := re.search(rf"#define {macro} +(\d+)".encode(), path.read_bytes())):
            return int(match[1])
    return None


class Cuda(Toolchain):
    install_hint = (
        "Install the CUDA toolkit (12 or later, no newer than the driver) and g++, "
        "then put nvcc on PATH or set CUDA_HOME"
    )
    source_suffix = ".cu"
    # With its own runtime and no symbol of PyTorch's, a library outlives upgrades of both.
    link_flags = ("-lcudart_static", "-ldl", "-lrt", "-lpthread", "-Wl,--exclude-libs,ALL")
    _flag_variables = ("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS")

    def find(self) -> Compiler | None:
        for home in _homes(("CUDA_HOME", "CUDA_PATH"), "nvcc", "/usr/local/cuda"):
            if (home / "bin/nvcc").is_file() and (version := _defined(home, "cuda_runtime_api.h", "CUDART_VERSION")):
                return Compiler(home, f"nvcc-{version // 1000}.{version % 1000 // 10}")
        return None

    def compile_flags(self, target: Target) -> list[str]:
        number = target.arch.removeprefix("sm_")
        code = f"-gencode=arch=compute_{number},code=sm_{number}"
        return [*_common_flags(target), code, "-Xcompiler=-fvisibility=hidden"]

    def torch_settings(self, compiler: Compiler) -> dict[str, Any]:
        return {"CUDA_HOME": str(compiler.home), "IS_HIP_EXTENSION": False}


class Hip(Toolchain):
    install_hint = "Install ROCm (6.2 or later) and g++, then put hipcc on PATH or set ROCM_HOME"
    source_suffix = ".hip"
    _flag_variables = ("HIPCC_COMPILE_FLAGS_APPEND",)

    def find(self) -> Compiler | None:
        for home in _homes(("ROCM_HOME", "ROCM_PATH"), "hipcc", "/opt/rocm"):
            major, minor = (_defined(home, "hip/hip_version.h", f"HIP_VERSION_{part}") for part in ("MAJOR", "MINOR"))
            if (home / "bin/hipcc").is_file() and major:
                return Compiler(home, f"hipcc-{major}.{minor}")
        return None

    def compile_flags(self, target: Target) -> list[str]:
        narrowing = "-Werror=shorten-64-to-32"  # a 64-lane mask must never slip into 32 bits
        return [*_common_flags(target), f"--offload-arch={target.arch}", "-fvisibility=hidden", narrowing]

    def torch_settings(self, compiler: Compiler) -> dict[str, Any]:
        return {"ROCM_HOME": str(compiler.home), "HIP_HOME": str(compiler.home / "hip"), "IS_HIP_EXTENSION": True}


class Simulator(Toolchain):
    install_hint = "Install g++ (11 or later), or set CXX"
    source_suffix = ".cpp"

    def find(self) -> Compiler | None:
        if path := host_compiler():
            # Distributions put the version in the name that `c++` links to.
            program = Path(path).resolve()
            return Compiler(program.parent.parent, program.name)
        return None

    def compile_flags(self, target: Target) -> list[str]:
        flags = [*_common_flags(target), "-O1", "-DWS_SIMULATOR", "-fvisibility=hidden", "-fno-strict-aliasing"]
        # A fortified longjmp refuses to change stacks, and a guarded static would need the sanitizer's atomics.
        flags += ["-U_FORTIFY_SOURCE", "-fno-threadsafe-statics"]
        if target.arch == SANITIZER:
            checks = "thread,shift-exponent,signed-integer-overflow,integer-divide-by-zero,bounds,alignment"
            flags += ["-DWS_SANITIZE", f"-fsanitize={checks}"]
        return flags

    def torch_settings(self, compiler: Compiler) -> dict[str, Any]:
        return {}


TOOLCHAINS: dict[str, Toolchain] = {"cuda": Cuda(), "hip": Hip(), SIMULATOR: Simulator()}


def toolchain_for(target: Target) -> Toolchain:
    return TOOLCHAINS[SIMULATOR if target.simulated else target.backend]
