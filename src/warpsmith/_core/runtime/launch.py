"""The interpreter's side of a launch: lay the tensors out, allocate the outputs, and pack the kernel's Call."""

import ctypes
import math
import struct
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any

import torch

from warpsmith._core.runtime import staging
from warpsmith._core.runtime.model import Call, Tensors, first_tensor, map_tensors, named_tensors, tensors_in
from warpsmith._core.runtime.operator import Operator
from warpsmith._core.runtime.sizing import checked_count, dtypes_of
from warpsmith.codegen.model import Argument
from warpsmith.codegen.packing import Slot


class Launch:
    """`variant` has the kernel's axes and its target."""

    def __init__(
        self,
        operator: Operator,
        call: Call,
        arguments: Sequence[Any],
        targets: Tensors | None,
        variant: Mapping[str, Any],
    ) -> None:
        self._operator, self._known = operator, {**call.known, **variant}
        self._given = dict(zip(operator.argument_names, arguments, strict=True))
        self._strides: dict[str, Sequence[int]] = {}
        self._counts = {workspace.name: self._count(workspace) for workspace in operator.model.workspaces}
        self._arrays: list[object] = []  # those that the packed Call points to
        self.tensors: dict[str, Any] = {argument.name: self._staged(argument) for argument in operator.arguments}
        self._check_copies()
        buffers = [*call.outputs, *[((), torch.int64)] * len(operator.model.counters)]
        for output, buffer, tensor in zip_longest(operator.buffers, buffers, targets or ()):
            if buffer and (tensor is None or not staging.can_write(tensor, output.align, arguments)):
                tensor = staging.allocate(buffer[0], buffer[1], first_tensor(arguments).device)
            self.tensors[output.name] = tensor

    def packed(self, branches: Sequence[int]) -> bytes:
        slots = self._operator.slots
        codes = "".join({"address": "P", "items": "P", "real": "d"}.get(slot.kind, "q") for slot in slots)
        return struct.pack(
            codes, *[branches[slot.position] if slot.kind == "branch" else self._field(slot) for slot in slots]
        )

    def fill_with_zeros(self) -> None:
        for output in self._operator.buffers:
            staging.fill_with_zeros(self.tensors[output.name] if output.zeroed else None)

    def finish(self) -> Tensors:
        """Writes back the copies of mutated arguments, and returns the outputs and then the counters."""
        if mutated := [argument.name for argument in self._operator.arguments if argument.mutated]:
            staging.finish_writes(*(tensors_in(*map(each.get, mutated)) for each in (self._given, self.tensors)))
        return [self.tensors[output.name] for output in self._operator.buffers]

    def _check_copies(self) -> None:
        """Writing a copy back would undo what the kernel wrote to the same memory through another argument."""
        written = [
            (name, given, staged)
            for each in self._operator.arguments
            if each.mutated
            for (name, given), staged in zip(
                named_tensors(each.name, self._given[each.name]).items(),
                tensors_in(self.tensors[each.name]),
                strict=True,
            )
        ]
        for name, given, _ in (each for each in written if each[1] is not each[2] and each[1].numel()):
            for other_name, other, _ in written:
                if other_name != name and other.numel() and staging.surely_overlap(given, other):
                    raise ValueError(f"{name} overlaps {other_name}, and both are written; expected separate memory")

    def _count(self, workspace: Argument) -> int:
        operator, evaluate, known = self._operator, self._operator.evaluate, self._known
        if not workspace.shape or (workspace.when and not evaluate(workspace.when, known)):
            return 0
        count = math.prod(checked_count(operator, evaluate(dim, known), dim, workspace) for dim in workspace.shape.dims)
        return min(count, 2**63 - 1)  # which the arena refuses

    def _staged(self, argument: Argument) -> Any:
        if argument.type not in ("tensor", "seed"):
            return None
        tensor: torch.Tensor | None = self._given[argument.name]
        if argument.stride_count:
            tensor, self._strides[argument.name] = staging.with_strides(argument, tensor)
            return tensor
        return map_tensors(partial(staging.dense, argument), tensor)

    def _field(self, slot: Slot) -> float:
        kind, name, position = slot
        tensor = self.tensors.get(name)
        match kind:
            case "address" if tensor is not None:
                return int(tensor.data_ptr())
            case "dtype" if tensor is not None:
                argument = self._operator.arguments[self._operator.argument_names.index(name)]
                return dtypes_of(argument, self._known).index(tensor.dtype)
            case "real" | "integer":
                value: float | None = self._known[name]
                return 0 if value is None else value
            case "items":
                items = self._known[name] if tensor is None else [each.data_ptr() for each in tensor]
                self._arrays.append(array := (ctypes.c_int64 * len(items))(*items))
                return ctypes.addressof(array)
            case "length":
                return len(self._known[name] if tensor is None else tensor)
            case "is_given":
                return self._known[name] is not None
            case "stride":
                return self._strides[name][position]
            case "count":
                return self._counts[name]
        return 0
