"""Between a weight's standard layout and the panels of templates/gemm/decoding/panels.h. All tensors are uint8.

A panel has its codes first, in the order in which threads decode them, and then each row's scales.
"""

from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor
from torch.nn.functional import pad

from warpsmith.codegen.expressions import ceil_div
from warpsmith.generated.shared.gemm import PANEL_DEPTH, PANEL_ROWS

_FEWEST_PANELS, _MOST_PANELS = 2**7, 2**13  # that are repacked at once, which bounds the temporary memory
_PANEL_AXES = ["across", "line", "pair", "thread", "slice", "half", "row"]


@dataclass(frozen=True)
class PanelLayout:
    scale_bytes: int  # of one row of a panel
    # For 4-bit codes: where a word holds each bit of the low nibble of four bytes. A high nibble lies 16 higher.
    places: tuple[tuple[int, ...], ...] = ()
    padding: int = 0  # a byte of scales that is quick to decode

    @property
    def code_bytes(self) -> int:
        """Of one row of a panel."""
        return PANEL_DEPTH // 2 if self.places else PANEL_DEPTH

    def pack(self, data: Tensor, scales: Tensor) -> Tensor:
        """From [..., N, the bytes of a row] of each."""
        *groups, n, row_bytes = data.shape
        down, across = ceil_div(n, PANEL_ROWS), ceil_div(row_bytes, self.code_bytes)
        panels = data.new_empty(*groups, down, across, PANEL_ROWS * (self.code_bytes + self.scale_bytes))
        for bands, codes, factors in _pieces(panels, data, scales):
            own_codes, own_scales = self._sides(bands)
            codes = _padded(codes, len(bands) * PANEL_ROWS, across * self.code_bytes, 0).reshape(len(bands), -1)
            words = self._reordered(codes, list(self._axes), _PANEL_AXES)
            own_codes.copy_(self._shuffled(words, inverse=False).view(own_codes.shape))
            factors = _padded(factors, len(bands) * PANEL_ROWS, across * self.scale_bytes, self.padding)
            own_scales.copy_(factors.reshape(own_scales.shape))
        return panels

    def data_of(self, panels: Tensor, n: int, row_bytes: int) -> Tensor:
        data = panels.new_empty(*panels.shape[:-3], n, row_bytes)
        for bands, codes in _pieces(panels, data):
            words = self._shuffled(self._sides(bands)[0].reshape(len(bands), -1), inverse=True)
            padded = self._reordered(words, _PANEL_AXES, list(self._axes)).view(len(bands) * PANEL_ROWS, -1)
            codes.copy_(padded[: len(codes), :row_bytes])
        return data

    def scales_of(self, panels: Tensor, n: int, row_bytes: int) -> Tensor:
        scales = self._sides(panels)[1].flatten(-2).flatten(-3, -2)[..., :n, :row_bytes]
        return scales.clone(memory_format=torch.contiguous_format)

    @property
    def _axes(self) -> dict[str, int]:
        """Of a band of panels in the standard layout, in twos of codes. A thread's 16-byte vector is a line."""
        lines = 2 if self.places else 4
        return {
            "pair": PANEL_ROWS // 2,
            "row": 2,
            "across": -1,
            "line": lines,
            "slice": 8 // lines,
            "half": 2,
            "thread": 4,
        }

    def _sides(self, panels: Tensor) -> tuple[Tensor, Tensor]:
        """Views of the codes, and of the scales as [..., down, row, across, byte]."""
        codes, scales = panels.split([PANEL_ROWS * self.code_bytes, PANEL_ROWS * self.scale_bytes], -1)
        return codes, torch.unflatten(scales, -1, (PANEL_ROWS, self.scale_bytes)).transpose(-3, -2)

    def _reordered(self, bands: Tensor, old: list[str], new: list[str]) -> Tensor:
        twos = torch.unflatten(bands if self.places else bands.view(torch.int16), 1, [self._axes[axis] for axis in old])
        return twos.permute(0, *(1 + old.index(axis) for axis in new)).reshape(len(bands), -1).view(torch.uint8)

    def _shuffled(self, words: Tensor, *, inverse: bool) -> Tensor:
        if not self.places:
            return words
        low, high = _bit_tables(self.places, inverse, words.device)
        whole = words.reshape(-1).view(torch.int32)
        moved = low.index_select(0, whole & 0xFFFF).bitwise_or_(high.index_select(0, whole >> 16 & 0xFFFF))
        return moved.view(torch.uint8).view(words.shape)


@cache
@torch.inference_mode(False)
def _bit_tables(places: tuple[tuple[int, ...], ...], inverse: bool, device: torch.device) -> tuple[Tensor, Tensor]:
    """Where the bits of any low half of a word go, and those of any high half."""
    targets = torch.tensor([place + second for byte in places for second in (0, 16) for place in byte], device="cpu")
    bits = torch.arange(2**16, device="cpu")[:, None] >> torch.arange(16, device="cpu") & 1
    low, high = (
        (bits << half).sum(1).int().to(device) for half in (targets.argsort() if inverse else targets).split(16)
    )
    return low, high


def _padded(matrix: Tensor, rows: int, columns: int, value: int) -> Tensor:
    if matrix.shape == (rows, columns) and matrix.data_ptr() % 2 == 0:
        return matrix.contiguous()
    return pad(matrix, (0, columns - matrix.shape[1], 0, rows - len(matrix)), value=value)


def _pieces(panels: Tensor, *matrices: Tensor) -> list[tuple[Tensor, ...]]:
    """A few bands at a time: their panels, and their rows of the standard tensors."""
    if panels.is_meta or not panels.numel():
        return []
    if panels.dim() > 3 and matrices[0].shape[-2] % PANEL_ROWS == 0 and all(map(Tensor.is_contiguous, matrices)):
        return _pieces(panels.flatten(0, 1), *(each.flatten(0, 1) for each in matrices))
    if panels.dim() > 3:
        return [piece for group in zip(panels, *matrices, strict=True) for piece in _pieces(*group)]
    count = min(max(panels.shape[:2].numel() // 2, _FEWEST_PANELS), _MOST_PANELS)
    bands = ceil_div(count, panels.shape[1])
    return list(zip(panels.split(bands), *(each.split(bands * PANEL_ROWS) for each in matrices), strict=True))
