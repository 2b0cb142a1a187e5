"""Run an operator: the one place that allocates, stages and launches for every binding."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

from warpsmith._runtime import devices, overrides, staging
from warpsmith._runtime.checks import check_tensor
from warpsmith._runtime.library import Kernel, SimulatedKernel
from warpsmith._runtime.model import Buffer, Call, call_by_name
from warpsmith._runtime.operator import Operator
from warpsmith._runtime.planner import choose
from warpsmith._settings import SMEM_LIMIT

_MAX_PLANS = 4096

Tensors = Sequence[torch.Tensor]


@dataclass(frozen=True)
class _Plan:
    call: Call
    device: torch.device
    kernel: Kernel | None = None  # None: the reference
    workspaces: Sequence[Buffer | None] = ()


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
            return _Plan(call, device)
        integers = [call.values[name] for name in operator.integers]
        for axis in operator.bound_at("device"):
            integers.append(list(axis.labels).index(variant[axis.name]) if axis.name in variant else -1)
        workspaces = call_by_name(operator.workspaces, {**call.values, **variant, "target": processor.target})
        pointers = len(self._tensors) + len(call.outputs) + len(workspaces)
        recipe, entry = operator.recipe(variant, processor.target), operator.entry_name(variant)
        kind = SimulatedKernel if processor.simulation else Kernel
        return _Plan(call, device, kind(recipe, entry, processor, pointers, len(self._floats), integers), workspaces)

    def _execute(self, plan: _Plan, args: tuple[Any, ...], targets: Tensors | None) -> Tensors:
        mutated = [index for index in self._mutated if args[index] is not None]
        for index in mutated:
            staging.check_writable(self._operator.arguments[index].name, args[index], ())
        if plan.kernel is None:
            return self._run_reference(args)

        inputs = {index: staging.dense(args[index], align) for index, align in self._tensors}
        if targets is None:
            outputs = _allocate(plan.call.outputs, plan.device)
        else:
            outputs = self._writable(targets, [tensor for tensor in inputs.values() if tensor is not None])
        buffers: list[torch.Tensor | None] = [*outputs]
        for workspace in plan.workspaces:
            buffers += _allocate([workspace], plan.device) if workspace else [None]
        plan.kernel.run(plan.device, [*inputs.values()], buffers, [args[index] for index in self._floats])

        for index in mutated:
            if (staged := inputs[index]) is not None and staged is not args[index]:
                staging.write_back(args[index], staged)
            torch.autograd.graph.increment_version(args[index])
        return outputs

    def _run_reference(self, args: tuple[Any, ...]) -> Tensors:
        with torch.no_grad():
            result = self._operator.reference(*args)
        outputs = (result,) if isinstance(result, torch.Tensor) else result or ()
        return [output if output.is_contiguous() else staging.dense_copy(output) for output in outputs]

    def _writable(self, targets: Tensors, inputs: Tensors) -> list[torch.Tensor]:
        """Each target itself if the kernel can write it in place, or else a stand-in."""
        return [
            target
            if staging.is_dense(target, output.align) and not staging.overlaps(target, inputs)
            else torch.empty(target.shape, dtype=target.dtype, device=target.device)
            for target, output in zip(targets, self._operator.outputs, strict=True)
        ]
