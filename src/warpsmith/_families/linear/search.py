"""Scales for weights. Those are quantised once, so each block can try several and keep the one of least squared error.

Each function fills the data and the scales of some rows.
"""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor
from torch.nn.functional import pad

from warpsmith._families.fp8.quantize import quantize_fp8_blocks
from warpsmith._families.mx4.reference import bytes_of, e2m1_position
from warpsmith.generated.shared.gemm import SCALE_BLOCK

_CANDIDATES = 8  # spread over one doubling, after which FP8's grid repeats
# What an INT4 group's extreme is divided by. Up to 8 nothing is clipped.
_INT4_DIVISORS = [7, 7.5, *(8 + step / 4 for step in range(11)), 11, 11.5, 12, 13]
# Codes of E4M3, from the one that maps the largest magnitude to 6. The last ones map it to about 4.
_NVFP4_STEPS = (0, -1, -2, -3, 1, 2, 3, 4, 5, 6)
_E4M3_NAN, _E8M0_NAN, _E8M0_MOST = 0x7F, 255, 252
E2M1_MOST = 6


def fp8_blocks(weight: Tensor, data: Tensor, scales: Tensor) -> None:
    """The scale of quantize_fp8_blocks is the first candidate."""
    quantize_fp8_blocks(weight, (SCALE_BLOCK, SCALE_BLOCK), out=(data, scales))
    (n, k), (down, across) = weight.shape, scales.shape
    blocks = pad(weight.float(), (0, -k % SCALE_BLOCK, 0, -n % SCALE_BLOCK)).reshape(down, SCALE_BLOCK, across, -1)
    first = best = scales[:, None, :, None]

    def error_of(step: float) -> Tensor:
        """In units of the first scale, where no square overflows."""
        exact = blocks / (first * step)
        return (exact.to(data.dtype).float() - exact).square_().sum((1, 3), keepdim=True) * step**2

    least = error_of(1)
    for step in (2 ** (index / _CANDIDATES) for index in range(1, _CANDIDATES)):
        error = error_of(step)
        best, least = torch.where(error < least, first * step, best), torch.minimum(error, least)
    # A block with a NaN or an infinity has no least error, and keeps its bytes.
    codes = (blocks / best).to(data.dtype).view(torch.uint8)
    codes, changed = (each.flatten(2).flatten(0, 1)[:n, :k] for each in (codes, (best > first).expand_as(blocks)))
    data.view(torch.uint8).copy_(codes.where(changed, data.view(torch.uint8)))
    scales.copy_(best.view_as(scales))


def int4(rows: Tensor, data: Tensor, scales: Tensor) -> None:
    """The codes reach -8 but only 7, so a scale has the sign that makes its group's extreme negative."""
    groups = _in_groups(rows, scales)
    low, high = groups.aminmax(dim=-1, keepdim=True)
    extremes = torch.where(high > -low, high, low)
    best = _closest(groups, ((extremes / -each).to(scales.dtype).float() for each in _INT4_DIVISORS), _to_int4)
    data.view(torch.uint8).copy_(bytes_of(_to_int4(_over(groups, best)).add_(8).byte().flatten(1)))
    scales.copy_(best.squeeze(-1))


def mxfp4(rows: Tensor, data: Tensor, scales: Tensor) -> None:
    """The scale of mxfp4_quantize is the first candidate. Twice that clips nothing, and half of it rounds finer."""
    groups = _in_groups(rows, scales)
    largest = groups.abs().amax(-1, keepdim=True)
    first = (largest.view(torch.int32) >> 23) - 2
    candidates = ((first + step).clamp_(0, _E8M0_MOST).byte().view(torch.float8_e8m0fnu).float() for step in (0, 1, -1))
    best = _closest(groups, candidates, _to_e2m1)
    _write_e2m1(data, groups, best, largest)
    scales.copy_((best.view(torch.int32) >> 23).where(largest.isfinite(), _E8M0_NAN).squeeze(-1))


def nvfp4(rows: Tensor, data: Tensor, scales: Tensor, global_scale: Tensor) -> None:
    groups = _in_groups(rows, scales) / global_scale
    largest = groups.abs().amax(-1, keepdim=True)
    first = (largest / E2M1_MOST).nan_to_num_(0, 0).to(scales.dtype).view(torch.uint8).short()
    candidates = ((first + step).clamp_(0, _E4M3_NAN - 1).byte().view(scales.dtype).float() for step in _NVFP4_STEPS)
    best = _closest(groups, candidates, _to_e2m1)
    _write_e2m1(data, groups, best, largest)
    scales.copy_(best.where(largest.isfinite(), torch.nan).squeeze(-1))


def _in_groups(rows: Tensor, scales: Tensor) -> Tensor:
    return rows.float().reshape(*scales.shape, -1)


def _over(groups: Tensor, scales: Tensor) -> Tensor:
    return (groups / scales).nan_to_num_(0)


def _closest(groups: Tensor, candidates: Iterable[Tensor], rounded: Callable[[Tensor], Tensor]) -> Tensor:
    """The first stays unless another is better, as it does in a group with a NaN or an infinity."""

    def error_of(scales: Tensor) -> Tensor:
        steps = _over(groups, scales)  # in which no square overflows
        errors = torch.linalg.vector_norm(rounded(steps).sub_(steps), dim=-1, keepdim=True)
        return torch.where(scales == 0, torch.inf, errors * scales.abs())

    others = iter(candidates)
    least = error_of(best := next(others))
    for scales in others:
        is_better = (error := error_of(scales)) < least
        best, least = scales.where(is_better, best), error.where(is_better, least)
    return best


def _to_int4(steps: Tensor) -> Tensor:
    return steps.round().clamp_(-8, 7)


def _to_e2m1(steps: Tensor) -> Tensor:
    spacing = (steps.abs().clamp_(1, 4).view(torch.int32) & 0x7F800000).view(torch.float32).mul_(0.5)
    return (steps / spacing).round_().mul_(spacing).clamp_(-E2M1_MOST, E2M1_MOST)


def _write_e2m1(data: Tensor, groups: Tensor, scales: Tensor, largest: Tensor) -> None:
    nibbles = e2m1_position(_over(groups, scales).abs_()).round_().byte() | groups.signbit().byte() << 3
    data.view(torch.uint8).copy_(bytes_of((nibbles * largest.isfinite()).flatten(1)))
