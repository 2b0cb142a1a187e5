"""Each back end's flags, which are part of the cache's key, and which of its libraries this machine can run."""

import ctypes
import os
import re
from contextlib import suppress

import torch

from warpsmith._core.targets import HOST, SANITIZER, SIMULATOR, Target

Version = tuple[int, ...]

DEPFILE = "../headers.d"  # where the compiler lists all that it read
_COMMON_FLAGS = ("-std=c++17", "-O3")


def version_in(text: str) -> Version:
    """The first one, such as (12, 4) in nvcc-12.4."""
    found = re.search(r"\d+(\.\d+)*", text)
    return tuple(map(int, found[0].split("."))) if found else ()


def cuda_driver_version() -> Version:
    """The newest CUDA that the driver supports, or () if there is no driver."""
    number = ctypes.c_int()
    with suppress(OSError):
        ctypes.CDLL("libcuda.so.1").cuDriverGetVersion(ctypes.byref(number))
    return (number.value // 1000, number.value % 1000 // 10) if number.value else ()


class Toolchain:
    name: str
    source_suffix: str  # `load` picks the compiler by it
    link_flags: tuple[str, ...] = ("-Wl,--no-undefined",)
    depfile_flags: tuple[str, ...] = (f"-Wp,-MD,{DEPFILE}",)  # past the driver, which has `load`'s own -MMD
    _flag_variables: tuple[str, ...] = ()  # the compiler reads more flags from these

    def compile_flags(self, target: Target) -> list[str]:
        return list(_COMMON_FLAGS)

    def fingerprint(self, target: Target) -> list[str]:
        """All that shapes a library, besides its sources and the compiler's version."""
        extra = [os.environ.get(variable, "") for variable in self._flag_variables]
        return [*self.compile_flags(target), *self.link_flags, *extra]

    def conflict(self, compiler: str) -> str | None:
        """Why this process cannot run what a compiler of that name builds."""
        return None


class Cuda(Toolchain):
    name, source_suffix = "cuda", ".cu"
    # With its own runtime and no symbol of PyTorch's, a library outlives upgrades of both.
    link_flags = (*Toolchain.link_flags, "-lcudart_static", "-ldl", "-lrt", "-lpthread", "-Wl,--exclude-libs,ALL")
    depfile_flags = ("-MD", "-MF", DEPFILE)
    _flag_variables = ("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS")

    def compile_flags(self, target: Target) -> list[str]:
        return [*_COMMON_FLAGS, "-Xcompiler=-fvisibility=hidden"]

    def conflict(self, compiler: str) -> str | None:
        if (driver := cuda_driver_version()) and version_in(compiler)[:1] > driver[:1]:
            return (
                f"{compiler} is too new for this driver, which supports CUDA {driver[0]}.{driver[1]}. "
                f"Upgrade the driver, or set CUDA_HOME to a toolkit of CUDA {driver[0]}"
            )
        return None


class Hip(Toolchain):
    name, source_suffix = "hip", ".hip"
    link_flags = (*Toolchain.link_flags, "-lamdhip64")
    depfile_flags = ("-MD", "-MF", DEPFILE)
    _flag_variables = ("HIPCC_COMPILE_FLAGS_APPEND",)

    def compile_flags(self, target: Target) -> list[str]:
        narrowing = "-Werror=shorten-64-to-32"  # a 64-lane mask must never slip into 32 bits
        return [*_COMMON_FLAGS, f"--offload-arch={target.arch}", "-fvisibility=hidden", narrowing]

    def conflict(self, compiler: str) -> str | None:
        """A library gets torch's streams, so the two must share one HIP runtime."""
        wanted, (toolkit, _, linked) = version_in(torch.version.hip or "")[:2], compiler.partition("+")
        if not wanted or (version_in(linked) == wanted if linked else version_in(toolkit)[:1] == wanted[:1]):
            return None
        return f"{compiler} does not match torch's HIP {wanted[0]}.{wanted[1]}. Set ROCM_HOME to that version of ROCm"


class Simulator(Toolchain):
    name, source_suffix = SIMULATOR, ".cpp"

    def compile_flags(self, target: Target) -> list[str]:
        flags = [*_COMMON_FLAGS, "-O1", "-DWS_SIMULATOR", "-fvisibility=hidden", "-fno-strict-aliasing"]
        # A fortified longjmp refuses to change stacks, and a guarded static would need the sanitizer's atomics.
        flags += ["-U_FORTIFY_SOURCE", "-fno-threadsafe-statics", "-fsanitize=integer-divide-by-zero"]
        if target.arch == SANITIZER:
            checks = "thread,shift-exponent,signed-integer-overflow,bounds,alignment"
            flags += ["-g1", "-DWS_SANITIZE", f"-fsanitize={checks}"]
            # Instrumented code is large. These two halve its time to build, and the runtime needs no call stack.
            flags += ["-Og", "--param=tsan-instrument-func-entry-exit=0"]
        return flags


class Host(Toolchain):
    """For bindings. Python's own functions are found when one is loaded, as for any extension module."""

    name, source_suffix = HOST.name, ".cpp"
    link_flags = ("-Wl,--as-needed",)

    def compile_flags(self, target: Target) -> list[str]:
        return [*_COMMON_FLAGS, "-O1", "-fno-plt", "-fvisibility=hidden", "-fno-exceptions", "-fno-rtti"]


TOOLCHAINS = {toolchain.name: toolchain for toolchain in (Cuda(), Hip(), Simulator(), Host())}


def toolchain_for(target: Target) -> Toolchain:
    return TOOLCHAINS[SIMULATOR if target.simulated else target.backend]
