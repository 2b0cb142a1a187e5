"""Run an operator: the one place that allocates, stages and launches for every binding.

A small kernel takes less time than its call, so the common path through this file makes few function calls.
"""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

import torch

from warpsmith._runtime import overrides, staging
from warpsmith._runtime.checks import check_tensor
from warpsmith._runtime.model import Call
from warpsmith._runtime.operator import Operator
from warpsmith._runtime.plan import Plan, make_plan
from warpsmith._settings import raw_smem_limit

MAX_PLANS = 4096

Tensors = Sequence[torch.Tensor]


class Executor:
    """The real and fake kernels of an operator's two overloads."""

    def __init__(self, operator: Operator, fixed: Collection[str] = ()) -> None:
        """The caller vouches that the `fixed` tensors are contiguous and aligned."""
        self._operator = operator
        numbered = list(enumerate(operator.arguments))
        # The dispatcher drops trailing arguments that equal their defaults.
        self._defaults = tuple(argument.default for argument in operator.arguments)
        self._tensors = [i for i, argument in numbered if argument.type in ("tensor", "seed")]
        self._floats = [i for i, argument in numbered if argument.type == "float"]
        self._mutated = [i for i in self._tensors if operator.arguments[i].mutated]
        slots = enumerate(operator.arguments[i] for i in self._tensors)
        self._unchecked = [(slot, argument) for slot, argument in slots if argument.name not in fixed]
        self._plans: dict[tuple[object, ...], Plan] = {}

    def run(self, *given: Any) -> Any:
        args = given + self._defaults[len(given) :]
        return self.run_plan(self._plan(args), args)

    def run_plan(self, plan: Plan, args: Sequence[Any]) -> Any:
        outputs = self._execute(plan, args, ())
        return outputs[0] if len(outputs) == 1 else tuple(outputs) or None

    def run_into(self, *given: Any) -> None:
        targets, args = self._split(given)
        plan = self._plan(args)
        self._check_targets(targets, plan.call, args[0].device)
        for index, target in enumerate(targets):
            staging.check_writable(self._operator.out, target, targets[:index])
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
        out = self._operator.out
        for index, (shape, dtype) in enumerate(call.outputs):
            check_tensor(out if len(targets) == 1 else f"{out}[{index}]", targets[index], shape, dtype, device)

    def _plan(self, args: tuple[Any, ...]) -> Plan:
        signature = [*args, overrides.current, raw_smem_limit()]
        for index in self._tensors:
            if (tensor := args[index]) is not None:
                signature[index] = (tensor.shape, tensor.dtype, tensor.device)
        for index in self._floats:
            signature[index] = None
        plan = self._plans.get(key := tuple(signature))
        if plan is None:
            if len(self._plans) >= MAX_PLANS:
                self._plans.clear()
            plan = self._plans[key] = make_plan(self._operator, args)
        return plan

    def _execute(self, plan: Plan, args: Sequence[Any], targets: Tensors) -> Tensors:
        if plan.gpu is not None and torch._C._cuda_getDevice() != plan.gpu:
            with torch.cuda.device(plan.gpu):
                return self._execute(plan, args, targets)
        tensors, staged = [args[index] for index in self._tensors], []
        for slot, argument in self._unchecked:
            tensor, align = tensors[slot], argument.align
            if tensor is not None and (not tensor.is_contiguous() or (align > 1 and tensor.data_ptr() % align)):
                if argument.mutated:
                    staging.check_writable(argument.name, tensor, ())
                if plan.kernel is not None:
                    tensors[slot] = staging.dense_copy(tensor)
                    staged += [(tensor, tensors[slot])] * argument.mutated
        if plan.kernel is None:
            return self._run_reference(args)

        outputs = self._writable(plan, targets, tensors) if targets else [allocate() for allocate in plan.outputs]
        tensors += outputs
        for workspace in plan.workspaces:
            tensors.append(workspace and workspace())
        floats = [args[index] for index in self._floats] if self._floats else ()
        # The public spellings of this call, and of the one for the device, take microseconds.
        stream = 0 if plan.gpu is None else torch._C._cuda_getCurrentRawStream(plan.gpu)
        plan.kernel.launch(tensors, plan.carving, floats, plan.integers, stream)

        if self._mutated:
            for target, copy in staged:
                staging.write_back(target, copy)
            torch._C._increment_version([args[index] for index in self._mutated if args[index] is not None])
        return outputs

    def _writable(self, plan: Plan, targets: Tensors, inputs: Sequence[torch.Tensor | None]) -> list[torch.Tensor]:
        """Each target itself if the kernel can write it in place, or else a stand-in."""
        return [
            target if staging.can_write(target, output.align, inputs) else allocate()
            for target, output, allocate in zip(targets, self._operator.outputs, plan.outputs, strict=True)
        ]

    @cached_property
    def _reference(self) -> Any:
        return self._operator.function(self._operator.reference)

    def _run_reference(self, args: Sequence[Any]) -> Tensors:
        with torch.no_grad():
            result = self._reference(*args)
        outputs = (result,) if isinstance(result, torch.Tensor) else result or ()
        return [output if output.is_contiguous() else staging.dense_copy(output) for output in outputs]
