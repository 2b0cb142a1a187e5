"""The GPUs of specs/targets.yaml, and which of them an architecture counts as."""

import re
from dataclasses import dataclass, replace

from warpsmith._core.errors import LaunchError
from warpsmith.generated import targets

SIMULATOR, SANITIZER = "simulator", "sanitizer"


@dataclass(frozen=True)
class Target:
    name: str
    backend: str
    warp_size: int
    smem_per_block: int
    features: tuple[str, ...]
    portable: bool
    arch: str  # what the compiler is asked for: the name, unless the simulator or an unlisted GPU borrows this target
    max_launch_threads: int

    @property
    def simulated(self) -> bool:
        return self.arch in (SIMULATOR, SANITIZER)


# HIP counts a launch's threads in 32 bits, and some of its runtimes wrap in silence. CUDA limits only the blocks.
_MAX_LAUNCH_THREADS = {"cuda": 2**41, "hip": 2**32 - 1}

TARGETS = {
    name: Target(name=name, arch=name, max_launch_threads=_MAX_LAUNCH_THREADS[fields["backend"]], **fields)
    for name, fields in targets.TARGETS.items()
}
HOST = Target("host", "host", 0, 0, (), False, "host", 0)  # for bindings, which hold no kernel


def find_target(arch: str) -> Target:
    """The target for an architecture such as sm_90 or gfx942."""
    arch = arch.strip().partition(":")[0]  # ROCm appends features, as in gfx942:xnack-
    if listed := TARGETS.get(arch) or TARGETS.get(f"{arch}a"):
        return listed
    for target in TARGETS.values():
        if target.portable and _can_stand_in(target, arch):
            return replace(target, arch=arch)
    raise LaunchError(
        f"there are no kernels for {arch}: the targets are {', '.join(TARGETS)}, newer NVIDIA GPUs and any of AMD's. "
        "To add one, list it in specs/targets.yaml and run python build.py"
    )


def _can_stand_in(target: Target, arch: str) -> bool:
    if number := re.fullmatch(r"sm_(\d{2,3})", arch):
        return target.backend == "cuda" and int(number[1]) >= int(re.sub(r"\D", "", target.name))
    if generation := re.fullmatch(r"gfx(\d{1,2})[0-9a-f]{2}", arch):
        return target.backend == "hip" and target.warp_size == (32 if int(generation[1]) >= 10 else 64)
    return False


def simulated_target(warp_size: int, name: str | None = None, *, sanitize: bool) -> Target:
    """By default the first listed GPU of that width."""
    choices = [each for each in TARGETS.values() if each.warp_size == warp_size]
    for target in choices:
        if name in (None, target.name):
            return replace(target, arch=SANITIZER if sanitize else SIMULATOR)
    names = ", ".join(target.name for target in choices)
    raise ValueError(f"target is {name}; expected a GPU with {warp_size} lanes: {names}")
