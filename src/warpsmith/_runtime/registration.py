"""Make an operator known to PyTorch, as torch.ops.<namespace>.<name> and <name>.into."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

import torch

from warpsmith._runtime import named_dtypes
from warpsmith._runtime.autograd import register_backward
from warpsmith._runtime.execution import Executor
from warpsmith._runtime.operator import OPERATORS, SHIPPED, Operator


@cache
def _library(namespace: str) -> torch.library.Library:
    # Library rather than custom_op, whose wrappers cost more than the rest of a call.
    return torch.library.Library(namespace, "FRAGMENT")


LIBRARY = _library(SHIPPED)


def register(operator: Operator) -> Executor:
    executor, library = Executor(operator), _library(operator.namespace)

    def add(name: str, parameters: list[str], returns: list[str], *functions: Callable[..., Any]) -> None:
        formula = operator.backward if name == "default" else None
        forms = {name: (parameters, functions)}
        if named_dtypes.are_among(parameters):
            taking_names = tuple(named_dtypes.taking_names(each, parameters) for each in functions)
            forms[name + named_dtypes.SUFFIX] = named_dtypes.as_strings(parameters), taking_names
        for form, (schema, (real, fake)) in forms.items():
            whole_name = f"{operator.name}.{form}".removesuffix(".default")
            define(whole_name, schema, returns, real, fake, bool(formula), library)
            if formula:
                register_backward(library, whole_name, operator, formula)

    parameters = [argument.schema for argument in operator.arguments]
    returns = ["Tensor?" if output.optional else "Tensor" for output in operator.outputs]
    add("default", parameters, returns, executor.run, executor.fake)
    if operator.outputs:
        targets = [output.schema for output in operator.outputs]
        add("into", targets + parameters, [], executor.run_into, executor.fake_into)
        written = [argument for argument in operator.arguments if argument.mutated]
        if written and all(argument.optional for argument in written):
            # AOTInductor fails on a call that could write to arguments, and is given none of them.
            pure = [re.sub(r"^Tensor\(\w+!\)", "Tensor", parameter) for parameter in parameters]
            add("pure", pure, returns, executor.run, executor.fake)
    OPERATORS[operator.key] = operator
    return executor


def in_dispatcher(operator: Operator, name: str) -> Any:
    return getattr(getattr(getattr(torch.ops, operator.namespace), operator.name), name)


def overload(operator: Operator, name: str) -> Any:
    """What a binding calls for that overload."""
    plain = in_dispatcher(operator, name)
    if not named_dtypes.are_among([argument.schema for argument in operator.arguments]):
        return plain
    return named_dtypes.when_exporting(in_dispatcher(operator, name + named_dtypes.SUFFIX), plain)


def define(
    name: str,
    parameters: list[str],
    returns: list[str],
    real: Callable[..., Any],
    fake: Callable[..., Any],
    differentiable: bool = False,
    library: torch.library.Library = LIBRARY,
) -> None:
    library.define(f"{name}({', '.join(parameters)}) -> ({', '.join(returns)})", tags=[torch.Tag.pt2_compliant_tag])
    library.impl(name, real, "CPU")
    library.impl(name, real, "CUDA")
    torch.library.register_fake(f"{library.ns}::{name}", fake, lib=library)
    if not differentiable:
        # By default PyTorch would mark results as requiring grad, and then only warn in the backward pass.
        library.impl(name, torch.library.fallthrough_kernel, "Autograd")
