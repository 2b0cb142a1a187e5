"""The interpreter's side of a launch: lay the tensors out, allocate the outputs, and pack the kernel's Call."""

import math
import struct
from collections.abc import Mapping, Sequence
from typing import Any

import torch

from warpsmith._core.runtime import staging
from warpsmith._core.runtime.model import Call, Tensors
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
        self.tensors = {argument.name: self._staged(argument) for argument in operator.arguments}
        for index, (output, buffer) in enumerate(zip(operator.outputs, call.outputs, strict=True)):
            tensor = targets[index] if targets else None
            if buffer and (tensor is None or not staging.can_write(tensor, output.align, arguments)):
                tensor = staging.allocate(*buffer, arguments[0].device)
            self.tensors[output.name] = tensor

    def packed(self, branches: Sequence[int]) -> bytes:
        slots = self._operator.slots
        codes = "".join({"address": "P", "real": "d"}.get(slot.kind, "q") for slot in slots)
        return struct.pack(
            codes, *[branches[slot.position] if slot.kind == "branch" else self._field(slot) for slot in slots]
        )

    def fill_with_zeros(self) -> None:
        for output in self._operator.outputs:
            staging.fill_with_zeros(self.tensors[output.name] if output.zeroed else None)

    def finish(self) -> Tensors:
        """Writes back the copies of mutated arguments, and returns the outputs."""
        if mutated := [argument.name for argument in self._operator.arguments if argument.mutated]:
            staging.finish_writes([self._given[name] for name in mutated], [self.tensors[name] for name in mutated])
        return [self.tensors[output.name] for output in self._operator.outputs]

    def _count(self, workspace: Argument) -> int:
        operator, evaluate, known = self._operator, self._operator.evaluate, self._known
        if not workspace.shape or (workspace.when and not evaluate(workspace.when, known)):
            return 0
        count = math.prod(checked_count(operator, evaluate(dim, known), dim, workspace) for dim in workspace.shape.dims)
        return min(count, 2**63 - 1)  # which the arena refuses

    def _staged(self, argument: Argument) -> torch.Tensor | None:
        if argument.type not in ("tensor", "seed"):
            return None
        tensor: torch.Tensor | None = self._given[argument.name]
        if argument.stride_count:
            tensor, self._strides[argument.name] = staging.with_strides(argument, tensor)
            return tensor
        return None if tensor is None else staging.dense(argument, tensor)

    def _field(self, slot: Slot) -> float:
        kind, name, position = slot
        tensor = self.tensors.get(name)
        match kind:
            case "address" if tensor is not None:
                return tensor.data_ptr()
            case "dtype" if tensor is not None:
                argument = self._operator.arguments[self._operator.argument_names.index(name)]
                return dtypes_of(argument, self._known).index(tensor.dtype)
            case "real" | "integer":
                value: float | None = self._known[name]
                return 0 if value is None else value
            case "is_given":
                return self._known[name] is not None
            case "stride":
                return self._strides[name][position]
            case "count":
                return self._counts[name]
        return 0
