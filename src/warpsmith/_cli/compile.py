"""The work behind `build.py --compile`: python -m warpsmith._cli.compile FOLDER [WRITTEN_FILE...]."""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import torch

from warpsmith._cli.inspect import DEFAULT_TARGET
from warpsmith._cli.selection import select_operators
from warpsmith._core.errors import BuildError, CannotBuildHere
from warpsmith._core.jit import libraries, pool
from warpsmith._core.jit.recipe import Recipe, Snapshot
from warpsmith._core.runtime.blame import blame_library
from warpsmith._core.runtime.coverage import first_places, target_of
from warpsmith._core.runtime.operator import TEMPLATES, Operator, Variant
from warpsmith._core.targets import TARGETS


def compile_changes(root: Path, written: Sequence[Path]) -> int:
    """Each library that the cache lacks. Of the many shipped ones, only those that read a changed file."""
    is_shipped = root == TEMPLATES.parent
    changed = {*written, *_uncommitted(root)} if is_shipped else None
    compiled = []
    for operator in select_operators([] if is_shipped else [str(root)]):
        wanted = _libraries_of(operator, only_added=not is_shipped)
        if changed is not None and not any(changed & _files_of(recipe) for recipe in wanted):
            continue
        if failure := _first_failure(operator, wanted):
            print(failure, file=sys.stderr)
            return 2
        compiled.append(operator.name)
    print(f"compiled: {', '.join(compiled) or 'nothing has changed'}")
    return 0


def _uncommitted(root: Path) -> list[Path]:
    with suppress(OSError, subprocess.CalledProcessError):
        command = ["git", "diff", "HEAD", "--name-only", "--relative", "-z"]
        names = subprocess.check_output(command, cwd=root, text=True, stderr=subprocess.DEVNULL)
        return [root / name for name in names.split("\0")]
    return []


def _files_of(recipe: Recipe) -> set[Path]:
    return {file.origin.resolve() for file in Snapshot(recipe).files.values()}


def _libraries_of(operator: Operator, only_added: bool) -> dict[Recipe, list[Variant]]:
    """Those that check_operator will need. Without a GPU, also those of the default target, if there is an nvcc."""
    pairs = [(target_of(place), variant) for place, variant in first_places(operator, {})]
    if not torch.cuda.is_available():
        pairs += [(TARGETS[DEFAULT_TARGET], variant) for variant in operator.variants(TARGETS[DEFAULT_TARGET])]
    found: dict[Recipe, list[Variant]] = {}
    for target, variant in pairs:
        if (recipe := operator.recipe(variant, target)).rendered or not only_added:
            found.setdefault(recipe, []).append(variant)
    return found


def _first_failure(operator: Operator, wanted: Mapping[Recipe, Sequence[Variant]]) -> BuildError | None:
    """A few at a time, since one fault often spoils them all."""
    recipes, jobs = list(wanted), pool.default_jobs()
    for start in range(0, len(recipes), jobs):
        for recipe, result in libraries.build_missing(recipes[start : start + jobs]).items():
            if isinstance(result, CannotBuildHere) and not recipe.target.simulated and not torch.cuda.is_available():
                continue
            if isinstance(result, BuildError):
                return blame_library(operator, wanted[recipe], recipe.target, result)
    return None


if __name__ == "__main__":
    sys.exit(compile_changes(Path(sys.argv[1]), [Path(each) for each in sys.argv[2:]]))
