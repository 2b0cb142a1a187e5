"""The GPUs of specs/targets.yaml, and which of them an architecture counts as."""

import re
from dataclasses import dataclass, replace

from warpsmith._errors import LaunchError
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

    @property
    def simulated(self) -> bool:
        return self.arch in (SIMULATOR, SANITIZER)


TARGETS = {name: Target(name=name, arch=name, **fields) for name, fields in targets.TARGETS.items()}


def find_target(arch: str) -> Target:
    """The target for an architecture such as sm_90 or gfx942."""
    arch = arch.strip().partition(":")[0]  # ROCm appends features, as in gfx942:xnack-
    if listed := TARGETS.get(arch) or TARGETS.get(f"{arch}a"):
        return listed
    if number := re.fullmatch(r"sm_(\d{2,3})", arch):
        for target in TARGETS.values():
            if target.portable and int(number[1]) >= int(re.sub(r"\D", "", target.name)):
                return replace(target, arch=arch)
    raise LaunchError(
        f"there are no kernels for {arch}: the targets are {', '.join(TARGETS)}, and newer NVIDIA GPUs. "
        "To add one, list it in specs/targets.yaml and run python build.py"
    )


def simulated_target(warp_size: int, *, sanitize: bool) -> Target:
    """The simulator stands in for the first listed GPU of its width."""
    for target in TARGETS.values():
        if target.warp_size == warp_size:
            return replace(target, arch=SANITIZER if sanitize else SIMULATOR)
    raise LaunchError(f"specs/targets.yaml lists no GPU with {warp_size} lanes")
