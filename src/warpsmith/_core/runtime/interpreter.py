"""Runs an operator's model in Python, for CPU tensors and for whatever its binding declines."""

from collections.abc import Sequence
from typing import Any

import torch

from warpsmith._core.runtime import lengths, staging
from warpsmith._core.runtime.checks import check_tensor
from warpsmith._core.runtime.model import Call, Tensors, as_result, first_tensor, named_tensors
from warpsmith._core.runtime.operator import Operator
from warpsmith._core.runtime.plans import Plans
from warpsmith._core.runtime.sizing import describe
from warpsmith._core.runtime.symbolic import symbolic_outputs


class Interpreter:
    def __init__(self, operator: Operator) -> None:
        self._operator, self.plans = operator, Plans(operator)

    def run(self, *given: Any) -> Any:
        """Takes the arguments of PyTorch's schema, and then `out` or None."""
        operator, (*arguments, out) = self._operator, given
        call = describe(operator, arguments)
        targets = None if out is None else as_tuple(operator, out)
        if targets:
            check_targets(operator, targets, call, first_tensor(arguments).device)
            for index, target in enumerate(targets):
                if target is not None:
                    staging.check_writable(operator.out, target, (each for each in targets[:index] if each is not None))
        if kernel := self.plans.kernel_for(call, arguments):
            results = lengths.trimmed(operator, kernel.run(call, arguments, targets))
        else:
            results = _run_reference(operator, call, arguments)
        if targets:
            staging.finish_writes(targets, results)
        return as_result(results)


def fake_results(operator: Operator, arguments: Sequence[Any]) -> Any:
    call = describe(operator, arguments)
    outputs = symbolic_outputs(operator, arguments, call) if call.is_symbolic else call.outputs
    first, buffers = first_tensor(arguments), lengths.with_unknown_lengths(operator, outputs)
    return as_result([each and first.new_empty(each[0], dtype=each[1]) for each in buffers])


def check_targets(operator: Operator, targets: Tensors, call: Call, device: torch.device) -> None:
    for index, (target, buffer) in enumerate(zip(targets, call.outputs, strict=not call.is_symbolic)):
        name = operator.out if len(targets) == 1 else f"{operator.out}[{index}]"
        if (target is None) != (buffer is None):
            found, expected = ("None", "a tensor") if buffer else ("a tensor", "None, as this call has no such result")
            raise ValueError(f"{name} is {found}; expected {expected}")
        if buffer:
            check_tensor(name, target, *buffer, device)


def _run_reference(operator: Operator, call: Call, arguments: Sequence[Any]) -> Tensors:
    for argument, value in zip(operator.arguments, arguments, strict=True):
        for name, tensor in named_tensors(argument.name, value).items() if argument.mutated else ():
            staging.check_writable(name, tensor, ())
    with torch.no_grad():
        results = reference_results(operator, call, arguments)
    for output, result, buffer in zip(operator.outputs, results, call.outputs, strict=False):
        if output.counter and buffer and result is not None and len(result) > (bound := buffer[0][0]):
            raise ValueError(f"{operator.reference} gives {output.counter} = {len(result)}; expected at most {bound}")
    return [each if each is None or each.is_contiguous() else staging.dense_copy(each) for each in results]


def reference_results(operator: Operator, call: Call, arguments: Sequence[Any]) -> Tensors:
    """The reference cannot see the spec's sizes, so it may return an optional output that the call leaves out."""
    results = as_tuple(operator, operator.function(operator.reference)(*operator.grouped(arguments)))
    if len(results) != len(call.outputs):
        return results
    return [result if buffer else None for result, buffer in zip(results, call.outputs, strict=True)]


def as_tuple(operator: Operator, result: Any) -> Tensors:
    if result is None:
        return [None] * len(operator.outputs)
    return (result,) if isinstance(result, torch.Tensor) else result
