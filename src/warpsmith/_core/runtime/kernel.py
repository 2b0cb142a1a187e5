"""One variant on one processor, launched through the C interface of templates/primitives/library.h."""

import ctypes
import struct
from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from warpsmith._core import torch_private
from warpsmith._core.errors import BadInstance, BuildError, LaunchError, SharedMemoryError
from warpsmith._core.jit.inputs import Inputs
from warpsmith._core.jit.libraries import build_missing, find, find_or_build, load
from warpsmith._core.jit.recipe import Recipe
from warpsmith._core.runtime import native, staging
from warpsmith._core.runtime.blame import blame_variant
from warpsmith._core.runtime.devices import Processor
from warpsmith._core.runtime.launch import Launch
from warpsmith._core.runtime.model import Call, Tensors, first_tensor
from warpsmith._core.runtime.operator import Operator, Variant

_OUT_OF_SHARED_MEMORY = -2

_paths: dict[Recipe, Path] = {}
_spoilt: set[Recipe] = set()  # by one of their variants, so that each of the others is built alone


def load_kernels(path: Path) -> ctypes.CDLL:
    library = load(path, ctypes.CDLL)
    library.ws_find.restype, library.ws_error.restype = ctypes.c_void_p, ctypes.c_char_p
    library.ws_launch.argtypes = ctypes.c_char_p, ctypes.c_void_p, ctypes.c_int64
    library.ws_launch.restype = ctypes.c_int64
    return library


