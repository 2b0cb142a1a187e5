"""INT4, NVFP4, and FP8 beside activations of 16 bits. Each has a Coding in templates/weight_only."""

from abc import abstractmethod
from typing import Any

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_dtype, wrong_shape
from warpsmith._families.fp8.scales import block_shape, covers_blocks, spread, spread_blocks, widened
from warpsmith._families.linear import search
from warpsmith._families.linear.fp8_formats import Fp8Rows
from warpsmith._families.linear.held import Bound, Form, Format, Held, check_rank, empty_rows
from warpsmith._families.weight_only.codings import (
    INT4_CODINGS,
    LAYOUTS,
    NVFP4_BLOCK,
    ZERO_BITS,
    data_of,
    nvfp4_scales_of,
    values_of,
    viewed,
    words_of,
)
from warpsmith.codegen.expressions import ceil_div
from warpsmith.generated.ops import weight_only_mm, weight_only_moe
from warpsmith.generated.shared.gemm import PANEL_DEPTH, SCALE_BLOCK

GROUP_SIZES = tuple(INT4_CODINGS)  # largest first. A group may also be a whole row
SYMMETRIC_ZERO = 8


def kernel_group_size(size: int) -> int:
    """A whole row of any other length repeats its scale in each panel."""
    return size if size in GROUP_SIZES else PANEL_DEPTH


class _WeightOnly(Format):
    @abstractmethod
    def coding(self, form: Form) -> str: ...

    def coding_of(self, held: Held) -> str:
        return self.coding(held.form)

    def data(self, held: Held) -> Tensor:
        return viewed(data_of(self.coding(held.form), held.codes, *held.form.shape[-2:]), held.form.data_dtype)

    def dequantize(self, held: Held, dtype: torch.dtype) -> Tensor:
        values = values_of(self.coding(held.form), held.codes, *held.form.shape[-2:])
        return (values if held.factors is None else values.mul_(spread(held.factors, values, blocks=False))).to(dtype)

    def linear(self, form: Form, codes: Tensor, factors: Any) -> Bound:
        return weight_only_mm, (form.shape[-2], form.shape[-1], self.coding(form), codes, factors)

    def moe(self, up: Held, down: Held) -> Bound:
        if (coding := self.coding(up.form)) != self.coding(down.form):
            raise ValueError(
                f"down has groups of {down.form.group_size}; expected {up.form.group_size}, like up. "
                "Give quantize_weight one group_size for both"
            )
        return weight_only_moe, (*down.form.shape[1:], coding, up.codes, down.codes, up.factors, down.factors)

    def check_overwrite(self, old: Held, new: Held) -> None:
        kinds = [(self.coding(each.form), each.factors is not None and each.factors.numel()) for each in (old, new)]
        if kinds[0] != kinds[1]:
            raise ValueError("the checkpoint has another number of scales. If it is meant to, load it with assign=True")

    def _held(self, form: Form, data: Tensor, scales: Tensor, factors: Tensor | None = None) -> Held:
        panels = LAYOUTS[self.coding(form)].pack(viewed(data, torch.uint8), viewed(scales, torch.uint8))
        return Held(form, panels, factors)


