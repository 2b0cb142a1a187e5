"""What surrounds a binding's compiled code: the dispatcher's entry points, `out=`, and the reference."""

from collections.abc import Sequence
from typing import Any

import torch

from warpsmith._core.runtime import staging
from warpsmith._core.runtime.checks import check_tensor
from warpsmith._core.runtime.model import Call
from warpsmith._core.runtime.operator import Operator

Tensors = Sequence[torch.Tensor | None]


class Executor:
    """The real and fake kernels of an operator's overloads."""

    def __init__(self, operator: Operator) -> None:
        self._operator = operator
        # The dispatcher drops trailing arguments that equal their defaults.
        self._defaults = tuple(argument.default for argument in operator.arguments)

    def run(self, *given: Any) -> Any:
        return self._operator.run(*given, *self._defaults[len(given) :])

    def run_into(self, *given: Any) -> None:
        operator, (targets, args) = self._operator, self._split(given)
        self._check_targets(targets, operator.describe(*args), args[0].device)
        in_place = []
        for index, (target, output) in enumerate(zip(targets, operator.outputs, strict=True)):
            if target is not None:
                staging.check_writable(operator.out, target, (each for each in targets[:index] if each is not None))
            in_place.append(target if target is not None and staging.can_write(target, output.align, args) else None)
        staging.finish_writes(targets, as_tuple(operator, operator.run(*args, in_place)))

    def fake(self, *given: Any) -> Any:
        call = self._describe_fake((*given, *self._defaults[len(given) :]))
        return _as_result([each and given[0].new_empty(each[0], dtype=each[1]) for each in call.outputs])

    def fake_into(self, *given: Any) -> None:
        targets, args = self._split(given)
        self._check_targets(targets, self._describe_fake(args), args[0].device)

    def _describe_fake(self, args: Sequence[Any]) -> Call:
        return self._operator.describe(*args, min=torch.sym_min, max=torch.sym_max)

    def _split(self, given: tuple[Any, ...]) -> tuple[Tensors, tuple[Any, ...]]:
        count = len(self._operator.outputs)
        return given[:count], given[count:] + self._defaults[len(given) - count :]

    def _check_targets(self, targets: Tensors, call: Call, device: torch.device) -> None:
        out = self._operator.out
        for index, (target, buffer) in enumerate(zip(targets, call.outputs, strict=True)):
            name = out if len(targets) == 1 else f"{out}[{index}]"
            if (target is None) != (buffer is None):
                found, expected = (
                    ("None", "a tensor") if buffer else ("a tensor", "None, as this call has no such result")
                )
                raise ValueError(f"{name} is {found}; expected {expected}")
            if buffer:
                check_tensor(name, target, *buffer, device)


def run_reference(operator: Operator, args: Sequence[Any]) -> Any:
    for argument, value in zip(operator.arguments, args, strict=True):
        if argument.mutated and value is not None:
            staging.check_writable(argument.name, value, ())
    with torch.no_grad():
        outputs = reference_results(operator, args)
    return _as_result([each if each is None or each.is_contiguous() else staging.dense_copy(each) for each in outputs])


def reference_results(operator: Operator, args: Sequence[Any]) -> Tensors:
    """The reference cannot see the spec's sizes, so it may return an optional output that the call leaves out."""
    results = as_tuple(operator, operator.function(operator.reference)(*operator.grouped(args)))
    if len(results) != len(operator.outputs) or not any(output.optional for output in operator.outputs):
        return results
    return [
        result if buffer else None for result, buffer in zip(results, operator.describe(*args).outputs, strict=True)
    ]


def as_tuple(operator: Operator, result: Any) -> Tensors:
    if result is None:
        return [None] * len(operator.outputs)
    return (result,) if isinstance(result, torch.Tensor) else result


def _as_result(outputs: Tensors) -> Any:
    return outputs[0] if len(outputs) == 1 else tuple(outputs) or None
