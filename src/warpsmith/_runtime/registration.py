"""Make an operator known to PyTorch, as torch.ops.<namespace>.<name> and <name>.into."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

import torch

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
    parameters = [argument.schema for argument in operator.arguments]
    returns = ["Tensor?" if output.optional else "Tensor" for output in operator.outputs]
    define(operator.name, parameters, returns, executor.run, executor.fake, bool(operator.backward), library)
    if operator.backward:
        register_backward(library, operator, operator.backward)
    if operator.outputs:
        targets = [output.schema for output in operator.outputs]
        define(f"{operator.name}.into", targets + parameters, [], executor.run_into, executor.fake_into, False, library)
        written = [argument for argument in operator.arguments if argument.mutated]
        if written and all(argument.optional for argument in written):
            # AOTInductor fails on a call that could write to arguments, and is given none of them.
            pure = [re.sub(r"^Tensor\(\w+!\)", "Tensor", parameter) for parameter in parameters]
            define(f"{operator.name}.pure", pure, returns, executor.run, executor.fake, False, library)
    OPERATORS[operator.key] = operator
    return executor


def overload(operator: Operator, name: str) -> Any:
    return getattr(getattr(getattr(torch.ops, operator.namespace), operator.name), name)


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
