"""`warpsmith prebuild`: the JIT's own builds, ahead of time and in parallel."""

import multiprocessing
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed

import torch
from rich.console import Console
from rich.progress import track

from warpsmith import _settings
from warpsmith._cli.selection import select_operators
from warpsmith._errors import BuildError
from warpsmith._jit.cache import find_or_build
from warpsmith._runtime.devices import gpu
from warpsmith._targets import TARGETS, find_target


def prebuild(names: Sequence[str], archs: Sequence[str], jobs: int) -> int:
    if jobs < 1:
        raise ValueError(f"--jobs is {jobs}; expected at least 1")
    targets = [find_target(arch) for arch in archs] or [gpu(i).target for i in range(torch.cuda.device_count())]
    if not targets:
        raise ValueError(f"there is no GPU here, so name a --target: {', '.join(TARGETS)}")
    recipes = dict.fromkeys(
        operator.recipe(variant, target)
        for operator in select_operators(names)
        for target in targets
        for variant in operator.variants(target)
    )
    if not recipes:
        raise ValueError(f"no spec has a variant for {', '.join(target.arch for target in targets)}")
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    failures = 0
    # Processes, because a build patches globals of torch; fresh ones, because a GPU runtime does not survive a fork.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"))
    try:
        builds = [pool.submit(find_or_build, recipe, prebuilding=True) for recipe in recipes]
        for build in track(as_completed(builds), "Building", total=len(builds), console=console):
            try:
                build.result()
            except BuildError as error:
                failures += 1
                console.print(str(error))
    finally:
        pool.shutdown(cancel_futures=True)
    print(f"{len(recipes) - failures} of {len(recipes)} libraries are ready in {_settings.cache_dir()}")
    return int(failures > 0)
