"""Connect a spec's `backward` function to autograd."""

from collections.abc import Mapping
from typing import Any

import torch

from warpsmith._core.runtime.interpreter import as_tuple
from warpsmith._core.runtime.model import map_tensors, tensors_in
from warpsmith._core.runtime.named_dtypes import dtype_of
from warpsmith._core.runtime.operator import Operator
from warpsmith._core.runtime.refusal import refused_gradient

_SAVED = torch.empty(0, device="cpu")  # marks the place of a tensor that autograd keeps


def register_backward(library: torch.library.Library, overload: str, operator: Operator, formula: str) -> None:
    """The formula takes the gradients of the differentiable outputs, the arguments, and by name the saved outputs."""
    outputs, names = operator.outputs, [argument.name for argument in operator.arguments]
    saved_names = [output.name for output in outputs if output.saved]

    def remember(ctx: Any, inputs: tuple[Any, ...], output: object) -> None:
        results = list(zip(outputs, as_tuple(operator, output), strict=True))
        ctx.save_for_backward(*(result for each, result in results if each.saved), *tensors_in(*inputs))
        pairs = zip(operator.arguments, inputs, strict=True)
        values = [dtype_of(value) if argument.kind is torch.dtype else value for argument, value in pairs]
        ctx.values = [map_tensors(lambda _: _SAVED, value) for value in values]
        ctx.mark_non_differentiable(
            *(result for each, result in results if not each.differentiable and result is not None)
        )

    def backward(ctx: Any, *incoming: torch.Tensor | None) -> tuple[Any, ...]:
        tensors = iter(ctx.saved_tensors)
        saved = dict(zip(saved_names, tensors, strict=False))
        values = [map_tensors(lambda _: next(tensors), value) for value in ctx.values]
        wanted = [grad for grad, output in zip(incoming, outputs, strict=True) if output.differentiable]
        gradients = checked_gradients(operator, operator.function(formula)(*wanted, *operator.grouped(values), **saved))

        def refused(name: str, tensor: torch.Tensor) -> Any:
            message = f"{formula}, the backward function of {operator.name}, returns no gradient for {name}"
            message += ". If it is meant to have none, return None for it"
            return sum(refused_gradient(grad, tensor, message) for grad in wanted if grad is not None)

        def gradient_of(name: str, value: Any, is_needed: Any) -> Any:
            if not isinstance(is_needed, (list, tuple)):
                return (gradients[name] if name in gradients else refused(name, value)) if is_needed else None
            if name not in gradients:
                return [refused(name, item) if needs else None for item, needs in zip(value, is_needed, strict=True)]
            return list(gradients[name] or [None] * len(value))

        # Arguments that the dispatcher dropped, for being defaults, get no entry.
        return tuple(map(gradient_of, names, values, ctx.needs_input_grad))

    torch.library.register_autograd(f"{library.ns}::{overload}", backward, setup_context=remember, lib=library)


def checked_gradients(operator: Operator, gradients: object) -> Mapping[str, Any]:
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
