"""The FP8 formats. Their codes are held in the dtype of the GPU's matrix units, and their scales in float32."""

from typing import Any, ClassVar

import torch
from torch import Tensor

from warpsmith._core.runtime.staging import dense_copy
from warpsmith._families.fp8.quantize import fp8_to_fnuz, multiplies_fnuz, native_format, quantize_fp8_per_row
from warpsmith._families.fp8.scales import block_shape, covers_blocks, spread, widened
from warpsmith._families.linear import search
from warpsmith._families.linear.held import Bound, Form, Format, Held, check_rank
from warpsmith.generated.ops import fp8_linear, fp8_moe
from warpsmith.generated.shared.gemm import SCALE_BLOCK

_FNUZ_NAN, _OCP_NAN = 0x80, 0x7F


def _is_converted(held: Held) -> bool:
    """It was given as e4m3fn, and is held as e4m3fnuz."""
    return held.codes.dtype != held.form.data_dtype


def _factors(held: Held) -> Tensor:
    assert held.factors is not None
    return held.factors


class _Fp8(Format):
    bits, data_dtypes = 8.1, (torch.float8_e4m3fn, torch.float8_e4m3fnuz)
    accumulation: ClassVar[str]

    def hold(self, data: Tensor, scales: Tensor) -> Held:
        check_rank(data)
        factors = widened("scales", scales)
        # One block is also a whole tensor. Its shape tells them apart, so that a format survives a checkpoint.
        blocks = covers_blocks(factors, data, "scales") or list(factors.shape) == block_shape(data)
        form = Form((Fp8Blocks if blocks else Fp8Rows).name, tuple(data.shape), data.dtype, scales.dtype)
        # A tensor that is mapped from a safetensors file may start anywhere, and each call would copy it.
        codes = data if data.is_contiguous() and data.data_ptr() % 16 == 0 else dense_copy(data)
        return self.native(Held(form, codes, factors.contiguous()))

    def data(self, held: Held) -> Tensor:
        if not _is_converted(held):
            return held.codes.detach()
        codes = held.codes.view(torch.uint8)
        return codes.masked_fill(codes == _FNUZ_NAN, _OCP_NAN).view(held.form.data_dtype)

    def scales(self, held: Held) -> Tensor:
        return self._factors_as_given(held).to(held.form.scales_dtype)

    def dequantize(self, held: Held, dtype: torch.dtype) -> Tensor:
        factors = spread(_factors(held), held.codes, self.rows_per_scale > 1)
        return held.codes.float().mul_(factors).to(dtype)

    def linear(self, form: Form, codes: Tensor, factors: Any) -> Bound:
        return fp8_linear, (codes, factors, self.accumulation)

    def moe(self, up: Held, down: Held) -> Bound:
        return fp8_moe, (down.form.shape[1], up.codes, down.codes, up.factors, down.factors, self.accumulation)

    def coding_of(self, held: Held) -> str:
        return "e4m3fn" if held.codes.dtype == torch.float8_e4m3fn else "e4m3fnuz"

    def empty_like(self, weight: Tensor, group_size: int | None) -> dict[str, Tensor]:
        shape = block_shape(weight) if self.rows_per_scale > 1 else weight.shape[:-1]
        data = weight.new_empty(weight.shape, dtype=native_format(weight.device))
        return {"data": data, "scales": weight.new_empty(shape, dtype=torch.float32)}

    def native(self, held: Held) -> Held:
        converts = held.form.data_dtype == torch.float8_e4m3fn and multiplies_fnuz(held.codes.device)
        if converts == _is_converted(held):
            return held
        if converts:
            return Held(held.form, *fp8_to_fnuz(held.codes, _factors(held)))
        return Held(held.form, self.data(held), self._factors_as_given(held))

    def check_overwrite(self, old: Held, new: Held) -> None:
        if (given := _factors(new).numel()) != (expected := _factors(old).numel()):
            raise ValueError(
                f"the checkpoint has {given} scales; expected {expected}. If it is meant to have another kind of "
                "scales, load it with assign=True"
            )

    def overwrite(self, old: Held, new: Held) -> Held:
        if new.form.data_dtype not in (old.form.data_dtype, torch.float8_e4m3fn):  # e4m3fn cannot hold its codes
            return self.hold(*(each.to(old.codes.device, copy=True) for each in (new.data(), new.scales())))
        codes, factors = self.data(new), self._factors_as_given(new)
        if codes.dtype != old.codes.dtype:
            codes, factors = fp8_to_fnuz(codes, factors)
        _factors(old).copy_(factors.reshape(_factors(old).shape))
        old.codes.copy_(codes)
        return self.native(old._replace(form=new.form))

    def _factors_as_given(self, held: Held) -> Tensor:
        return _factors(held) / 2 if _is_converted(held) else _factors(held).detach()


class Fp8Rows(_Fp8):
    name, accumulation = "fp8_row", "promoted"

    def quantize(self, rows: Tensor, data: Tensor, scales: Tensor, *extras: Tensor) -> None:
        quantize_fp8_per_row(rows, out=(data, scales))


class Fp8Blocks(_Fp8):
    name, accumulation, rows_per_scale = "fp8_block", "block_scaled", SCALE_BLOCK

    def quantize(self, rows: Tensor, data: Tensor, scales: Tensor, *extras: Tensor) -> None:
        search.fp8_blocks(rows, data, scales)
