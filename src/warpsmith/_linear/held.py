"""A quantised weight as the kernels take it, and the way to and from a checkpoint's layout."""

from typing import NamedTuple

import torch
from torch import Tensor

from warpsmith._fp8.scales import block_shape, covers_blocks, widened
from warpsmith._mx4 import panels
from warpsmith._mx4.interface import planar_bytes
from warpsmith._runtime.checks import check_tensor, expect, wrong_shape
from warpsmith._runtime.model import spelled
from warpsmith._runtime.staging import dense_copy

_FP8 = (torch.float8_e4m3fn, torch.float8_e4m3fnuz)
_MXFP4 = (torch.uint8, torch.float4_e2m1fn_x2)


class Form(NamedTuple):
    format: str
    shape: tuple[int, ...]
    data_dtype: torch.dtype  # as they were given
    scales_dtype: torch.dtype


class Held(NamedTuple):
    form: Form
    codes: Tensor  # FP8 as it is, or MXFP4 panels
    factors: Tensor | None  # FP8's scales, in float32

    def data(self) -> Tensor:
        if self.factors is not None:
            return self.codes.detach()
        return panels.data_of(self.codes, *self.form.shape[-2:]).view(self.form.data_dtype)

    def scales(self) -> Tensor:
        if self.factors is not None:
            return self.factors.detach().to(self.form.scales_dtype)
        return panels.scales_of(self.codes, *self.form.shape[-2:]).view(self.form.scales_dtype)

    def to(self, device: torch.device | str | int) -> "Held":
        device = torch.device(device)
        return Held(self.form, self.codes.to(device), None if self.factors is None else self.factors.to(device))


def hold(data: Tensor, scales: Tensor) -> Held:
    data, scales = expect("data", data, Tensor).detach(), expect("scales", scales, Tensor).detach()
    if data.dtype not in _FP8 + _MXFP4:
        expected = ", ".join(map(spelled, _FP8 + _MXFP4))
        raise TypeError(f"the dtype of data is {spelled(data.dtype)}; expected one of {expected}")
    check_tensor("scales", scales, scales.shape, scales.dtype, data.device)
    if data.dtype in _MXFP4:
        codes, exponents = planar_bytes(data, scales)
        _check_rank(codes)
        shape = *codes.shape[:-1], 2 * codes.shape[-1]
        return Held(Form("mxfp4", shape, data.dtype, scales.dtype), panels.to_panels(codes, exponents), None)
    _check_rank(data)
    factors = widened("scales", scales)
    # One block is also a whole tensor. Its shape tells them apart, so that a format survives a checkpoint.
    blocks = covers_blocks(factors, data, "scales") or list(factors.shape) == block_shape(data)
    form = Form("fp8_block" if blocks else "fp8_row", tuple(data.shape), data.dtype, scales.dtype)
    return Held(form, _aligned(data), factors.contiguous())


def _check_rank(data: Tensor) -> None:
    if data.dim() not in (2, 3):
        raise wrong_shape("data", data, "the rows of a weight of [N, K] or [E, N, K]")


def _aligned(data: Tensor) -> Tensor:
    """Or each call would copy it. A tensor that is mapped from a safetensors file may start anywhere."""
    is_ready = data.is_contiguous() and data.data_ptr() % 16 == 0
    return data if is_ready else dense_copy(data)
