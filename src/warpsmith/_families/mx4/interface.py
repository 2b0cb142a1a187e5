"""What MX4 has beside its generated operators."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_rank, expect, wrong_shape
from warpsmith._core.runtime.explain import explain_through
from warpsmith._core.runtime.model import spelled
from warpsmith._core.runtime.operator import OPERATORS
from warpsmith.codegen.expressions import ceil_div
from warpsmith.generated import ops
from warpsmith.generated.shared.mx4 import SCALE_GROUP

_GROUP_BYTES = SCALE_GROUP // 2


def mx4_quantized_size(shape: int | Sequence[int], group_size: int = 32) -> int:
    """The number of bytes that mx4_quantize returns for this shape. An int is a 1-D shape."""
    dims = [expect("shape", dim, int) for dim in (shape if isinstance(shape, Sequence) else [shape])]
    if not dims or min(dims) < 0:
        raise ValueError(f"shape is {shape}; expected at least one dimension, and no negative one")
    group_size = expect("group_size", group_size, int)
    OPERATORS["mx4_quantize"].axes["group_size"].check(group_size, "group_size")
    return math.prod(dims[:-1]) * ceil_div(dims[-1], group_size) * (group_size // 2 + 1)


def mxfp4_dequantize(
    data: Tensor,
    scales: Tensor,
    *,
    dtype: torch.dtype = torch.float32,
    columns: int | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Decode OCP MXFP4 data and scales.

    Args:
        data: [rows..., groups * 16] of float4_e2m1fn_x2 or uint8, or as gpt-oss has it, [rows..., groups, 16].
        scales: [rows..., groups] of float8_e8m0fnu or uint8.
        dtype: The type of the result.
        columns: How many elements of each row to keep; by default the padding too.
        out: Where to write the result.

    Returns:
        [rows..., groups * 32] of dtype.
    """
    return ops.mxfp4_dequantize(**_typed(data, scales), dtype=dtype, columns=columns, out=out)


def _typed(data: Tensor, scales: Tensor, **options: Any) -> dict[str, Any]:
    data = _flattened(expect("data", data, Tensor), expect("scales", scales, Tensor))
    if data.dtype == torch.uint8:
        data = data.view(torch.float4_e2m1fn_x2)
    return {
        "data": data,
        "scales": scales.view(torch.float8_e8m0fnu) if scales.dtype == torch.uint8 else scales,
        **options,
    }


def _flattened(data: Tensor, scales: Tensor) -> Tensor:
    in_groups = data.dim() == scales.dim() + 1 > 1 and data.shape[-1] == _GROUP_BYTES and data.itemsize == 1
    return data.view(torch.uint8).flatten(-2) if in_groups else data


def planar_bytes(data: Tensor, scales: Tensor) -> tuple[Tensor, Tensor]:
    """Any spelling of MXFP4 as uint8 [..., K/2] and [..., K/32]."""
    if scales.dtype not in (torch.uint8, torch.float8_e8m0fnu):
        raise TypeError(f"the dtype of scales is {spelled(scales.dtype)}; expected uint8 or float8_e8m0fnu, for MXFP4")
    check_rank("scales", scales, "[..., K/32]", at_least=1)
    codes, (*rows, groups) = _flattened(data, scales).view(torch.uint8), scales.shape
    if list(codes.shape) != [*rows, groups * _GROUP_BYTES]:
        expected = f"{[*rows, groups * _GROUP_BYTES]} or {[*rows, groups, _GROUP_BYTES]}, to go with scales"
        raise wrong_shape("data", data, expected)
    return codes, scales.view(torch.uint8)


explain_through("mxfp4_dequantize", _typed)
