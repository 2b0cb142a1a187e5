"""QuantizedWeight and quantize_weight."""

from typing import Any, NoReturn

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import expect, wrong_shape
from warpsmith._core.runtime.model import spelled
from warpsmith._families.fp8.scales import FLOATS
from warpsmith._families.linear.entries import entry_of
from warpsmith._families.linear.held import FORMATS, Held, hold
from warpsmith._families.linear.weight_only_formats import GROUP_SIZES
from warpsmith._families.weight_only.codings import viewed
from warpsmith.codegen.expressions import ceil_div

_FEWEST_AT_ONCE, _MOST_AT_ONCE = 2**18, 2**24  # elements of a weight that is being converted


class QuantizedWeight:
    """A weight of [N, K], or of [E, N, K] for experts, as a checkpoint holds it. The tensors tell the format.

    Args:
        data: FP8; MXFP4 or NVFP4 as [..., K/2], of uint8 or float4_e2m1fn_x2; or INT4 as [..., K/8] of int32, lowest
            nibble first. MXFP4 may also be [..., K/32, 16].
        scales: For FP8, any w_scale of ws.fp8_mm. For MXFP4, [..., K/32] of uint8 or float8_e8m0fnu. For NVFP4,
            [..., K/16] of float8_e4m3fn. For INT4, [..., K/G] of float16 or bfloat16, where G is 32, 64, 128 or K.
        zeros: INT4's zero points, of uint8 and in the shape of scales. Without them each is 8.
        global_scale: What NVFP4's scales are multiplied by: one value, one for each expert, or one for each row.
    """

    def __init__(
        self, data: Tensor, scales: Tensor, zeros: Tensor | None = None, *, global_scale: Tensor | None = None
    ) -> None:
        self._held = hold({"data": data, "scales": scales, "zeros": zeros, "global_scale": global_scale})

    @property
    def format(self) -> str:
        """As quantize_weight names it. One FP8 scale for a whole matrix counts as "fp8_row"."""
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

    @property
    def zeros(self) -> Tensor | None:
        """INT4's zero points, if it has them."""
        return entry_of(self._held, "zeros") if "zeros" in self._held.form.extras else None

    @property
    def global_scale(self) -> Tensor | None:
        """NVFP4's, in float32."""
        return entry_of(self._held, "global_scale") if "global_scale" in self._held.form.extras else None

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
        state = {
            "data": viewed(held.data(), torch.uint8),
            "scales": scales,
            "dtypes": (form.data_dtype, form.scales_dtype),
        }
        return state | {"format": form.format, "extras": {name: held.part(name) for name in form.extras}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        (data_dtype, scales_dtype), scales = state["dtypes"], state["scales"]
        scales = scales.view(scales_dtype) if scales.dtype == torch.uint8 else scales.to(scales_dtype)
        parts = {"data": viewed(state["data"], data_dtype), "scales": scales, **state.get("extras", {})}
        self._held = hold(parts, state.get("format"))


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


def quantize_weight(weight: Tensor, format: str, *, group_size: int | None = None) -> QuantizedWeight:
    """Quantise [N, K] or [E, N, K] of float32, float16 or bfloat16, on its device.

    In every format with blocks, each takes the closest of several scales.

    Args:
        weight: K is a multiple of 32 for MXFP4 and INT4, of 16 for NVFP4, and of 8 for "fp8_weight_only".
        format: "fp8_row", "fp8_block", "fp8_weight_only", "int4", "mxfp4" or "nvfp4".
        group_size: For INT4: 32, 64, 128 or K. By default, the largest of the first three that divides K.
    """
    check_quantizable(weight, check_format(format), group_size)
    kind, weight = FORMATS[format], weight.detach()
    parts = kind.empty_like(weight, group_size)
    # A few rows at a time, since a search takes several times their memory.
    elements = min(max(weight.numel() // 16, _FEWEST_AT_ONCE), _MOST_AT_ONCE)
    rows = ceil_div(elements, kind.rows_per_scale * max(weight.shape[-1], 1)) * kind.rows_per_scale
    counts, tensors = (rows, rows, rows // kind.rows_per_scale), (weight, *parts.values())
    if weight.numel() and not weight.is_meta:
        for matrix in zip(*tensors, strict=True) if weight.dim() == 3 else [tensors]:
            for pieces in zip(*map(torch.split, matrix, counts), strict=True):
                kind.quantize(*pieces, *matrix[3:])
    elif parts["scales"].numel():
        parts["scales"].fill_(1)
    return wrapped(hold(parts, format))


def check_format(format: str) -> str:
    if expect("format", format, str) not in FORMATS:
        raise ValueError(f"format is {format!r}; expected one of {', '.join(FORMATS)}")
    return format


def check_group_size(group_size: int | None, format: str) -> None:
    if group_size is not None and format != "int4":
        raise ValueError(f"group_size is {group_size}; expected None, as only int4 has a choice")


def check_quantizable(weight: Tensor, format: str, group_size: int | None = None) -> None:
    if expect("weight", weight, Tensor).dtype not in FLOATS:
        raise TypeError(f"the dtype of weight is {spelled(weight.dtype)}; expected float32, float16 or bfloat16")
    if weight.dim() not in (2, 3):
        raise wrong_shape("weight", weight, "[N, K] or [E, N, K]")
    check_group_size(group_size, format)
    k, multiple = weight.shape[-1], FORMATS[format].k_multiple
    if group_size is not None:
        if expect("group_size", group_size, int) not in (*GROUP_SIZES, k or None):
            raise ValueError(f"group_size is {group_size}; expected 32, 64, 128, or {k} for whole rows")
        multiple = group_size if group_size in GROUP_SIZES else 8
    if k % multiple:
        raise wrong_shape("weight", weight, f"a K that is a multiple of {multiple}, for {format.upper()}")
