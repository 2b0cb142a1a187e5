"""A built library, through the C interface of templates/primitives/library.h."""

import ctypes
import struct
from collections.abc import Sequence
from functools import cache

from warpsmith._errors import BuildError, LaunchError, SharedMemoryError
from warpsmith._jit.cache import find_or_build
from warpsmith._jit.recipe import Recipe
from warpsmith._runtime.devices import Processor

_OUT_OF_SHARED_MEMORY = 2


@cache
def _load(recipe: Recipe) -> ctypes.CDLL:
    path = find_or_build(recipe)
    try:
        library = ctypes.CDLL(str(path))
    except OSError as error:
        raise BuildError(f"{recipe} cannot be loaded: {error}. To rebuild it, run warpsmith cache clear") from None
    library.ws_find.restype = ctypes.c_void_p
    library.ws_error.restype = ctypes.c_char_p
    return library


class Kernel:
    """One entry of a library, with the integers of one call already packed."""

    def __init__(
        self, recipe: Recipe, entry: str, processor: Processor, pointers: int, floats: int, integers: Sequence[int]
    ) -> None:
        self._library = library = _load(recipe)
        if (built_for := library.ws_warp_size()) != processor.target.warp_size:
            lanes = processor.target.warp_size
            raise LaunchError(f"{recipe} was built for warps of {built_for} lanes, and {processor.name} has {lanes}")
        self._entry = library.ws_find(entry.encode())
        if not self._entry:
            raise BuildError(f"{recipe} has no variant '{entry}': generated/ is stale, so run python build.py")
        self._name = f"{recipe.name} {entry}".strip()
        self._limits = (processor.smem_per_block, processor.multiprocessors)
        self._pack = struct.Struct(f"PPqq{pointers}P{floats}d").pack
        self._integers = struct.pack(f"{len(integers)}q", *integers)

    def launch(self, fields: Sequence[float], stream: int) -> None:
        """`fields` are the call's pointers, then its floats."""
        if status := self._library.ws_launch(self._pack(self._entry, stream, *self._limits, *fields) + self._integers):
            error = SharedMemoryError if status == _OUT_OF_SHARED_MEMORY else LaunchError
            raise error(f"{self._name}: {self._library.ws_error().decode()}")
