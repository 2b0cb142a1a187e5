"""A built library, through the C interface of templates/primitives/library.h."""

import ctypes
import struct
import threading
from collections.abc import Sequence
from functools import cache

import torch

from warpsmith._errors import BuildError, LaunchError, SharedMemoryError, SimulationError
from warpsmith._jit.cache import find_or_build
from warpsmith._jit.recipe import Recipe
from warpsmith._runtime.devices import Processor

_OUT_OF_SHARED_MEMORY = 2
_POISON = 0xFF  # NaN in most floating-point types

Tensors = Sequence[torch.Tensor | None]
Carving = Sequence[int | None]

_simulator_lock = threading.Lock()
_simulator_stacks = ctypes.c_void_p()  # shared by all libraries: see templates/simulator/fiber.h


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
    """One entry of a library."""

    _failure: type[LaunchError] = LaunchError

    def __init__(
        self, recipe: Recipe, entry: str, processor: Processor, *, inputs: int, buffers: int, floats: int
    ) -> None:
        self._library = library = _load(recipe)
        if (built_for := library.ws_warp_size()) != processor.target.warp_size:
            lanes = processor.target.warp_size
            raise LaunchError(f"{recipe} was built for warps of {built_for} lanes, and {processor.name} has {lanes}")
        self._entry = library.ws_find(entry.encode())
        if not self._entry:
            raise BuildError(f"{recipe} has no variant '{entry}': generated/ is stale, so run python build.py")
        self._name = f"{recipe.name} {entry}".strip()
        self._processor, self._inputs = processor, inputs
        self._limits = struct.pack("qq", processor.smem_per_block, processor.multiprocessors)
        self._pack = struct.Struct(f"PP16s{inputs + buffers}P{floats}d").pack

    def launch(self, tensors: Tensors, carving: Carving, floats: Sequence[float], integers: bytes, stream: int) -> None:
        """`tensors` are the inputs, the outputs, then the workspaces, or one tensor to carve those from."""
        pointers = [0 if tensor is None else tensor.data_ptr() for tensor in tensors]
        if carving:
            base = pointers.pop()
            pointers += [0 if start is None else base + start for start in carving]
        packed = self._pack(self._entry, stream, self._limits, *pointers, *floats) + integers
        if status := self._library.ws_launch(packed):
            error = SharedMemoryError if status == _OUT_OF_SHARED_MEMORY else self._failure
            raise error(f"{self._name}: {self._library.ws_error().decode(errors='replace')}")


class SimulatedKernel(Kernel):
    _failure = SimulationError

    def launch(self, tensors: Tensors, carving: Carving, floats: Sequence[float], integers: bytes, stream: int) -> None:
        assert self._processor.simulation
        for buffer in tensors[self._inputs :]:
            if buffer is not None:
                ctypes.memset(buffer.data_ptr(), _POISON, buffer.nbytes)
        bounds = [number for tensor in tensors if tensor is not None for number in (tensor.data_ptr(), tensor.nbytes)]
        spans = (ctypes.c_size_t * len(bounds))(*bounds)
        reverse, smem = self._processor.simulation.reverse, self._processor.smem_per_block
        addresses = ctypes.addressof(spans), ctypes.addressof(_simulator_stacks)
        options = struct.pack("qqqPP", reverse, smem, len(bounds) // 2, *addresses)
        with _simulator_lock:
            self._library.ws_configure_simulator(options)
            super().launch(tensors, carving, floats, integers, stream)
