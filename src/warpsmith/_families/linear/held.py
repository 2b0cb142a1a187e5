"""A quantised weight as the kernels take it, and the way to and from a checkpoint's layout."""

from typing import NamedTuple

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_tensor, expect, wrong_shape
from warpsmith._core.runtime.model import spelled
from warpsmith._core.runtime.staging import dense_copy
from warpsmith._families.fp8.quantize import fp8_to_fnuz, multiplies_fnuz
from warpsmith._families.fp8.scales import block_shape, covers_blocks, widened
from warpsmith._families.mx4 import panels
from warpsmith._families.mx4.interface import planar_bytes

ACCUMULATIONS = {"fp8_row": "promoted", "fp8_block": "block_scaled"}  # how the kernels add up each format

_FP8 = (torch.float8_e4m3fn, torch.float8_e4m3fnuz)
_MXFP4 = (torch.uint8, torch.float4_e2m1fn_x2)
_FNUZ_NAN, _OCP_NAN = 0x80, 0x7F


class Form(NamedTuple):
    format: str
    shape: tuple[int, ...]
    data_dtype: torch.dtype  # as they were given
    scales_dtype: torch.dtype


class Held(NamedTuple):
    form: Form
    codes: Tensor  # FP8 in the dtype of the GPU's matrix units, or MXFP4 panels
    factors: Tensor | None  # FP8's scales, in float32

    @property
    def is_converted(self) -> bool:
        """It was given as e4m3fn, and is held as e4m3fnuz."""
        return self.factors is not None and self.codes.dtype != self.form.data_dtype

    def data(self) -> Tensor:
        if self.factors is None:
            return panels.data_of(self.codes, *self.form.shape[-2:]).view(self.form.data_dtype)
        if not self.is_converted:
            return self.codes.detach()
        codes = self.codes.view(torch.uint8)
        return codes.masked_fill(codes == _FNUZ_NAN, _OCP_NAN).view(self.form.data_dtype)

    def scales(self) -> Tensor:
        if self.factors is None:
            return panels.scales_of(self.codes, *self.form.shape[-2:]).view(self.form.scales_dtype)
        return (self.factors / 2 if self.is_converted else self.factors.detach()).to(self.form.scales_dtype)

    def to(self, device: torch.device | str | int) -> "Held":
        device = torch.device(device)
        with torch.inference_mode(False):
            return Held(
                self.form, self.codes.to(device), None if self.factors is None else self.factors.to(device)
            ).native()

    def native(self) -> "Held":
        """For the matrix units of the device that it is on."""
        converts = self.form.data_dtype == torch.float8_e4m3fn and multiplies_fnuz(self.codes.device)
        if self.factors is None or converts == self.is_converted:
            return self
        if converts:
            return Held(self.form, *fp8_to_fnuz(self.codes, self.factors))
        return Held(self.form, self.data(), self.factors / 2)

    def overwrite(self, new: "Held") -> None:
        """In place, so that a CUDA graph and any layer that shares the weight follow."""
        with torch.no_grad():
            if self.factors is not None and new.factors is not None:
                codes, factors = (new.data(), new.factors / (1 + new.is_converted))
                if codes.dtype != self.codes.dtype:
                    codes, factors = fp8_to_fnuz(codes, factors)
                self.factors.copy_(factors.reshape(self.factors.shape))
            self.codes.copy_(new.codes if self.factors is None else codes)


@torch.inference_mode(False)  # an inference tensor has no version, by which a copy knows that it is stale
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
    return Held(form, _aligned(data), factors.contiguous()).native()


def _check_rank(data: Tensor) -> None:
    if data.dim() not in (2, 3):
        raise wrong_shape("data", data, "the rows of a weight of [N, K] or [E, N, K]")


def _aligned(data: Tensor) -> Tensor:
    """Or each call would copy it. A tensor that is mapped from a safetensors file may start anywhere."""
    is_ready = data.is_contiguous() and data.data_ptr() % 16 == 0
    return data if is_ready else dense_copy(data)
