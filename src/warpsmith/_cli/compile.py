"""The work behind `build.py --compile`: python -m warpsmith._cli.compile FOLDER [WRITTEN_FILE...]."""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from warpsmith._cli.selection import select_operators
from warpsmith._core.errors import BuildError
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
    count = 0
    for operator in select_operators([] if is_shipped else [str(root)]):
        wanted = _libraries_of(operator, only_added=not is_shipped)
        if changed is not None and not any(changed & _files_of(recipe) for recipe in wanted):
            continue
        if failure := _first_failure(operator, wanted):
            print(failure, file=sys.stderr)
            return 2
        count += len(wanted)
    print(f"{count} libraries compile")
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
    """For the GPU if there is one, and the simulator: those that check_operator will need."""
    pairs = [(target_of(place), variant) for place, variant in first_places(operator, {})]
    if not pairs:  # the kernel is for CUDA only, and there is no GPU
        target = next(each for each in TARGETS.values() if operator.variants(each))
        pairs = [(target, variant) for variant in operator.variants(target)]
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
            if isinstance(result, BuildError):
                return blame_library(operator, wanted[recipe], recipe.target, result)
    return None


if __name__ == "__main__":
    sys.exit(compile_changes(Path(sys.argv[1]), [Path(each) for each in sys.argv[2:]]))
