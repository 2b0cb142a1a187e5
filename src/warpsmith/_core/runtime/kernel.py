"""One variant on one processor, launched through the C interface of templates/primitives/library.h."""

import ctypes
import struct
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch

from warpsmith._core import torch_private
from warpsmith._core.errors import BuildError, LaunchError, SharedMemoryError
from warpsmith._core.jit.inputs import Inputs
from warpsmith._core.jit.libraries import build_missing, find, find_or_build
from warpsmith._core.jit.recipe import Recipe
from warpsmith._core.runtime.devices import Processor
from warpsmith._core.runtime.operator import Operator, Variant

HEADER_FORMAT = "24sP"  # a kernel's `header`, then the stream

_OUT_OF_SHARED_MEMORY = -2

Tensors = Sequence[torch.Tensor | None]

_paths: dict[Recipe, Path] = {}


@cache
def _load(path: Path) -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(str(path))
    except OSError as error:
        raise BuildError(
            f"{path} cannot be loaded: {error}. If another system built it, run warpsmith prebuild on one like this"
        ) from None
    library.ws_find.restype = ctypes.c_void_p
    library.ws_error.restype = ctypes.c_char_p
    library.ws_launch.restype = library.ws_launch_with_scratch.restype = ctypes.c_int64
    library.ws_launch_with_scratch.argtypes = (ctypes.c_char_p, ctypes.c_void_p, ctypes.c_int64)
    return library


class Kernel:
    """Planning makes many of these, so its library is built and loaded only when it first runs."""

    def __init__(self, operator: Operator, variant: Variant, processor: Processor) -> None:
        self.operator, self.variant, self.processor = operator, variant, processor
        self.name = operator.variant_name(variant)
        self.values = tuple((variant | {"target": processor.target})[name] for name in operator.variant_names)
        self.branches = [
            list(axis.labels).index(variant[axis.name]) if axis.name in variant else -1
            for axis in operator.bound_at("device")
        ]
        self.header = b""
        self.siblings: Sequence[Kernel] = ()  # those that the same arguments could get at other sizes
        self.allocate = torch_private.allocators["cpu" if processor.simulation else "cuda"]
        self._gpu = gpu = processor.index
        self.stream: Callable[[], int] = int if gpu is None else partial(torch_private.current_stream, gpu)

    @property
    def recipe(self) -> Recipe:
        return self.operator.recipe(self.variant, self.processor.target)

    @property
    def part(self) -> Recipe:
        return self.operator.part(self.variant, self.processor.target)

    def is_ready(self) -> bool:
        """It is loaded, and its GPU is the current one."""
        return self.header != b"" and (self._gpu is None or self._gpu == torch_private.current_gpu())

    def prepare_and_run(self, arguments: Sequence[Any], out: Tensors | None) -> Any:
        if not self.header:
            self._open()
        with nullcontext() if self._gpu is None else torch.cuda.device(self._gpu):
            return self.operator.run(*arguments, out, [self])

    def launch(self, packed: bytes, inputs: Tensors, results: Tensors) -> None:
        """The tensors are those that `packed` points to, for the simulator."""
        status = self._library.ws_launch(packed)
        if status > 0:
            scratch = self.allocate((status,), (1,), torch.uint8)
            status = self._library.ws_launch_with_scratch(packed, scratch.data_ptr(), status)
        if status:
            message = f"{self.name}: {self._library.ws_error().decode(errors='replace')}"
            raise SharedMemoryError(message) if status == _OUT_OF_SHARED_MEMORY else self._failure(message)

    def _failure(self, message: str) -> LaunchError:
        return LaunchError(message)

    def _path(self) -> Path:
        """A prebuilt library serves. Else the siblings' parts are built too, so that no later size has to compile."""
        whole, part = self.recipe, self.part
        if path := _paths.get(whole) or _paths.get(part):
            return path
        if whole != part and (path := find(whole)):
            return _paths.setdefault(whole, path)
        others = (kernel.part for kernel in self.siblings if kernel.recipe == whole)
        return _paths.setdefault(part, find_or_build(part, along_with=others))

    def _open(self) -> None:
        recipe, processor, entry_name = self.recipe, self.processor, self.operator.entry_name(self.variant)
        self._library = library = _load(self._path())
        if (built_for := library.ws_warp_size()) != (lanes := processor.target.warp_size):
            raise LaunchError(f"{recipe} was built for warps of {built_for} lanes, and {processor.name} has {lanes}")
        if not (entry := library.ws_find(entry_name.encode())):
            raise BuildError(f"{recipe} has no variant '{entry_name}': generated/ is stale, so run python build.py")
        self.header = struct.pack("Pqq", entry, processor.smem_per_block, processor.multiprocessors)


def has_stale_libraries(namespace: str) -> bool:
    """Whether a header or a flag from outside the folder has changed since one of its libraries was loaded."""
    loaded = [path for recipe, path in list(_paths.items()) if recipe.namespace == namespace]
    return not all(inputs.still_hold(is_deployed=True) for inputs in map(Inputs.beside, loaded) if inputs)


def build_together(kernels: Iterable[Kernel]) -> None:
    """Build what these kernels lack side by side. A failure waits for the call that needs the kernel."""
    parts = {kernel.part: kernel.recipe for kernel in kernels if not kernel.header}
    build_missing(
        part
        for part, whole in parts.items()
        if part not in _paths and whole not in _paths and (part == whole or not find(whole))
    )
