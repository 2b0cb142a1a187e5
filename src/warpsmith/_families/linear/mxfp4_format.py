"""The MXFP4 format. Its codes and scales are held together, in the panels that templates/mx4/decoder.h decodes."""

from typing import Any

import torch
from torch import Tensor

from warpsmith._families.fp8.scales import FLOATS
from warpsmith._families.linear import search
from warpsmith._families.linear.held import Bound, Form, Format, Held, check_rank, empty_rows
from warpsmith._families.mx4 import panels
from warpsmith._families.mx4.interface import mxfp4_dequantize, planar_bytes
from warpsmith.generated.ops import mxfp4_mm, mxfp4_moe
from warpsmith.generated.shared.mx4 import SCALE_GROUP


class Mxfp4(Format):
    name, bits, stores_bytes, k_multiple = "mxfp4", 4.4, True, SCALE_GROUP
    data_dtypes = (torch.uint8, torch.float4_e2m1fn_x2)

    def claims(self, data: Tensor, scales: Tensor) -> bool:
        return data.dtype in self.data_dtypes and scales.dtype != torch.float8_e4m3fn

    def hold(self, data: Tensor, scales: Tensor) -> Held:
        codes, exponents = planar_bytes(data, scales)
        check_rank(codes)
        form = Form(self.name, (*codes.shape[:-1], 2 * codes.shape[-1]), data.dtype, scales.dtype)
        return Held(form, panels.to_panels(codes, exponents), None)

    def data(self, held: Held) -> Tensor:
        return panels.data_of(held.codes, *held.form.shape[-2:]).view(held.form.data_dtype)

    def scales(self, held: Held) -> Tensor:
        return panels.scales_of(held.codes, *held.form.shape[-2:]).view(held.form.scales_dtype)

    def empty_like(self, weight: Tensor, group_size: int | None) -> dict[str, Tensor]:
        data, scales = empty_rows(weight, 2, torch.uint8), empty_rows(weight, SCALE_GROUP, torch.uint8)
        return {"data": data.view(torch.float4_e2m1fn_x2), "scales": scales.view(torch.float8_e8m0fnu)}

    def quantize(self, rows: Tensor, data: Tensor, scales: Tensor, *extras: Tensor) -> None:
        search.mxfp4(rows, data.view(torch.uint8), scales.view(torch.uint8))

    def dequantize(self, held: Held, dtype: torch.dtype) -> Tensor:
        return mxfp4_dequantize(held.data(), held.scales(), dtype=dtype if dtype in FLOATS else torch.float32).to(dtype)

    def linear(self, form: Form, codes: Tensor, factors: Any) -> Bound:
        return mxfp4_mm, (form.shape[-2], form.shape[-1], codes)

    def moe(self, up: Held, down: Held) -> Bound:
        return mxfp4_moe, (*down.form.shape[1:], up.codes, down.codes)
