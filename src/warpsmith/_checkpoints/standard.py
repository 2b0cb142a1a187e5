"""A weight in the layout of QuantizedWeight, between a file and a layer."""

from dataclasses import dataclass, replace
from math import gcd
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from warpsmith._families.fp8.scales import block_shape, spread
from warpsmith._families.linear.held import Held, hold
from warpsmith._families.linear.weight import QuantizedWeight, wrapped
from warpsmith._families.linear.weight_only_formats import GROUP_SIZES, SYMMETRIC_ZERO, kernel_group_size
from warpsmith.generated.shared.gemm import SCALE_BLOCK


@dataclass(frozen=True)
class Standard:
    """Its tensors may have a leading dimension of experts. Unless FP8 scales cover blocks, each row has one."""

    format: str
    data: Tensor
    scales: Tensor
    zeros: Tensor | None = None
    global_scale: Tensor | None = None  # for each row
    order: Tensor | None = None  # the input's column for each of the weight's
    in_blocks: bool = False

    @staticmethod
    def of(held: Held, order: Tensor | None) -> "Standard":
        """On the CPU."""
        parts = {name: part.cpu() for name, part in held.parts().items()}
        data, scales, format = parts["data"], parts["scales"], held.form.format
        in_blocks = format == "fp8_block" or (format == "fp8_weight_only" and list(scales.shape) == block_shape(data))
        if format.startswith("fp8"):
            parts["scales"] = scales.float() if in_blocks else for_each_row(scales, data)[..., None]
        if format == "nvfp4":
            parts["global_scale"] = for_each_row(parts["global_scale"], data)
        return Standard(format, **parts, order=order if order is None else order.cpu(), in_blocks=in_blocks)

    @property
    def group_size(self) -> int:
        """Of INT4."""
        return 8 * self.data.shape[-1] // self.scales.shape[-1]

    def weight(self) -> QuantizedWeight:
        zeros = None if self.zeros is None or (self.zeros == SYMMETRIC_ZERO).all() else self.zeros
        parts = {"data": self.data, "scales": self.scales, "zeros": zeros, "global_scale": self.global_scale}
        return wrapped(hold(parts, self.format))

    def values(self) -> Tensor:
        """In float32, with the columns in the input's order."""
        values = self.weight().dequantize()
        return values if self.order is None else values.take_along_dim(self.order.argsort()[..., None, :], -1)

    def rows(self, chosen: slice) -> "Standard":
        """Block scales need whole blocks."""
        blocks = (
            slice(*(each and each // SCALE_BLOCK for each in (chosen.start, chosen.stop))) if self.in_blocks else chosen
        )
        zeros, factors = self.zeros, self.global_scale
        return replace(
            self,
            data=self.data[..., chosen, :],
            scales=self.scales[..., blocks, :],
            zeros=zeros if zeros is None else zeros[..., chosen, :],
            global_scale=factors if factors is None else factors[..., chosen],
        )

    def expert(self, index: int) -> "Standard":
        parts: dict[str, Any] = {name: part[index] for name, part in vars(self).items() if isinstance(part, Tensor)}
        return replace(self, **parts)

    def resized(self, rows: int, columns: int) -> "Standard":
        """FP8 with zeros added or cut off, inside its last blocks."""
        codes = pad(self.data.view(torch.uint8), (0, columns - self.data.shape[-1], 0, rows - self.data.shape[-2]))
        return replace(self, data=codes.view(self.data.dtype))

    def regrouped(self, stored: int, size: int) -> "Standard":
        """INT4 whose groups of `stored` columns, of which the last may be partial, are cut into those of `size`."""
        if stored == size:
            return self
        count = 8 * self.data.shape[-1] // size
        groups = torch.arange(count, device=self.data.device) * size // stored
        return replace(
            self, scales=self.scales[..., groups], zeros=self.zeros if self.zeros is None else self.zeros[..., groups]
        )


def for_each_row(scale: Tensor, data: Tensor) -> Tensor:
    """From one for all, for each expert or for each row."""
    return spread(scale.float(), data, blocks=False).expand(*data.shape[:-1], 1).squeeze(-1).contiguous()


def joined(gate: Standard, up: Standard, interleaves: bool) -> Standard:
    """The experts' two halves as one weight."""
    if not _same_order(gate.order, up.order):
        raise ValueError(
            "its gate and up projections have different activation orders; expected one, as they share their input"
        )

    def join(first: Tensor, second: Tensor) -> Tensor:
        halves = [each.view(torch.uint8) if first.itemsize == 1 else each for each in (first, second)]
        return torch.stack(halves, 1 + interleaves).flatten(1, 2).view(first.dtype)

    names = [name for name, part in vars(gate).items() if isinstance(part, Tensor) and name != "order"]
    parts: dict[str, Any] = {name: join(getattr(gate, name), getattr(up, name)) for name in names}
    return replace(gate, **parts)


def in_common_groups(weights: list[Standard]) -> list[Standard]:
    """One kernel serves both GEMMs of a layer."""
    if weights[0].format != "int4" or len({kernel_group_size(each.group_size) for each in weights}) == 1:
        return weights
    size = gcd(GROUP_SIZES[0], *(each.group_size for each in weights))
    return [each.regrouped(each.group_size, size) for each in weights]


def _same_order(first: Tensor | None, second: Tensor | None) -> bool:
    return first is second if first is None or second is None else torch.equal(first, second)
