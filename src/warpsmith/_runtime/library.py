"""A built library, through the C interface of templates/primitives/library.h."""

import ctypes
import struct
import threading
from collections.abc import Sequence
from functools import cache, partial

import torch

from warpsmith._errors import BuildError, LaunchError, SharedMemoryError, SimulationError
from warpsmith._jit.cache import find_or_build
from warpsmith._jit.recipe import Recipe
from warpsmith._runtime.devices import Processor, on_current_stream

_OUT_OF_SHARED_MEMORY = 2
_POISON = 0xFF  # NaN in most floating-point types

Tensors = Sequence[torch.Tensor | None]

_simulator_lock = threading.Lock()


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

    _failure: type[LaunchError] = LaunchError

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
        self._processor = processor
        self._limits = (processor.smem_per_block, processor.multiprocessors)
        self._pack = struct.Struct(f"PPqq{pointers}P{floats}d").pack
        self._integers = struct.pack(f"{len(integers)}q", *integers)

    def run(self, device: torch.device, inputs: Tensors, buffers: Tensors, floats: Sequence[float]) -> None:
        """`buffers` are the outputs, then the workspaces."""
        on_current_stream(device, partial(self._launch, (*inputs, *buffers), floats))

    def _launch(self, tensors: Tensors, floats: Sequence[float], stream: int) -> None:
        pointers = [0 if tensor is None else tensor.data_ptr() for tensor in tensors]
        packed = self._pack(self._entry, stream, *self._limits, *pointers, *floats) + self._integers
        if status := self._library.ws_launch(packed):
            error = SharedMemoryError if status == _OUT_OF_SHARED_MEMORY else self._failure
            raise error(f"{self._name}: {self._library.ws_error().decode(errors='replace')}")


class SimulatedKernel(Kernel):
    _failure = SimulationError

    def run(self, device: torch.device, inputs: Tensors, buffers: Tensors, floats: Sequence[float]) -> None:
        assert self._processor.simulation
        for buffer in buffers:
            if buffer is not None:
                ctypes.memset(buffer.data_ptr(), _POISON, buffer.nbytes)
        tensors = [tensor for tensor in (*inputs, *buffers) if tensor is not None]
        spans = (ctypes.c_size_t * (2 * len(tensors)))(*(n for t in tensors for n in (t.data_ptr(), t.nbytes)))
        options = (self._processor.simulation.reverse, self._limits[0], len(tensors), ctypes.addressof(spans))
        with _simulator_lock:
            self._library.ws_configure_simulator(struct.pack("qqqP", *options))
            self._launch((*inputs, *buffers), floats, 0)
