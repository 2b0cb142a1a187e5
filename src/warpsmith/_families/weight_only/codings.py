"""The panels of each Coding in templates/weight_only, and the values that they hold."""

import torch
from torch import Tensor

from warpsmith._families.gemm.panels import PanelLayout
from warpsmith._families.mx4.panels import E2M1_PLACES
from warpsmith._families.mx4.reference import e2m1_values, nibbles_of
from warpsmith.codegen.expressions import ceil_div
from warpsmith.generated.shared.gemm import PANEL_DEPTH

NVFP4_BLOCK = 16
ZERO_BITS = 0xFF  # of an INT4 group's word. The others are its scale
INT4_CODINGS = {128: "int4", 64: "int4_g64", 32: "int4_g32"}  # by the columns that a word covers

_INT4_PLACES = tuple(tuple(range(first, first + 4)) for first in range(0, 16, 4))
_E4M3_ONE = 0x38
LAYOUTS = {
    **{name: PanelLayout(4 * PANEL_DEPTH // size, _INT4_PLACES) for size, name in INT4_CODINGS.items()},
    "nvfp4": PanelLayout(PANEL_DEPTH // NVFP4_BLOCK, E2M1_PLACES, _E4M3_ONE),
    "fp8": PanelLayout(4),
}


def data_of(coding: str, panels: Tensor, n: int, k: int) -> Tensor:
    """The bytes of the codes, in the standard layout."""
    layout = LAYOUTS[coding]
    return layout.data_of(panels, n, k * layout.code_bytes // PANEL_DEPTH)


def nvfp4_scales_of(panels: Tensor, n: int, k: int) -> Tensor:
    return LAYOUTS["nvfp4"].scales_of(panels, n, k // NVFP4_BLOCK).view(torch.float8_e4m3fn)


def words_of(coding: str, panels: Tensor, n: int, k: int) -> Tensor:
    """The int32 words of INT4's groups or of FP8's scales, as [..., N, words]."""
    count = ceil_div(k, _depth_of(coding))
    return viewed(LAYOUTS[coding].scales_of(panels, n, 4 * count), torch.int32)


def viewed(tensor: Tensor, dtype: torch.dtype) -> Tensor:
    """Its rows' bytes as another dtype, whatever its strides, and even if it is empty."""
    shape = (*tensor.shape[:-1], tensor.shape[-1] * tensor.itemsize // dtype.itemsize)
    return (
        tensor.reshape(-1).contiguous().view(dtype).view(shape)
        if tensor.numel()
        else tensor.new_empty(shape, dtype=dtype)
    )


def values_of(coding: str, panels: Tensor, n: int, k: int) -> Tensor:
    """In float32, before any global scale."""
    data = data_of(coding, panels, n, k)
    if coding == "nvfp4":
        scales = nvfp4_scales_of(panels, n, k).float()
        return e2m1_values(data, torch.float32).mul_(scales.repeat_interleave(NVFP4_BLOCK, -1))
    words = words_of(coding, panels, n, k).repeat_interleave(_depth_of(coding), -1)[..., :k]
    if coding == "fp8":
        return data.view(torch.float8_e4m3fn).float().mul_(words.view(torch.float32))
    return (nibbles_of(data) - (words & ZERO_BITS)) * (words & ~ZERO_BITS).view(torch.float32)


def _depth_of(coding: str) -> int:
    return 4 * PANEL_DEPTH // LAYOUTS[coding].scale_bytes
