"""A quantised layer runs with autograd on, but asking it for a gradient is an error and never a silent zero."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import torch
from torch import Tensor

from warpsmith._runtime.checks import check_no_grad, check_no_tangent
from warpsmith._runtime.eager import is_tracked
from warpsmith._runtime.registration import define


def without_gradient(
    operator: Callable[..., Tensor], arguments: Sequence[Any], out: Tensor | None, *sources: Tensor | None
) -> Tensor:
    """`sources` are the arguments that could require grad."""
    if not is_tracked(*sources):
        return operator(*arguments, out=out)
    check_no_tangent(*sources)
    if out is not None:
        check_no_grad("out", *sources)
        return operator(*arguments, out=out)
    tracked = [source for source in sources if source is not None and source.requires_grad]
    result: Tensor = _InferenceOnly.apply(operator(*arguments), *tracked)  # type: ignore[no-untyped-call]
    return result


class _InferenceOnly(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, result: Tensor, *sources: Tensor) -> Tensor:
        ctx.save_for_backward(*sources)
        return result.clone()  # an input that is returned as it is could not be changed in place

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        # An operator raises, because torch.compile traces this whether or not it will run.
        never = torch.ops.warpsmith._refuse_gradient(grad)
        return None, *(never.to(source.dtype).expand(source.shape) for source in ctx.saved_tensors)


def _refuse(grad: Tensor) -> NoReturn:
    raise RuntimeError(
        "ws.linear, ws.moe and the quantised layers are for inference, and have no gradient: "
        "train the model before quantising it, or detach their results"
    )


define("_refuse_gradient", ["Tensor grad"], ["Tensor"], _refuse, lambda grad: grad.new_empty(()))
