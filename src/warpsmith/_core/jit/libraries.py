"""Get the libraries of some recipes: from the cache, or else built side by side."""

import ctypes
import random
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from warpsmith._core import settings
from warpsmith._core.errors import BuildError, CannotBuildHere
from warpsmith._core.jit import pool
from warpsmith._core.jit.cache import Entry
from warpsmith._core.jit.orders import Obstacle, Report, Started
from warpsmith._core.jit.recipe import Recipe, Snapshot

Results = dict[Recipe, Path | BuildError]


@cache
def load(path: Path, kind: type[ctypes.CDLL]) -> ctypes.CDLL:
    try:
        return kind(str(path))
    except OSError as error:
        raise BuildError(
            f"{path} cannot be loaded: {error}. If another system built it, run warpsmith prebuild on one like this"
        ) from None


def find(recipe: Recipe) -> Path | None:
    return Entry(Snapshot(recipe)).find(is_deployed=settings.jit_forbidden())


def find_or_build(recipe: Recipe, *, along_with: Iterable[Recipe] = ()) -> Path:
    """If it must be built, so are those others, which may fail unnoticed until they are needed."""
    result = find(recipe) or build_missing([recipe, *along_with])[recipe]
    if isinstance(result, BuildError):
        raise result
    return result


def build_missing(recipes: Iterable[Recipe]) -> Results:
    entries = [Entry(Snapshot(recipe)) for recipe in dict.fromkeys(recipes)]
    found: Results = {entry.recipe: path for entry in entries if (path := entry.find())}
    missing = [entry for entry in entries if entry.recipe not in found]
    if settings.jit_forbidden():
        forbidden = Obstacle("WARPSMITH_NO_JIT forbids building it")
        return found | {entry.recipe: _last_resort(entry, forbidden) for entry in missing}
    return found | _build(missing, pool.default_jobs(), to_run_here=True) if missing else found


def prebuild(recipes: Iterable[Recipe], jobs: int) -> Results:
    """With today's compiler, for any machine, and even under WARPSMITH_NO_JIT."""
    return _build([Entry(Snapshot(recipe)) for recipe in dict.fromkeys(recipes)], jobs, to_run_here=False)


def _build(entries: Sequence[Entry], jobs: int, *, to_run_here: bool) -> Results:
    with pool.no_fork:  # or the child would wait for good on an import that no thread of its own is making
        draws = random.getstate()  # importing rich takes some of the user's
        from warpsmith._core.jit.progress import progress_line  # slow to import

        random.setstate(draws)

    results: Results = {}
    announced = set()
    with progress_line([entry.recipe for entry in entries], always=not to_run_here) as advance:
        for entry, news in pool.run(entries, jobs, to_run_here=to_run_here):
            if isinstance(news, Report):
                print(news.text, file=sys.stderr, flush=True)
            elif not isinstance(news, Started):
                results[entry.recipe] = _last_resort(entry, news) if isinstance(news, Obstacle) else news
                if advance:
                    advance()
            elif not advance and str(entry.recipe) not in announced:
                announced.add(str(entry.recipe))
                print(f"warpsmith: building {entry.recipe} with {news.compiler}, once", file=sys.stderr, flush=True)
    return results


def _last_resort(entry: Entry, obstacle: Obstacle) -> Path | BuildError:
    """A library from a system with a newer C library often loads all the same."""
    recipe, root = entry.recipe, entry.folder.parent
    if library := entry.find(is_deployed=True):
        return library
    others = [path.parent.name.partition("@")[0] for path in entry.folder.glob("*@*/*.so")]
    remarks = [f"{conflict}. " for conflict in map(recipe.toolchain.conflict, others) if conflict][:1]
    if not others and any(root.glob(f"{recipe.op}-*/*/*.so")):
        remarks = ["The cache has this operator only for other variants or GPUs, or from another release. "]
    return CannotBuildHere(
        f"{recipe} is not in {root}, and {obstacle.reason}. {''.join(remarks)}"
        f"To build ahead: warpsmith prebuild {recipe.prebuild_argument} --target {recipe.target.arch}"
    )
