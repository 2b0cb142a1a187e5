"""The MX4 formats, as docs/mx4.md defines them."""

from typing import Any

import torch
from torch.nn.functional import pad

from warpsmith._core.philox import rounding_noise
from warpsmith._families.gemm.reference import finish, ragged_product
from warpsmith._families.mx4.panels import data_of, scales_of
from warpsmith.generated.shared.mx4 import SCALE_GROUP, ScaleRule

_MAGNITUDES = (0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0)
_NAN_SCALE = 255


def quantize_interleaved(
    x: torch.Tensor, group_size: int, scale_rule: str, rounding: str, seed: torch.Tensor | None
) -> torch.Tensor:
    data, scales = _quantize(x, group_size, scale_rule, rounding, seed)
    return torch.cat([data, scales], dim=-1).flatten(-2)


def quantize_planar(
    x: torch.Tensor, scale_rule: str, rounding: str, seed: torch.Tensor | None
) -> tuple[torch.Tensor, torch.Tensor]:
    data, scales = _quantize(x, SCALE_GROUP, scale_rule, rounding, seed)
    return data.flatten(-2).view(torch.float4_e2m1fn_x2), scales.squeeze(-1).view(torch.float8_e8m0fnu)


def dequantize_interleaved(
    packed: torch.Tensor, group_size: int, dtype: torch.dtype, columns: int | None
) -> torch.Tensor:
    groups = _split_rows(packed, group_size // 2 + 1)
    return _dequantize(groups[..., :-1], groups[..., -1:], dtype, columns)


def dequantize_planar(
    data: torch.Tensor, scales: torch.Tensor, dtype: torch.dtype, columns: int | None
) -> torch.Tensor:
    groups = _split_rows(data.view(torch.uint8), SCALE_GROUP // 2)
    return _dequantize(groups, scales.view(torch.uint8).unsqueeze(-1), dtype, columns)


def values_of(panels: torch.Tensor, n: int, k: int) -> torch.Tensor:
    return dequantize_planar(data_of(panels, n, k), scales_of(panels, n, k), torch.float64, None)


def product(
    x: torch.Tensor,
    n: int,
    k: int,
    panels: torch.Tensor,
    bias: torch.Tensor | None,
    offsets: torch.Tensor | None,
) -> torch.Tensor:
    def weight_of(group: int) -> torch.Tensor:
        return values_of(panels.reshape(panels.shape[:-3].numel(), *panels.shape[-3:])[group], n, k)

    return ragged_product(x.double(), weight_of, n, bias, offsets)


def matmul(
    x: torch.Tensor,
    n: int,
    k: int,
    panels: torch.Tensor,
    bias: torch.Tensor | None,
    offsets: torch.Tensor | None,
    *epilogue: Any,
) -> torch.Tensor:
    return finish(product(x, n, k, panels, bias, offsets), offsets, *epilogue).to(x.dtype)


def nibbles_of(data: torch.Tensor) -> torch.Tensor:
    """Each byte's low one, and then its high one."""
    return torch.stack([data & 15, data >> 4], dim=-1).flatten(-2)


def bytes_of(nibbles: torch.Tensor) -> torch.Tensor:
    return nibbles[..., 0::2] | nibbles[..., 1::2] << 4


def e2m1_values(data: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    signed = [*_MAGNITUDES, *(-magnitude for magnitude in _MAGNITUDES)]
    return torch.tensor(signed, dtype=dtype, device=data.device)[nibbles_of(data).int()]


def e2m1_position(magnitudes: torch.Tensor) -> torch.Tensor:
    """Where they lie among the codes, which are 0.5, 1 and then 2 apart."""
    return torch.minimum(2 * magnitudes, torch.minimum(magnitudes + 2, magnitudes / 2 + 4)).clamp_(max=7)


def _split_rows(tensor: torch.Tensor, width: int) -> torch.Tensor:
    return tensor.reshape(*tensor.shape[:-1], tensor.shape[-1] // width, width)


def _power_of_two(scales: torch.Tensor) -> torch.Tensor:
    """2^(scale - 127) in float64, where none is denormal."""
    return (scales.long() + (1023 - 127) << 52).view(torch.float64)


def _quantize(
    x: torch.Tensor, group_size: int, scale_rule: str, rounding: str, seed: torch.Tensor | None
) -> tuple[torch.Tensor, torch.Tensor]:
    """Data bytes [..., groups, G/2] and scale bytes [..., groups, 1]."""
    values = _split_rows(pad(x.float(), (0, -x.shape[-1] % group_size)), group_size)
    largest = values.abs().amax(dim=-1, keepdim=True)
    finite = largest.isfinite()
    scales = ((largest.view(torch.int32).long() + ScaleRule[scale_rule.upper()].value >> 23) - 2).clamp(0, 252)
    scaled = (values.abs().double() / _power_of_two(scales)).nan_to_num(0)
    nibbles = (
        _round(e2m1_position(scaled), rounding, seed).to(torch.uint8) | values.signbit().to(torch.uint8) << 3
    ) * finite
    return bytes_of(nibbles), scales.where(finite, _NAN_SCALE).to(torch.uint8)


def _round(position: torch.Tensor, rounding: str, seed: torch.Tensor | None) -> torch.Tensor:
    if rounding == "nearest_even":
        return position.round()
    if rounding == "nearest_away":
        return (position + 0.5).floor()
    assert seed is not None
    counters = torch.arange(position.numel() // 8, device=position.device)
    noise = rounding_noise(int(seed), counters).reshape(position.shape)
    return (position * 2**16).long() + noise >> 16


def _dequantize(data: torch.Tensor, scales: torch.Tensor, dtype: torch.dtype, columns: int | None) -> torch.Tensor:
    factors = _power_of_two(scales).where(scales != _NAN_SCALE, torch.nan)
    values = e2m1_values(data, torch.float64) * factors
    return values.float().flatten(-2)[..., :columns].to(dtype, copy=True, memory_format=torch.contiguous_format)
