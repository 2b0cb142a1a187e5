"""Stored timings of variants: <cache>/tuning/<operator>/<key>.json, one file for each bucket of sizes.

The key covers the model of GPU and all that the kernels are built from, so a stale entry is never found.
"""

import hashlib
import json
import math
import uuid
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from warpsmith._core import settings
from warpsmith._core.jit.recipe import Recipe, Snapshot
from warpsmith._core.runtime.kernel import Kernel

Timings = dict[str, float]  # microseconds by a kernel's name; infinite if it could not be launched

_FORMAT = 1
_DAMAGE = (OSError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)
_unsaved: dict[str, dict[Path, Timings]] = {}  # by operator, what a read-only cache could not take


@cache
def _build_key(recipe: Recipe) -> str:
    return Snapshot(recipe).key


@cache
def _build_keys(kernels: tuple[Kernel, ...]) -> list[str]:
    """Every new bucket asks, and making a recipe for each kernel would take it milliseconds."""
    return sorted({_build_key(kernel.recipe) for kernel in kernels})


def has_entries(op: str) -> bool:
    """Whether the operator was ever tuned."""
    return op in _unsaved or any(folder.is_dir() for folder in _folders_of(op))


def _folders_of(op: str) -> list[Path]:
    """This machine's own timings come first."""
    return [settings.tuning_dir() / op, *(bundle / settings.TUNING / op for bundle in settings.bundles)]


def files_for(op: str, recipes: Sequence[Recipe]) -> Iterator[Path]:
    """The entries that were timed with these libraries as they are now."""
    keys = {Snapshot(recipe).key for recipe in recipes}
    for path in (path for folder in _folders_of(op)[::-1] for path in folder.glob("*.json")):
        with suppress(*_DAMAGE):
            if keys.issuperset(json.loads(path.read_bytes())["libraries"]):
                yield path


class Entry:
    def __init__(self, kernels: Sequence[Kernel], sizes: Mapping[str, Any], forced: Mapping[str, Any]) -> None:
        self._kernels, self._sizes, self._forced = kernels, sizes, forced
        self._op = kernels[0].operator.name

    def load(self) -> Timings:
        """Empty if nothing is stored, or what is stored is damaged."""
        # The key takes milliseconds at first, which an operator that was never tuned is spared.
        if len(self._kernels) == 1 or not has_entries(self._op):
            return {}
        path = self._path()
        if path in _unsaved.get(self._op, ()):
            return _unsaved[self._op][path]
        for folder in _folders_of(self._op):
            with suppress(*_DAMAGE):
                stored = json.loads((folder / path.name).read_bytes())["microseconds"]
                timings = {name: math.inf if time is None else float(time) for name, time in stored.items()}
                if all(time >= 0 for time in timings.values()):
                    return timings
        return {}

    def add(self, measured: Timings) -> None:
        timings, path = self.load() | measured, self._path()
        readable = {
            "gpu": self._kernels[0].processor.name,
            "sizes": self._sizes,
            "libraries": _build_keys(tuple(self._kernels)),
        }
        times = {name: None if time == math.inf else time for name, time in timings.items()}
        partial = path.with_name(f".{uuid.uuid4().hex}")
        try:
            settings.cache_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_text(json.dumps(readable | {"microseconds": times}, indent=1, default=str))
            partial.replace(path)
        except OSError as error:
            if self._op not in _unsaved:
                warnings.warn(f"the tuning of {self._op} will end with this process: {error}", stacklevel=1)
            _unsaved.setdefault(self._op, {})[path] = timings

    def _path(self) -> Path:
        gpu = self._kernels[0].processor
        key = (
            _FORMAT,
            gpu.name,
            gpu.multiprocessors,
            gpu.smem_per_block,
            _build_keys(tuple(self._kernels)),
            self._sizes,
            sorted(self._forced.items()),
        )
        return settings.tuning_dir() / self._op / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:24]}.json"
