"""`warpsmith prebuild`: the JIT's own builds, ahead of time and in parallel."""

import itertools
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import torch

from warpsmith._cli.selection import select_operators
from warpsmith._core import settings
from warpsmith._core.errors import BuildError
from warpsmith._core.jit import libraries
from warpsmith._core.jit.recipe import Recipe
from warpsmith._core.runtime import winners
from warpsmith._core.runtime.blame import blame_library
from warpsmith._core.runtime.devices import gpu
from warpsmith._core.runtime.operator import OPERATORS, Operator, Variant
from warpsmith._core.targets import TARGETS, Target, find_target


def targets_named(archs: Sequence[str]) -> list[Target]:
    targets = [find_target(arch) for arch in archs] or [gpu(i).target for i in range(torch.cuda.device_count())]
    if not targets:
        raise ValueError(f"there is no GPU here, so name a --target: {', '.join(TARGETS)}")
    return targets


def prebuild(names: Sequence[str], archs: Sequence[str], jobs: int, *, bundle: bool = False) -> int:
    if jobs < 1:
        raise ValueError(f"--jobs is {jobs}; expected at least 1")
    if bundle and not (len(names) == 1 and Path(names[0], "specs").is_dir() and names[0] not in OPERATORS):
        raise ValueError(f"--bundle is given with {' '.join(names) or 'no folder'}; expected one FOLDER of your own")
    targets, operators = targets_named(archs), select_operators(names)
    kernels: dict[Recipe, tuple[Operator, list[Variant]]] = {}
    for operator, target in itertools.product(operators, dict.fromkeys(targets)):
        for variant in operator.variants(target):
            kernels.setdefault(operator.recipe(variant, target), (operator, []))[1].append(variant)
    if not kernels:
        raise ValueError(f"no spec has a variant for {', '.join(target.arch for target in targets)}")
    results = libraries.prebuild(
        [*kernels, *(recipe for operator in operators for recipe in operator.host_recipes)], jobs
    )
    built = [result for result in results.values() if isinstance(result, Path)]
    # One failure of each operator, since one fault often spoils all of its libraries.
    failures = {recipe.op: (recipe, result) for recipe, result in results.items() if isinstance(result, BuildError)}
    for recipe, failure in failures.values():
        print(
            blame_library(*kernels[recipe], recipe.target, failure) if recipe in kernels else failure, file=sys.stderr
        )
    print(f"{len(built)} of {len(results)} libraries are ready in {settings.cache_dir()}")
    if bundle and not failures:
        timings = [path for each in operators for path in winners.files_for(each.name, list(kernels))]
        _write_bundle(Path(names[0], settings.BUNDLE), built, timings)
    return int(bool(failures))


def _write_bundle(bundle: Path, built: Sequence[Path], timings: Sequence[Path]) -> None:
    """It replaces an earlier bundle, which may be where the timings are. No other file there is touched."""
    files = [*built, *(path.with_suffix(".json") for path in built), *timings]
    contents = {bundle.joinpath(*path.parts[-3:]): path.read_bytes() for path in files}
    for path in [*bundle.glob("*/*@*/*"), *bundle.glob(f"{settings.TUNING}/*/*.json")]:
        path.unlink()
    for folder in [*bundle.glob("*/*"), *bundle.glob("*")]:
        with suppress(OSError):  # it is not empty
            folder.rmdir()
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    print(f"{bundle} has them, and the winners for {len({path.name for path in timings})} buckets of sizes")
