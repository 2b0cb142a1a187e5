"""Connect a spec's `backward` function to autograd."""

from collections.abc import Mapping
from typing import Any

import torch

from warpsmith._core.runtime.interpreter import as_tuple
from warpsmith._core.runtime.named_dtypes import dtype_of
from warpsmith._core.runtime.operator import Operator
from warpsmith._core.runtime.refusal import refused_gradient


def register_backward(library: torch.library.Library, overload: str, operator: Operator, formula: str) -> None:
    """The formula takes the gradients of the differentiable outputs, the arguments, and by name the saved outputs."""
    outputs, names = operator.outputs, [argument.name for argument in operator.arguments]
    saved_names = [output.name for output in outputs if output.saved]

    def remember(ctx: Any, inputs: tuple[Any, ...], output: object) -> None:
        results = list(zip(outputs, as_tuple(operator, output), strict=True))
        tensors = [value if isinstance(value, torch.Tensor) else None for value in inputs]
        ctx.save_for_backward(*tensors, *(result for each, result in results if each.saved))
        pairs = zip(operator.arguments, inputs, strict=True)
        values = [dtype_of(value) if argument.kind is torch.dtype else value for argument, value in pairs]
        ctx.scalars = [None if isinstance(value, torch.Tensor) else value for value in values]
        ctx.mark_non_differentiable(
            *(result for each, result in results if not each.differentiable and result is not None)
        )

    def backward(ctx: Any, *incoming: torch.Tensor | None) -> tuple[torch.Tensor | None, ...]:
        tensors, count = ctx.saved_tensors, len(ctx.scalars)
        pairs = zip(tensors[:count], ctx.scalars, strict=True)
        arguments = operator.grouped([scalar if tensor is None else tensor for tensor, scalar in pairs])
        wanted = [grad for grad, output in zip(incoming, outputs, strict=True) if output.differentiable]
        saved = dict(zip(saved_names, tensors[count:], strict=True))
        gradients = checked_gradients(operator, operator.function(formula)(*wanted, *arguments, **saved))

        def gradient_of(name: str, tensor: torch.Tensor) -> torch.Tensor | None:
            if name in gradients:
                return gradients[name]
            message = f"{formula}, the backward function of {operator.name}, returns no gradient for {name}"
            message += ". If it is meant to have none, return None for it"
            return sum(refused_gradient(grad, tensor, message) for grad in wanted if grad is not None)  # type: ignore[return-value]

        # Arguments that the dispatcher dropped, for being defaults, get no entry.
        given = zip(names, tensors, ctx.needs_input_grad, strict=False)
        return tuple(gradient_of(name, tensor) if is_needed else None for name, tensor, is_needed in given)

    torch.library.register_autograd(f"{library.ns}::{overload}", backward, setup_context=remember, lib=library)


def checked_gradients(operator: Operator, gradients: object) -> Mapping[str, torch.Tensor | None]:
    names = [argument.name for argument in operator.arguments if argument.type == "tensor"]
    what = f"{operator.backward}, the backward function of {operator.name}, returns"
    if not isinstance(gradients, Mapping):
        raise TypeError(
            f"{what} a {type(gradients).__name__}; expected a dict by argument name, as in {{{names[0]!r}: ...}}"
        )
    scalars = {argument.name for argument in operator.arguments} - set(names)
    for key, value in gradients.items():
        if key not in names and not (key in scalars and value is None):
            raise ValueError(f"{what} a gradient for {key!r}; expected the names of its tensors: {', '.join(names)}")
    return gradients
