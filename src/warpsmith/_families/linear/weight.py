"""QuantizedWeight and quantize_weight."""

from typing import Any, NoReturn

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import expect, wrong_shape
from warpsmith._core.runtime.model import spelled
from warpsmith._families.fp8.scales import FLOATS
from warpsmith._families.linear.entries import entry_of
from warpsmith._families.linear.held import FORMATS, Held, hold
from warpsmith.codegen.expressions import ceil_div
from warpsmith.generated.shared.gemm import SCALE_BLOCK

_ELEMENTS_AT_ONCE = 2**23  # of a weight that is being converted


class QuantizedWeight:
    """A weight of [N, K], or of [E, N, K] for experts, as a checkpoint holds it. The tensors tell the format.

    Args:
        data: FP8; or MXFP4 as [..., K/2] or [..., K/32, 16], of uint8 or float4_e2m1fn_x2.
        scales: For FP8, any w_scale of ws.fp8_mm. For MXFP4, [..., K/32] of uint8 or float8_e8m0fnu.
    """

    def __init__(self, data: Tensor, scales: Tensor) -> None:
        self._held = hold(data, scales)

    @property
    def format(self) -> str:
        """One of "fp8_row", "fp8_block" and "mxfp4". One scale for a whole matrix counts as "fp8_row"."""
        return self._held.form.format

    @property
    def shape(self) -> torch.Size:
        return torch.Size(self._held.form.shape)

    @property
    def device(self) -> torch.device:
        return self._held.codes.device

    @property
    def data(self) -> Tensor:
        """In the dtype that was given, with MXFP4 as [..., K/2]. Writing to it changes the weight."""
        return entry_of(self._held, "data")

    @property
    def scales(self) -> Tensor:
        """As they were given. Writing to them changes the weight."""
        return entry_of(self._held, "scales")

    def to(self, device: torch.device | str | int) -> "QuantizedWeight":
        if isinstance(device, torch.dtype):
            raise TypeError(f"device is {spelled(device)}; expected a device. For values, call dequantize()")
        return wrapped(self._held.to(device))

    def dequantize(self, dtype: torch.dtype = torch.float32) -> Tensor:
        """Its values, rounded to float32 and then to `dtype`."""
        if dtype not in (*FLOATS, torch.float64):
            raise TypeError(f"dtype is {spelled(dtype)}; expected float64, float32, float16 or bfloat16")
        return self._held.format.dequantize(self._held, dtype)

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(
            f"a QuantizedWeight is no tensor, and has no {name!r}. "
            "If a model reads a layer's weight itself, name that layer in quantize_'s `skip`"
        )

    def __repr__(self) -> str:
        return f"QuantizedWeight({self.format}, shape={list(self.shape)}, device={self.device})"

    def __getstate__(self) -> dict[str, Any]:
        """The standard layout, in dtypes that every pickler takes."""
        held, form = self._held, self._held.form
        scales = held.scales().view(torch.uint8) if held.format.stores_bytes else held.scales().float()
        return {"data": held.data().view(torch.uint8), "scales": scales, "dtypes": (form.data_dtype, form.scales_dtype)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        (data_dtype, scales_dtype), scales = state["dtypes"], state["scales"]
        scales = scales.view(scales_dtype) if scales.dtype == torch.uint8 else scales.to(scales_dtype)
        self._held = hold(state["data"].view(data_dtype), scales)


def wrapped(held: Held) -> QuantizedWeight:
    weight = object.__new__(QuantizedWeight)
    weight._held = held
    return weight


def held_by(name: str, weight: QuantizedWeight) -> Held:
    return expect(name, weight, QuantizedWeight)._held


def held_or_plain(name: str, weight: QuantizedWeight | Tensor) -> Held | Tensor:
    if isinstance(weight, QuantizedWeight):
        return weight._held
    if not isinstance(weight, Tensor):
        raise TypeError(f"{name} is of type {type(weight).__name__}; expected a QuantizedWeight or a tensor")
    return weight


def is_transposed(weight: Tensor) -> bool:
    """Its last two dimensions lie in memory the other way round."""
    return not weight.is_contiguous() and weight.mT.is_contiguous()


def quantize_weight(weight: Tensor, format: str) -> QuantizedWeight:
    """Quantise [N, K] or [E, N, K] of float32, float16 or bfloat16, on its device.

    Args:
        weight: For MXFP4, K is a multiple of 32.
        format: "fp8_row", "fp8_block" (128 x 128, each with the closest of eight scales) or "mxfp4".
    """
    check_quantizable(weight, check_format(format))
    kind, weight = FORMATS[format], weight.detach()
    data, scales = kind.empty_like(weight)
    if weight.is_meta:
        return QuantizedWeight(data, scales)
    # A few rows at a time, since a strided weight is copied, and the CPU's reference takes much memory.
    rows = ceil_div(_ELEMENTS_AT_ONCE, SCALE_BLOCK * max(weight.shape[-1], 1)) * SCALE_BLOCK
    counts = rows, rows, rows // kind.rows_per_scale
    for matrices in zip(weight, data, scales, strict=True) if weight.dim() == 3 else [(weight, data, scales)]:
        for part, own_data, own_scales in zip(*map(torch.split, matrices, counts), strict=True):
            kind.quantize(part, (own_data, own_scales))
    return QuantizedWeight(data, scales)


def check_format(format: str) -> str:
    if expect("format", format, str) not in FORMATS:
        raise ValueError(f"format is {format!r}; expected one of {', '.join(FORMATS)}")
    return format


def check_quantizable(weight: Tensor, format: str) -> None:
    if expect("weight", weight, Tensor).dtype not in FLOATS:
        raise TypeError(f"the dtype of weight is {spelled(weight.dtype)}; expected float32, float16 or bfloat16")
    if weight.dim() not in (2, 3):
        raise wrong_shape("weight", weight, "[N, K] or [E, N, K]")
    if weight.shape[-1] % (multiple := FORMATS[format].k_multiple):
        raise wrong_shape("weight", weight, f"a K that is a multiple of {multiple}, for {format.upper()}")