class Int4(_WeightOnly):
    name, bits, data_dtypes, extras, k_multiple = "int4", 4.6, (torch.int32,), ("zeros",), GROUP_SIZES[-1]

    def coding(self, form: Form) -> str:
        return INT4_CODINGS.get(form.group_size) or INT4_CODINGS[PANEL_DEPTH]

    def hold(self, data: Tensor, scales: Tensor, zeros: Tensor | None = None) -> Held:
        check_rank(data)
        check_dtype("scales", scales, torch.float16, torch.bfloat16)
        *rows, k = shape = (*data.shape[:-1], 8 * data.shape[-1])
        sizes = {(*rows, k // size): size for size in GROUP_SIZES if k % size == 0} | {(*rows, 1): k}
        if scales.shape not in sizes:
            raise wrong_shape("scales", scales, f"{' or '.join(str(list(each)) for each in sizes)}, to go with data")
        extras = () if zeros is None else ("zeros",)
        form = Form(self.name, shape, data.dtype, scales.dtype, sizes[scales.shape], scales.shape, extras)
        words = scales.float().view(torch.int32) & ~ZERO_BITS | _checked_zeros(zeros, scales)
        return self._held(form, data, words.expand(*rows, ceil_div(k, kernel_group_size(form.group_size))))

    def scales(self, held: Held) -> Tensor:
        return (self._words(held) & ~ZERO_BITS).view(torch.float32).to(held.form.scales_dtype)

    def zeros(self, held: Held) -> Tensor:
        return (self._words(held) & ZERO_BITS).byte()

    def empty_like(self, weight: Tensor, group_size: int | None) -> dict[str, Tensor]:
        size = group_size or next(each for each in GROUP_SIZES if weight.shape[-1] % each == 0)
        scales_dtype = torch.float16 if weight.dtype == torch.float16 else torch.bfloat16
        return {"data": empty_rows(weight, 8, torch.int32), "scales": empty_rows(weight, size, scales_dtype)}

    def quantize(self, rows: Tensor, data: Tensor, scales: Tensor, *extras: Tensor) -> None:
        search.int4(rows, data, scales)

    def _words(self, held: Held) -> Tensor:
        return words_of(self.coding(held.form), held.codes, *held.form.shape[-2:])[..., : held.form.scales_shape[-1]]


def _checked_zeros(zeros: Tensor | None, scales: Tensor) -> Tensor | int:
    if zeros is None:
        return SYMMETRIC_ZERO
    check_dtype("zeros", zeros, torch.uint8)
    if zeros.shape != scales.shape:
        raise wrong_shape("zeros", zeros, f"{list(scales.shape)}, like scales")
    if zeros.numel() and not zeros.is_meta and (most := int(zeros.max())) > 15:
        raise ValueError(f"zeros has {most}; expected codes, from 0 to 15")
    return zeros


class Nvfp4(_WeightOnly):
    name, bits, stores_bytes, extras, k_multiple = "nvfp4", 4.6, True, ("global_scale",), NVFP4_BLOCK
    data_dtypes = (torch.uint8, torch.float4_e2m1fn_x2)
    _LARGEST_SCALE = 256  # of 448, which leaves the search room above it

    def coding(self, form: Form) -> str:
        return self.name

    def claims(self, data: Tensor, scales: Tensor) -> bool:
        return data.dtype in self.data_dtypes and scales.dtype == torch.float8_e4m3fn

    def hold(self, data: Tensor, scales: Tensor, global_scale: Tensor | None = None) -> Held:
        check_rank(data)
        check_dtype("scales", scales, torch.float8_e4m3fn)
        *rows, k = shape = (*data.shape[:-1], 2 * data.shape[-1])
        if k % NVFP4_BLOCK or scales.shape != (*rows, k // NVFP4_BLOCK):
            raise wrong_shape("scales", scales, f"one for each {NVFP4_BLOCK} of the weight's {list(shape)}")
        factors = torch.ones((), device=data.device) if global_scale is None else widened("global_scale", global_scale)
        if factors.numel() != 1 and list(factors.shape) not in (
            rows,
            [*rows, 1],
            rows[:-1],
            [*rows[:-1], 1],
            [*rows[:-1], 1, 1],
        ):
            raise wrong_shape("global_scale", factors, f"one element, one for each expert, or {rows} for rows")
        form = Form(self.name, shape, data.dtype, scales.dtype, extras=self.extras)
        return self._held(form, data, scales, factors.float().clone(memory_format=torch.contiguous_format))

    def scales(self, held: Held) -> Tensor:
        return nvfp4_scales_of(held.codes, *held.form.shape[-2:])

    def global_scale(self, held: Held) -> Tensor:
        return self.source_of(held, "global_scale").detach()

    def source_of(self, held: Held, part: str) -> Tensor:
        return super().source_of(held, part if part == "global_scale" else "data")

    def empty_like(self, weight: Tensor, group_size: int | None) -> dict[str, Tensor]:
        # A row that is not finite has no say.
        extremes = (
            torch.stack(weight.aminmax(dim=-1), -1) if weight.numel() else weight.new_ones(*weight.shape[:-2], 1, 1)
        )
        largest = extremes.float().abs().nan_to_num(0, 0).amax((-2, -1)).clamp(min=2.0**-100)
        return {
            "data": empty_rows(weight, 2, torch.uint8),
            "scales": empty_rows(weight, NVFP4_BLOCK, torch.float8_e4m3fn),
            # Checkpoints hold its reciprocal, and only a reciprocal is sure to come back from that.
            "global_scale": (search.E2M1_MOST * self._LARGEST_SCALE / largest).reciprocal(),
        }

    def quantize(self, rows: Tensor, data: Tensor, scales: Tensor, *extras: Tensor) -> None:
        search.nvfp4(rows, data, scales, *extras)


class Fp8WeightOnly(_WeightOnly):
    name, bits, data_dtypes, k_multiple = "fp8_weight_only", 8.4, (torch.float8_e4m3fn,), 8

    def coding(self, form: Form) -> str:
        return "fp8"

    def claims(self, data: Tensor, scales: Tensor) -> bool:
        return False

    def hold(self, data: Tensor, scales: Tensor) -> Held:
        check_rank(data)
        if data.shape[-1] % self.k_multiple:
            raise wrong_shape("data", data, f"a K that is a multiple of {self.k_multiple}, for activations of 16 bits")
        factors, (*rows, k) = widened("scales", scales), data.shape
        blocks = covers_blocks(factors, data, "scales")
        by_row = spread_blocks(factors, -2, rows[-1]) if blocks else spread(factors, data, blocks=False)
        form = Form(self.name, tuple(data.shape), data.dtype, scales.dtype, scales_shape=scales.shape)
        return self._held(form, data, by_row.expand(*rows, ceil_div(k, PANEL_DEPTH)))

    def scales(self, held: Held) -> Tensor:
        form = held.form
        words = words_of("fp8", held.codes, *form.shape[-2:]).view(torch.float32)
        if not words.numel():
            return words.new_ones(form.scales_shape, dtype=form.scales_dtype)
        if list(form.scales_shape) == block_shape(torch.empty(form.shape, device="meta")):
            return words[..., ::SCALE_BLOCK, :].to(form.scales_dtype, copy=True)
        count = torch.Size(form.scales_shape).numel()
        return words[..., :1].reshape(count, -1)[:, 0].reshape(form.scales_shape).to(form.scales_dtype, copy=True)

    def empty_like(self, weight: Tensor, group_size: int | None) -> dict[str, Tensor]:
        scales = weight.new_empty(weight.shape[:-1], dtype=torch.float32)
        return {"data": empty_rows(weight, 1, torch.float8_e4m3fn), "scales": scales}

    def quantize(self, rows: Tensor, data: Tensor, scales: Tensor, *extras: Tensor) -> None:
        Fp8Rows().quantize(rows, data, scales)
