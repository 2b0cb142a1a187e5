"""Between MXFP4's standard layout and the panels of templates/mx4/panel.h. All tensors are uint8."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from warpsmith.codegen.expressions import ceil_div
from warpsmith.generated.shared.gemm import PANEL_DEPTH, PANEL_ROWS
from warpsmith.generated.shared.mx4 import PANEL_BYTES, SCALE_GROUP

_ROW_BYTES, _ROW_SCALES = PANEL_DEPTH // 2, PANEL_DEPTH // SCALE_GROUP
_CODE_BYTES = PANEL_ROWS * _ROW_BYTES
_PANELS_AT_ONCE = 2**11  # which bounds the temporary memory

# The bytes of a band of panels, in the standard layout. A word takes those of one pair, slice and thread.
_AXES = {"pair": PANEL_ROWS // 2, "row": 2, "across": -1, "line": 2, "slice": 4, "half": 2, "thread": 4}
_PANEL_AXES = ["across", "line", "pair", "thread", "slice", "half", "row"]
# Where each half of a word holds the sign and the magnitude of the code from each of its four bytes.
_BITS = [(15, 6), (14, 9), (13, 0), (12, 3)]


def to_panels(data: Tensor, scales: Tensor) -> Tensor:
    """From [..., N, K/2] and [..., N, K/32]."""
    *groups, n, row_bytes = data.shape
    panels = data.new_empty(*groups, ceil_div(n, PANEL_ROWS), ceil_div(row_bytes, _ROW_BYTES), PANEL_BYTES)
    for bands, codes, factors in _pieces(panels, data, scales):
        down, across = bands.shape[:2]
        codes, factors = (
            pad(each, (0, across * width - each.shape[1], 0, down * PANEL_ROWS - len(each)))
            for each, width in [(codes, _ROW_BYTES), (factors, _ROW_SCALES)]
        )
        quartets = _reordered(codes.reshape(down, -1), list(_AXES), _PANEL_AXES).reshape(-1, 4)
        bands[..., :_CODE_BYTES] = _shuffled(quartets).view(down, across, _CODE_BYTES)
        bands[..., _CODE_BYTES:] = factors.reshape(down, PANEL_ROWS, across, _ROW_SCALES).transpose(1, 2).flatten(2)
    return panels


def data_of(panels: Tensor, n: int, k: int) -> Tensor:
    data = panels.new_empty(*panels.shape[:-3], n, k // 2)
    for bands, codes in _pieces(panels, data):
        quartets = _unshuffled(bands[..., :_CODE_BYTES].contiguous().view(torch.int16).view(-1, 2))
        padded = _reordered(quartets.view(len(bands), -1), _PANEL_AXES, list(_AXES))
        codes.copy_(padded.reshape(len(bands) * PANEL_ROWS, -1)[: len(codes), : k // 2])
    return data


def scales_of(panels: Tensor, n: int, k: int) -> Tensor:
    padded = panels[..., _CODE_BYTES:].unflatten(-1, (PANEL_ROWS, _ROW_SCALES)).transpose(-3, -2)
    scales: Tensor = padded.flatten(-2).flatten(-3, -2)[..., :n, : k // SCALE_GROUP]
    return scales.clone(memory_format=torch.contiguous_format)


def _pieces(panels: Tensor, *matrices: Tensor) -> list[tuple[Tensor, ...]]:
    """A few bands of one matrix at a time: their panels, and their rows of the standard tensors."""
    if panels.is_meta or not panels.numel():
        return []
    if panels.dim() > 3:
        return [piece for group in zip(panels, *matrices, strict=True) for piece in _pieces(*group)]
    bands = ceil_div(_PANELS_AT_ONCE, panels.shape[1])
    return list(zip(panels.split(bands), *(each.split(bands * PANEL_ROWS) for each in matrices), strict=True))


def _reordered(bands: Tensor, old: list[str], new: list[str]) -> Tensor:
    return torch.unflatten(bands, 1, [_AXES[axis] for axis in old]).permute(0, *(1 + old.index(axis) for axis in new))


def _shuffled(quartets: Tensor) -> Tensor:
    """The low nibbles of four bytes make the low half of a word, and the high ones the other."""
    halves = quartets.new_zeros(len(quartets), 2, dtype=torch.int16)
    for byte, (sign, magnitude) in zip(quartets.unbind(1), _BITS, strict=True):
        codes = torch.stack([byte & 15, byte >> 4], 1).short()
        halves |= codes >> 3 << sign | (codes & 7) << magnitude
    return halves.view(torch.uint8)


def _unshuffled(halves: Tensor) -> Tensor:
    codes = [((halves >> sign & 1) << 3 | halves >> magnitude & 7).byte() for sign, magnitude in _BITS]
    return torch.stack([each[:, 0] | each[:, 1] << 4 for each in codes], 1)
