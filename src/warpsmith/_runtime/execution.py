"""Run an operator: the one place that allocates, stages and launches for every binding."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

from warpsmith._runtime import devices, overrides, staging
from warpsmith._runtime.checks import check_tensor
from warpsmith._runtime.library import Kernel
from warpsmith._runtime.model import Buffer, Call
from warpsmith._runtime.operator import Operator
from warpsmith._runtime.planner import choose
from warpsmith._settings import SMEM_LIMIT

_MAX_PLANS = 4096

Tensors = Sequence[torch.Tensor]


@dataclass(frozen=True)
class _Plan:
    call: Call
    device: torch.device
    kernel: Kernel | None  # None: the reference


def _allocate(buffers: Sequence[Buffer], device: torch.device) -> list[torch.Tensor]:
    return [torch.empty(shape, dtype=dtype, device=device) for shape, dtype in buffers]


def _as_result(outputs: Tensors) -> Any:
    return outputs[0] if len(outputs) == 1 else tuple(outputs) or None


class Executor:
    """The real and fake kernels of an operator's two overloads. Plans are memoised, as this is the hot path."""

    def __init__(self, operator: Operator) -> None:
        self._operator = operator
        numbered = list(enumerate(operator.arguments))
        self._defaults = tuple(argument.default for argument in operator.arguments)
        self._tensors = [(i, argument.align) for i, argument in numbered if argument.type in ("tensor", "seed")]
        self._mutated = [i for i, argument in numbered if argument.mutated]
        self._floats = [i for i, argument in numbered if argument.type == "float"]
        self._settings = [i for i, argument in numbered if argument.type in ("int", "bool", "axis")]
        self._plans: dict[tuple[object, ...], _Plan] = {}

    def run(self, *given: Any) -> Any:
        args = self._complete(given)
        plan = self._plan(args)
        return _as_result(self._execute(plan, args, None))

    def run_into(self, *given: Any) -> None:
        targets, args = self._split(given)
        plan = self._plan(args)
        self._check_targets(targets, plan.call, plan.device)
        for index, target in enumerate(targets):
            staging.check_writable("out", target, targets[:index])
        for target, result in zip(targets, self._execute(plan, args, targets), strict=True):
            if result is not target:
                staging.write_back(target, result)
        torch.autograd.graph.increment_version(targets)

    def fake(self, *given: Any) -> Any:
        call = self._operator.describe(*self._complete(given))
        return _as_result(_allocate(call.outputs, given[0].device))

    def fake_into(self, *given: Any) -> None:
        targets, args = self._split(given)
        self._check_targets(targets, self._operator.describe(*args), args[0].device)

    def _complete(self, given: tuple[Any, ...]) -> tuple[Any, ...]:
        """The dispatcher drops trailing arguments that equal their defaults."""
        return given + self._defaults[len(given) :]

    def _split(self, given: tuple[Any, ...]) -> tuple[Tensors, tuple[Any, ...]]:
        count = len(self._operator.outputs)
        return given[:count], self._complete(given[count:])

    def _check_targets(self, targets: Tensors, call: Call, device: torch.device) -> None:
        for index, (shape, dtype) in enumerate(call.outputs):
            check_tensor("out" if len(targets) == 1 else f"out[{index}]", targets[index], shape, dtype, device)

    def _plan(self, args: tuple[Any, ...]) -> _Plan:
        key: tuple[object, ...] = (overrides.current, os.environ.get(SMEM_LIMIT))
        for index, _ in self._tensors:
            tensor = args[index]
            key += (None,) if tensor is None else (tensor.shape, tensor.dtype, tensor.device)
        for index in self._settings:
            key += (args[index],)
        plan = self._plans.get(key)
        if plan is None:
            if len(self._plans) >= _MAX_PLANS:
                self._plans.clear()
            plan = self._plans[key] = self._make_plan(args)
        return plan

    def _make_plan(self, args: tuple[Any, ...]) -> _Plan:
        operator, device = self._operator, args[0].device
        call = operator.describe(*args)
        processor = devices.processor_for(device)
        variant = choose(operator, call, processor, overrides.current.pins_for(operator)).variant
        if processor is None:
            return _Plan(call, device, None)
        integers = [call.values[name] for name in operator.integers]
        for axis in operator.bound_at("device"):
            integers.append(list(axis.labels).index(variant[axis.name]) if axis.name in variant else -1)
        pointers = len(self._tensors) + len(call.outputs) + len(call.workspaces)
        recipe, entry = operator.recipe(variant, processor.target), operator.entry_name(variant)
        return _Plan(call, device, Kernel(recipe, entry, processor, pointers, len(self._floats), integers))

    def _execute(self, plan: _Plan, args: tuple[Any, ...], targets: Tensors | None) -> Tensors:
        for index in self._mutated:
            if args[index] is not None:
                staging.check_writable(self._operator.arguments[index].name, args[index], ())
        if plan.kernel is None:
            with torch.no_grad():
                result = self._operator.reference(*args)
            outputs = (result,) if isinstance(result, torch.Tensor) else result or ()
            return [output if output.is_contiguous() else staging.dense_copy(output) for output in outputs]

        inputs = {}
        fields = []
        for index, align in self._tensors:
            tensor = args[index]
            if tensor is not None:
                inputs[index] = tensor = tensor if staging.is_dense(tensor, align) else staging.dense_copy(tensor)
            fields.append(0 if tensor is None else tensor.data_ptr())
        if targets is None:
            outputs = _allocate(plan.call.outputs, plan.device)
        else:
            outputs = self._writable(targets, list(inputs.values()))
        buffers = outputs + _allocate(plan.call.workspaces, plan.device) if plan.call.workspaces else outputs
        for tensor in buffers:
            fields.append(tensor.data_ptr())
        for index in self._floats:
            fields.append(args[index])
        devices.on_current_stream(plan.device, partial(plan.kernel.launch, fields))

        for index in self._mutated:
            if index in inputs:
                if inputs[index] is not args[index]:
                    staging.write_back(args[index], inputs[index])
                torch.autograd.graph.increment_version(args[index])
        return outputs

    def _writable(self, targets: Tensors, inputs: Tensors) -> list[torch.Tensor]:
        """Each target itself if the kernel can write it in place, or else a stand-in."""
        return [
            target
            if staging.is_dense(target, output.align) and not staging.overlaps(target, inputs)
            else torch.empty(target.shape, dtype=target.dtype, device=target.device)
            for target, output in zip(targets, self._operator.outputs, strict=True)
        ]
