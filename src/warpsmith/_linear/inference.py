"""A quantised layer runs with autograd on, but asking it for a gradient is an error and never a silent zero.

These are the `backward` functions of its operators, so that the error is part of any exported or traced graph too.
"""

from collections.abc import Mapping
from typing import Any, NoReturn

import torch
from torch import Tensor

from warpsmith._runtime.registration import define
from warpsmith.generated.shared.moe import Layer


def of_product(grad: Tensor, x: Tensor, *rest: Any) -> dict[str, Tensor]:
    *_, bias, wide_bias, _offsets = rest
    return _refused(grad, {"x": x, "bias": bias, "wide_bias": wide_bias})


def of_layer(grad: Tensor, x: Tensor, *rest: Any) -> dict[str, Tensor]:
    [layer] = [each for each in rest if isinstance(each, Layer)]
    return _refused(grad, {"x": x, **layer._asdict()})


def _refused(grad: Tensor, arguments: Mapping[str, object]) -> dict[str, Tensor]:
    # An operator raises, because torch.compile traces a backward pass whether or not it will run.
    never = torch.ops.warpsmith._refuse_gradient(grad)
    tensors = {name: each for name, each in arguments.items() if isinstance(each, Tensor) and each.is_floating_point()}
    return {name: never.to(each.dtype).expand(each.shape) for name, each in tensors.items()}


def _refuse(grad: Tensor) -> NoReturn:
    raise RuntimeError(
        "ws.linear, ws.moe and the quantised layers are for inference, and have no gradient: "
        "train the model before quantising it, or detach their results"
    )


define("_refuse_gradient", ["Tensor grad"], ["Tensor"], _refuse, lambda grad: grad.new_empty(()))
