"""What surrounds a binding's compiled code: the dispatcher's entry points, `out=`, and the reference."""

from collections.abc import Sequence
from typing import Any

import torch

from warpsmith._runtime import staging
from warpsmith._runtime.checks import check_tensor
from warpsmith._runtime.model import Call
from warpsmith._runtime.operator import Operator
from warpsmith._torch_private import increment_versions

Tensors = Sequence[torch.Tensor]


class Executor:
    """The real and fake kernels of an operator's two overloads."""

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
            staging.check_writable(operator.out, target, targets[:index])
            in_place.append(target if staging.can_write(target, output.align, args) else None)
        for target, result in zip(targets, as_tuple(operator.run(*args, in_place)), strict=True):
            if result is not target:
                staging.write_back(target, result)
        increment_versions(targets)

    def fake(self, *given: Any) -> Any:
        call = self._describe_fake((*given, *self._defaults[len(given) :]))
        return _as_result([given[0].new_empty(shape, dtype=dtype) for shape, dtype in call.outputs])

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
        for index, (shape, dtype) in enumerate(call.outputs):
            check_tensor(out if len(targets) == 1 else f"{out}[{index}]", targets[index], shape, dtype, device)


def run_reference(operator: Operator, args: Sequence[Any]) -> Any:
    for argument, value in zip(operator.arguments, args, strict=True):
        if argument.mutated and value is not None:
            staging.check_writable(argument.name, value, ())
    with torch.no_grad():
        outputs = as_tuple(operator.function(operator.reference)(*operator.grouped(args)))
    return _as_result([output if output.is_contiguous() else staging.dense_copy(output) for output in outputs])


def as_tuple(result: Any) -> Tensors:
    return (result,) if isinstance(result, torch.Tensor) else result or ()


def _as_result(outputs: Tensors) -> Any:
    return outputs[0] if len(outputs) == 1 else tuple(outputs) or None
