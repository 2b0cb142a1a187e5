"""An operator without a derivative runs with autograd on, and a backward pass through it raises."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_no_tangent
from warpsmith._core.runtime.model import tensors_in
from warpsmith._core.torch_private import below_autograd, is_exporting, written_arguments

_LIBRARY = torch.library.Library("warpsmith", "FRAGMENT")


class _NoContext:
    def save_for_backward(self, *tensors: Tensor | None) -> None:
        pass


def apply(function: Any, *arguments: object) -> Tensor:
    """Call an autograd.Function. torch.export would drop its gradient in silence, so there its operators refuse one."""
    y: Tensor = function.forward(_NoContext(), *arguments) if is_exporting() else function.apply(*arguments)
    return y


def refusing_gradient(tensor: Tensor, message: str) -> Tensor:
    """The same values, through which only a gradient of zero can flow back."""
    return _Refusal.apply(message, False, tensor)  # type: ignore[no-any-return, no-untyped-call]


def refused_gradient(grad: Tensor, like: Tensor, message: str) -> Tensor:
    """For a backward function: the gradient of `like`, which is zero if `grad` is, and otherwise raises."""
    zero: Tensor = torch.ops.warpsmith._refuse_gradient(grad, message)
    return zero.to(like.dtype).expand(like.shape)


def refusing_kernel(overload: Any, name: str, constants: Collection[int]) -> Callable[..., Any]:
    """For the dispatcher's Autograd key. `constants` are the places of results that are meant to have no gradient."""
    mutated = written_arguments(overload)
    message = (
        f"the results of {name} are for inference, and have no gradient. Detach them, or call it "
        "under torch.no_grad(). An operator of your own gets a gradient from its spec's `backward`"
    )

    def kernel(*args: Any) -> Any:
        tensors = tensors_in(*args)
        check_no_tangent(*tensors)
        tracked = [each for each in tensors if each.requires_grad] if torch.is_grad_enabled() else []
        written = tensors_in(*(args[place] for place in mutated if place < len(args))) if tracked else []
        if any(each.requires_grad and each.is_leaf for each in written):
            raise ValueError(f"{name} would change a leaf that requires grad; expected a call under torch.no_grad()")
        with below_autograd():
            result = overload(*args)
        if not tracked:
            return result

        def refusing(tensor: Tensor | None, in_place: bool) -> Any:
            if tensor is None or not tensor.is_floating_point():
                return tensor
            return _Refusal.apply(message, in_place, tensor, *(each for each in tracked if each is not tensor))  # type: ignore[no-untyped-call]

        for each in written:
            refusing(each, True)
        results = enumerate(result if isinstance(result, tuple) else (result,))
        refused = tuple(each if place in constants else refusing(each, False) for place, each in results)
        return refused if isinstance(result, tuple) else refused[0]

    return kernel


class _Refusal(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, message: str, in_place: bool, result: Tensor, *sources: Tensor) -> Tensor:
        ctx.message, ctx.layouts = message, [(each.shape, each.dtype) for each in (result, *sources)]
        if not in_place:
            return result.detach()
        ctx.mark_dirty(result)
        return result

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Sequence[Tensor | None]:
        # An operator raises, because torch.compile traces a backward pass whether or not it will run.
        zero = torch.ops.warpsmith._refuse_gradient(grad, ctx.message)
        return None, None, *(zero.to(dtype).expand(shape) for shape, dtype in ctx.layouts)


def _refuse(grad: Tensor, message: str) -> Tensor:
    """Compiled code hands zeros to a result that the loss leaves out, and then the gradient is zero."""
    if (grad.view(torch.uint8) if grad.itemsize == 1 else grad).any():
        raise RuntimeError(message)
    return _zero(grad, message)


def _zero(grad: Tensor, message: str) -> Tensor:
    return grad.new_zeros((), dtype=torch.float32)


_LIBRARY.define("_refuse_gradient(Tensor grad, str message) -> Tensor", tags=[torch.Tag.cudagraph_unsafe])
_LIBRARY.impl("_refuse_gradient", _refuse, "CompositeExplicitAutograd")
_LIBRARY.impl("_refuse_gradient", torch.library.fallthrough_kernel, "Autograd")
torch.library.register_fake("warpsmith::_refuse_gradient", _zero, lib=_LIBRARY)
