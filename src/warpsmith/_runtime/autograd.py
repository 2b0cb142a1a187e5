"""Connect a spec's `backward` function to autograd."""

from typing import Any

import torch

from warpsmith._runtime.operator import Operator


def register_backward(library: torch.library.Library, operator: Operator, formula: str) -> None:
    """The formula takes each output's gradient, then the arguments, and returns gradients by argument name."""

    def remember(ctx: Any, inputs: tuple[Any, ...], output: object) -> None:
        ctx.save_for_backward(*(value if isinstance(value, torch.Tensor) else None for value in inputs))
        ctx.scalars = [None if isinstance(value, torch.Tensor) else value for value in inputs]

    def backward(ctx: Any, *incoming: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        saved = zip(ctx.saved_tensors, ctx.scalars, strict=True)
        arguments = operator.grouped([scalar if tensor is None else tensor for tensor, scalar in saved])
        gradients = operator.function(formula)(*incoming, *arguments)
        # Arguments that the dispatcher dropped, for being defaults, get no entry.
        return tuple(gradients.get(argument.name) for argument in operator.arguments[: len(ctx.needs_input_grad)])

    torch.library.register_autograd(f"{library.ns}::{operator.name}", backward, setup_context=remember, lib=library)
