"""An operator with most of its arguments fixed, for a module that calls it at every step.

Checking and keying two dozen arguments takes longer than a small batch's kernels, so here it is done once.
"""

from collections.abc import Mapping
from typing import Any

import torch

from warpsmith._runtime import overrides
from warpsmith._runtime.checks import expect
from warpsmith._runtime.eager import is_plain_call
from warpsmith._runtime.execution import MAX_PLANS, Executor
from warpsmith._runtime.operator import OPERATORS
from warpsmith._runtime.plan import Plan, make_plan
from warpsmith._settings import raw_smem_limit


class Bound:
    """Takes the arguments that `known` lacks, which are tensors, in the spec's order.

    The known ones have the right types, and their tensors are contiguous, aligned and never resized.
    """

    def __init__(self, name: str, known: Mapping[str, Any]) -> None:
        self._operator = operator = OPERATORS[name]
        self._binding, self._executor = operator.binding, Executor(operator, fixed=known.keys())
        self._args = [known.get(argument.name) for argument in operator.arguments]
        self._open = [i for i, argument in enumerate(operator.arguments) if argument.name not in known]
        self._names = [argument.name for argument in operator.arguments]
        self._plans: dict[tuple[object, ...], Plan] = {}

    def __call__(self, *tensors: torch.Tensor | None) -> Any:
        args = self._with(tensors)
        if not is_plain_call(*tensors):
            return self._binding(**dict(zip(self._names, args, strict=True)))
        signature: list[object] = [overrides.current, raw_smem_limit()]
        for tensor in tensors:
            signature.append(tensor is not None and (tensor.layout, tensor.shape, tensor.dtype, tensor.device))
        plan = self._plans.get(key := tuple(signature))
        if plan is None:
            if len(self._plans) >= MAX_PLANS:
                self._plans.clear()
            plan = self._plans[key] = make_plan(self._operator, self._typed(args))
        return self._executor.run_plan(plan, args)

    def check(self, *tensors: torch.Tensor | None) -> None:
        """Raise as a call would."""
        self._operator.describe(*self._typed(self._with(tensors)))

    def fixed_tensors(self) -> list[torch.Tensor]:
        return [value for value in self._args if isinstance(value, torch.Tensor)]

    def _with(self, tensors: tuple[torch.Tensor | None, ...]) -> list[Any]:
        args = self._args.copy()
        for index, tensor in zip(self._open, tensors, strict=True):
            args[index] = tensor
        return args

    def _typed(self, args: list[Any]) -> list[Any]:
        for index in self._open:
            if args[index] is not None or not self._operator.arguments[index].optional:
                expect(self._names[index], args[index], torch.Tensor)
        return args
