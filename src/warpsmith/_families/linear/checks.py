"""The argument checks that ws.linear and ws.moe share. They name arguments as those functions do."""

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_tensor, expect, wrong_shape
from warpsmith._core.runtime.model import spelled
from warpsmith._families.fp8.scales import FLOATS, widened
from warpsmith._families.linear.held import Held

ACTIVATION_DTYPES = (torch.bfloat16, torch.float16)


def check_activations(x: Tensor, name: str, weight: Held, rows: str | None = None) -> None:
    """If `rows` names the first dimension, x has two."""
    if expect("x", x, Tensor).dtype not in ACTIVATION_DTYPES:
        raise TypeError(f"the dtype of x is {spelled(x.dtype)}; expected bfloat16 or float16")
    columns = weight.form.shape[-1]
    if (x.dim() != 2 if rows else x.dim() == 0) or x.shape[-1] != columns:
        raise wrong_shape("x", x, f"[{rows or '...'}, {columns}], to go with {name}")
    check_device(name, weight, x)


def check_device(name: str, weight: Held, x: Tensor) -> None:
    if weight.codes.device != x.device:
        raise ValueError(f"{name} is on {weight.codes.device}; expected {x.device}, like the first argument")


def narrow_or_wide(
    name: str, tensor: Tensor | None, shape: tuple[int, ...], x: Tensor
) -> tuple[Tensor | None, Tensor | None]:
    """The kernels read it in x's dtype or in float32, as one of two arguments."""
    if tensor is None:
        return None, None
    check_tensor(name, expect(name, tensor, Tensor), shape, tensor.dtype, x.device)
    return (tensor, None) if tensor.dtype == x.dtype else (None, widened(name, tensor, FLOATS))
