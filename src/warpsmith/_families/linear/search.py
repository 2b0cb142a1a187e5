"""Block scales for weights. Those are quantised once, so each block can try several and keep the closest."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from warpsmith._families.fp8.quantize import quantize_fp8_blocks
from warpsmith.generated.shared.gemm import SCALE_BLOCK

_CANDIDATES = 8  # spread over one doubling, after which FP8's grid repeats


def quantize_closest_blocks(weight: Tensor, out: tuple[Tensor, Tensor] | None = None) -> tuple[Tensor, Tensor]:
    """Like quantize_fp8_blocks. Its scale is the first candidate, and stays unless another has less squared error."""
    data, scales = quantize_fp8_blocks(weight, (SCALE_BLOCK, SCALE_BLOCK), out=out)
    if weight.is_meta or not weight.numel():
        return data, scales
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
    return data, scales.copy_(best.view_as(scales))
