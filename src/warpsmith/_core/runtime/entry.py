"""A call of an operator's function that its binding has declined, or that torch.compile traces.

It checks the arguments' types, for which the dispatcher would raise RuntimeError, and picks the way to the kernel.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch.compiler import is_compiling

from warpsmith._core.runtime import checks
from warpsmith._core.runtime.eager import is_plain_call, is_tracked
from warpsmith._core.runtime.model import spelled, tensors_in
from warpsmith._core.runtime.operator import Operator
from warpsmith._core.runtime.registration import has_pure_overload, overload
from warpsmith._core.torch_private import call_without_mode, has_only_default_device_mode


class Entry:
    """It keeps tuples of constants, since torch.compile guards on every attribute that it reads."""

    def __init__(self, operator: Operator) -> None:
        model, arguments = operator.model, operator.arguments
        classes = {group.name: group.kind for group in operator.groups}
        self._operator, self._out = operator, operator.out
        self._parameters = tuple((each.name, each.type, classes.get(each.name)) for each in model.parameters)
        self._arguments = tuple((each.name, each.kind, each.optional, bool(each.length)) for each in arguments)
        self._tensors = tuple(place for place, each in enumerate(arguments) if each.type == "tensor")
        self._seeds = tuple(
            (place, *_condition(operator, place)) for place, each in enumerate(arguments) if each.type == "seed"
        )
        self._targets = len(model.outputs), any(output.optional for output in model.outputs)
        self._is_seen_by_autograd, self._has_backward = model.is_seen_by_autograd, bool(model.backward)
        self._default = overload(operator, "default")
        self._into = overload(operator, "into") if model.out else self._default
        self._pure = overload(operator, "pure") if has_pure_overload(operator) else self._default
        self._mutated = tuple(place for place, each in enumerate(arguments) if each.mutated)

    def call(self, *given: Any) -> Any:
        if not is_compiling() and has_only_default_device_mode():
            return call_without_mode(self._operator.call, *given)
        values, out = self._checked(given)
        tensors = tensors_in(*[values[place] for place in self._tensors])
        is_direct = is_plain_call(*tensors) and not (self._is_seen_by_autograd and is_tracked(*tensors))
        if self._has_backward:
            checks.check_no_tangent(*tensors)
        if out is not None:
            if self._is_seen_by_autograd:
                checks.check_no_grad(self._out, *tensors)
            targets = checks.expect_out(self._out, out, *self._targets)
        for place, is_needed, places in self._seeds:
            scalars = [
                spelled(values[each]) if isinstance(values[each], torch.dtype) else values[each] for each in places
            ]
            name, generator = self._arguments[place][0], values[place]
            values[place] = checks.draw_seed(name, generator, tensors[0].device) if is_needed(*scalars) else None
        if out is None:
            if is_direct:
                return self._operator.run(*values, None)
            return (self._pure if all(values[place] is None for place in self._mutated) else self._default)(*values)
        if is_direct and is_plain_call(*targets):
            self._operator.run(*values, out if len(targets) == 1 else tuple(targets))
        else:
            self._into(*targets, *values)
        return out

    def _checked(self, given: tuple[Any, ...]) -> tuple[list[Any], Any]:
        """The arguments of PyTorch's schema, and `out`."""
        flat, out = [], None
        for (name, kind, group), value in zip(self._parameters, given, strict=True):
            if kind == "out":
                out = value
            else:
                flat += [value] if group is None else [*checks.expect(name, value, group)]
        pairs = zip(self._arguments, flat, strict=True)
        values = [checks.expect_argument(each[0], value, *each[1:]) for each, value in pairs]
        checks.check_not_empty(self._arguments[0][0], values[0])
        return values, out


def _condition(operator: Operator, place: int) -> tuple[Callable[..., object], tuple[int, ...]]:
    """Whether a seed is needed, as a function of the arguments at these places."""
    if (when := operator.arguments[place].when) is None:
        return lambda: True, ()
    return when.compiled(), tuple(map(operator.argument_names.index, when.names))
