"""Make an operator known to PyTorch, as torch.ops.warpsmith.<name> and <name>.into."""

from collections.abc import Callable
from typing import Any

import torch

from warpsmith._runtime.autograd import register_backward
from warpsmith._runtime.execution import Executor
from warpsmith._runtime.operator import OPERATORS, Operator

# Library rather than custom_op, whose wrappers cost more than the rest of a call.
LIBRARY = torch.library.Library("warpsmith", "FRAGMENT")


def register(operator: Operator) -> Callable[..., Any]:
    """Returns the function that the dispatcher will call."""
    executor = Executor(operator)
    parameters = [argument.schema for argument in operator.arguments]
    returns = ["Tensor"] * len(operator.outputs)
    define(operator.name, parameters, returns, executor.run, executor.fake, differentiable=bool(operator.backward))
    if operator.backward:
        register_backward(LIBRARY, operator, operator.backward)
    if operator.outputs:
        targets = [output.schema for output in operator.outputs]
        define(f"{operator.name}.into", targets + parameters, [], executor.run_into, executor.fake_into)
    OPERATORS[operator.name] = operator
    return executor.run


def define(
    name: str,
    parameters: list[str],
    returns: list[str],
    real: Callable[..., Any],
    fake: Callable[..., Any],
    differentiable: bool = False,
) -> None:
    LIBRARY.define(f"{name}({', '.join(parameters)}) -> ({', '.join(returns)})", tags=[torch.Tag.pt2_compliant_tag])
    LIBRARY.impl(name, real, "CPU")
    LIBRARY.impl(name, real, "CUDA")
    torch.library.register_fake(f"{LIBRARY.ns}::{name}", fake, lib=LIBRARY)
    if not differentiable:
        # By default PyTorch would mark results as requiring grad, and then only warn in the backward pass.
        LIBRARY.impl(name, torch.library.fallthrough_kernel, "Autograd")
