"""`warpsmith prebuild`: the JIT's own builds, ahead of time and in parallel."""

import sys
from collections.abc import Sequence

import torch

from warpsmith._cli.selection import select_operators
from warpsmith._core import settings
from warpsmith._core.errors import BuildError
from warpsmith._core.jit import libraries
from warpsmith._core.runtime.devices import gpu
from warpsmith._core.targets import TARGETS, find_target


def prebuild(names: Sequence[str], archs: Sequence[str], jobs: int) -> int:
    if jobs < 1:
        raise ValueError(f"--jobs is {jobs}; expected at least 1")
    targets = [find_target(arch) for arch in archs] or [gpu(i).target for i in range(torch.cuda.device_count())]
    if not targets:
        raise ValueError(f"there is no GPU here, so name a --target: {', '.join(TARGETS)}")
    operators = select_operators(names)
    recipes = dict.fromkeys(
        operator.recipe(variant, target)
        for operator in operators
        for target in targets
        for variant in operator.variants(target)
    )
    if not recipes:
        raise ValueError(f"no spec has a variant for {', '.join(target.arch for target in targets)}")
    recipes |= dict.fromkeys(recipe for operator in operators for recipe in operator.host_recipes)
    failures = [each for each in libraries.prebuild(recipes, jobs).values() if isinstance(each, BuildError)]
    for failure in failures:
        print(failure, file=sys.stderr)
    print(f"{len(recipes) - len(failures)} of {len(recipes)} libraries are ready in {settings.cache_dir()}")
    return int(bool(failures))