class Kernel:
    """Planning makes many of these, so its library is built and loaded only when it first runs."""

    def __init__(self, operator: Operator, variant: Variant, processor: Processor) -> None:
        self.operator, self.variant, self.processor = operator, variant, processor
        self.name = operator.variant_name(variant)
        self.siblings: Sequence[Kernel] = ()  # those that the same arguments could get at other sizes
        self.is_loaded = False
        self._known = variant | {"target": processor.target}
        self._branches = [
            list(axis.labels).index(variant[axis.name]) if axis.name in variant else -1
            for axis in operator.bound_at("device")
        ]

    @property
    def recipe(self) -> Recipe:
        return self.operator.recipe(self.variant, self.processor.target)

    @property
    def part(self) -> Recipe:
        return self.operator.part(self.variant, self.processor.target)

    @cached_property
    def record(self) -> bytes:
        """The address of what a binding reads of it: a ws::Kernel. That has no function until it is loaded."""
        return struct.pack("P", ctypes.addressof(self._records[0]))

    @cached_property
    def idle_record(self) -> bytes:
        """The same, but it never gains a function, so a binding that picks it declines."""
        return struct.pack("P", ctypes.addressof(self._records[1]))

    def run(self, call: Call, arguments: Sequence[Any], targets: Tensors | None = None) -> Tensors:
        """Returns the outputs and then any counters. Each target that the kernel can write in place is among them."""
        if not self.is_loaded:
            self._open()
        gpu = self.processor.index
        with nullcontext() if gpu is None else torch.cuda.device(gpu):
            launch = Launch(self.operator, call, arguments, targets, self._known)
            stream = 0 if gpu is None else torch_private.current_stream(gpu)
            packed = self._header + struct.pack("P", stream) + launch.packed(self._branches)
            launch.fill_with_zeros()
            self.enter(tuple(launch.tensors.values()))
            try:
                if (status := self._library.ws_launch(packed, None, 0)) > 0:
                    scratch = staging.allocate((status,), torch.uint8, first_tensor(arguments).device)
                    status = self._library.ws_launch(packed, scratch.data_ptr(), status)
            finally:
                self.leave()
            if status:
                self.fail(status)
            return launch.finish()

    def enter(self, tensors: Tensors) -> None:
        """For the simulator, before a launch. There is a tensor, a list or None for each argument and each buffer."""

    def leave(self) -> None:
        """For the simulator, after a launch."""

    def fail(self, status: int) -> None:
        message = f"{self.name}: {self._library.ws_error().decode(errors='replace')}"
        raise SharedMemoryError(message) if status == _OUT_OF_SHARED_MEMORY else self._failure(message)

    @property
    def _records(self) -> list[Any]:
        """Threads that race here must end with the same ones, since plans keep their addresses."""
        records: list[Any] = vars(self).get("_made") or vars(self).setdefault("_made", self._make_records())
        return records

    def _make_records(self) -> list[Any]:
        facts = []
        for fact in self.operator.variant_facts:
            value = None
            with suppress(ArithmeticError, TypeError):  # the binding declines any call that depends on it
                value = self.operator.evaluate(fact, self._known)
            facts.append(native.packed_value(self.operator, value))
        fields = -1 if self.processor.index is None else self.processor.index, len(self._branches), *self._branches
        numbers = struct.pack(f"32xP{len(fields)}q", id(self), *fields)
        return [ctypes.create_string_buffer(numbers + b"".join(facts)) for _ in range(2)]

    def _failure(self, message: str) -> LaunchError:
        return LaunchError(message)

    def _path(self) -> Path:
        """A prebuilt library serves. Else the siblings' parts are built too, so that no later size has to compile."""
        whole, part, alone = self.recipe, self.part, self.operator.alone(self.variant, self.processor.target)
        if path := _paths.get(whole) or _paths.get(part) or _paths.get(alone):
            return path
        for recipe in dict.fromkeys([whole, part, alone]):
            if path := find(recipe):
                return _paths.setdefault(recipe, path)
        others = [kernel.part for kernel in self.siblings if kernel.recipe == whole]
        if part != alone and part not in _spoilt:
            with suppress(BadInstance):
                return _paths.setdefault(part, self._built(part, others))
        try:
            path = self._built(alone, others if part == alone else [])
        except BadInstance as failure:
            raise blame_variant(self.operator, self.variant, self.processor.target, failure) from None
        _spoilt.add(part)
        return _paths.setdefault(alone, path)

    def _built(self, recipe: Recipe, others: Sequence[Recipe]) -> Path:
        return find_or_build(recipe, along_with=[*others, *native.pending_recipes(self.operator)])

    def _open(self) -> None:
        recipe, processor, entry_name = self.recipe, self.processor, self.operator.entry_name(self.variant)
        library = load_kernels(self._path())
        if (built_for := library.ws_warp_size()) != (lanes := processor.target.warp_size):
            raise LaunchError(f"{recipe} was built for warps of {built_for} lanes, and {processor.name} has {lanes}")
        if not (entry := library.ws_find(entry_name.encode())):
            raise BuildError(f"{recipe} has no variant '{entry_name}': generated/ is stale, so run python build.py")
        self._attach(library, entry)

    def _attach(self, library: Any, entry: int) -> None:
        self._library = library
        self._header = struct.pack("Pqq", entry, self.processor.smem_per_block, self.processor.multiprocessors)
        function = struct.pack("P", ctypes.cast(library.ws_launch, ctypes.c_void_p).value)
        self._records[0][:32] = function + self._header
        self.is_loaded = True
        native.install(self.operator)


def has_stale_libraries(namespace: str) -> bool:
    """Whether a header or a flag from outside the folder has changed since one of its libraries was loaded."""
    loaded = [path for recipe, path in list(_paths.items()) if recipe.namespace == namespace]
    return not all(inputs.still_hold(is_deployed=True) for inputs in map(Inputs.beside, loaded) if inputs)


def build_together(kernels: Iterable[Kernel]) -> None:
    """Build what these kernels lack side by side. A failure waits for the call that needs the kernel."""
    lacking = [kernel for kernel in kernels if not kernel.is_loaded]
    parts = {kernel.part: kernel.recipe for kernel in lacking}
    unloaded = [
        part
        for part, whole in parts.items()
        if part not in _paths and whole not in _paths and (part == whole or not find(whole))
    ]
    build_missing([*unloaded, *(recipe for kernel in lacking for recipe in native.pending_recipes(kernel.operator))])
