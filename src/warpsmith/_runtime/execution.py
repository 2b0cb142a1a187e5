"""Run an operator: the one place that allocates, stages and launches for every binding.

A small kernel takes less time than its call, so all that can be is worked out once for each plan, and the
common path through this file uses plain loops and few function calls.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import torch

from warpsmith._runtime import devices, overrides, staging
from warpsmith._runtime.checks import check_tensor
from warpsmith._runtime.library import Kernel, SimulatedKernel
from warpsmith._runtime.model import Buffer, Call, call_by_name
from warpsmith._runtime.operator import Operator
from warpsmith._runtime.planner import choose
from warpsmith._settings import raw_smem_limit

_MAX_PLANS = 4096

Tensors = Sequence[torch.Tensor]


@dataclass(frozen=True)
class _Plan:
    call: Call
    kernel: Kernel | None = None  # None: the reference
    outputs: Sequence[Callable[[], torch.Tensor]] = ()
    workspaces: Sequence[Callable[[], torch.Tensor] | None] = ()


def _allocator(buffer: Buffer, device: torch.device) -> Callable[[], torch.Tensor]:
    """torch.empty_strided parses its arguments faster than torch.empty."""
    shape, dtype = buffer
    strides = torch.empty(shape, dtype=torch.uint8, device="meta").stride()
    return partial(torch.empty_strided, tuple(shape), strides, dtype=dtype, device=device)


class Executor:
    """The real and fake kernels of an operator's two overloads."""

    def __init__(self, operator: Operator) -> None:
        self._operator = operator
        numbered = list(enumerate(operator.arguments))
        # The dispatcher drops trailing arguments that equal their defaults.
        self._defaults = tuple(argument.default for argument in operator.arguments)
        self._tensors = [(i, argument.align) for i, argument in numbered if argument.type in ("tensor", "seed")]
        self._floats = [i for i, argument in numbered if argument.type == "float"]
        self._mutated = [(i, slot) for slot, (i, _) in enumerate(self._tensors) if operator.arguments[i].mutated]
        self._plans: dict[tuple[object, ...], _Plan] = {}

    def run(self, *given: Any) -> Any:
        args = given + self._defaults[len(given) :]
        outputs = self._execute(self._plan(args), args, ())
        return outputs[0] if len(outputs) == 1 else tuple(outputs) or None

    def run_into(self, *given: Any) -> None:
        targets, args = self._split(given)
        plan = self._plan(args)
        self._check_targets(targets, plan.call, args[0].device)
        for index, target in enumerate(targets):
            staging.check_writable("out", target, targets[:index])
        for target, result in zip(targets, self._execute(plan, args, targets), strict=True):
            if result is not target:
                staging.write_back(target, result)
        torch.autograd.graph.increment_version(targets)

    def fake(self, *given: Any) -> Any:
        call = self._operator.describe(*given, *self._defaults[len(given) :])
        outputs = [given[0].new_empty(shape, dtype=dtype) for shape, dtype in call.outputs]
        return outputs[0] if len(outputs) == 1 else tuple(outputs) or None

    def fake_into(self, *given: Any) -> None:
        targets, args = self._split(given)
        self._check_targets(targets, self._operator.describe(*args), args[0].device)

    def _split(self, given: tuple[Any, ...]) -> tuple[Tensors, tuple[Any, ...]]:
        count = len(self._operator.outputs)
        return given[:count], given[count:] + self._defaults[len(given) - count :]

    def _check_targets(self, targets: Tensors, call: Call, device: torch.device) -> None:
        for index, (shape, dtype) in enumerate(call.outputs):
            check_tensor("out" if len(targets) == 1 else f"out[{index}]", targets[index], shape, dtype, device)

    def _plan(self, args: tuple[Any, ...]) -> _Plan:
        signature = [*args, overrides.current, raw_smem_limit()]
        for index, _ in self._tensors:
            if (tensor := args[index]) is not None:
                signature[index] = (tensor.shape, tensor.dtype, tensor.device)
        for index in self._floats:
            signature[index] = None
        plan = self._plans.get(key := tuple(signature))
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
            return _Plan(call)
        integers = [call.values[name] for name in operator.integers]
        for axis in operator.bound_at("device"):
            integers.append(list(axis.labels).index(variant[axis.name]) if axis.name in variant else -1)
        workspaces = call_by_name(operator.workspaces, {**call.values, **variant, "target": processor.target})
        kernel = (SimulatedKernel if processor.simulation else Kernel)(
            operator.recipe(variant, processor.target),
            operator.entry_name(variant),
            processor,
            inputs=len(self._tensors),
            buffers=len(call.outputs) + len(workspaces),
            floats=len(self._floats),
            integers=integers,
        )
        outputs = [_allocator(output, device) for output in call.outputs]
        return _Plan(call, kernel, outputs, [buffer and _allocator(buffer, device) for buffer in workspaces])

    def _execute(self, plan: _Plan, args: tuple[Any, ...], targets: Tensors) -> Tensors:
        for index, _ in self._mutated:
            if args[index] is not None:
                staging.check_writable(self._operator.arguments[index].name, args[index], ())
        if plan.kernel is None:
            return self._run_reference(args)

        tensors = []
        for index, align in self._tensors:
            tensor = args[index]
            tensors.append(tensor if tensor is None or staging.is_dense(tensor, align) else staging.dense_copy(tensor))
        outputs = []
        for index, allocate in enumerate(plan.outputs):
            in_place = targets and staging.can_write(targets[index], self._operator.outputs[index].align, tensors)
            outputs.append(targets[index] if in_place else allocate())
        tensors += outputs
        for workspace in plan.workspaces:
            tensors.append(workspace and workspace())
        plan.kernel.run(tensors, [args[index] for index in self._floats] if self._floats else ())

        for index, slot in self._mutated:
            if args[index] is not None:
                if tensors[slot] is not args[index]:
                    staging.write_back(args[index], tensors[slot])
                torch.autograd.graph.increment_version(args[index])
        return outputs

    @cached_property
    def _reference(self) -> Any:
        return self._operator.function(self._operator.reference)

    def _run_reference(self, args: tuple[Any, ...]) -> Tensors:
        with torch.no_grad():
            result = self._reference(*args)
        outputs = (result,) if isinstance(result, torch.Tensor) else result or ()
        return [output if output.is_contiguous() else staging.dense_copy(output) for output in outputs]
