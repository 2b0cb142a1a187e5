"""A batch of bags in vectorised PyTorch, on any device."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import torch

from warpsmith._families.tbe.layout import PlacedTable
from warpsmith.generated.shared.tbe import Batch, PackedTable

HOLE = -1
# What keys/index.h gives for a key that was refused a row or an id past a remapping, and for a -1 that is no hole.
REFUSED, BAD_HOLE = -2, -(2**63)

Feature = TypeVar("Feature", PlacedTable, PackedTable)


class Lookups(NamedTuple):
    """One feature's positions in `indices`. Each has the element of the output where its row goes, and a weight."""

    positions: torch.Tensor
    elements: torch.Tensor
    shares: torch.Tensor

    def where(self, mask: torch.Tensor) -> "Lookups":
        return Lookups(*(field[mask] for field in self))


def bad_offsets(offsets: torch.Tensor, positions: int) -> torch.Tensor:
    clamped = offsets.clamp(0, positions)
    return (clamped != offsets) | (clamped.diff(prepend=clamped[:1]) < 0)


def in_range(table: Feature, indices: torch.Tensor) -> torch.Tensor:
    return (indices >= 0) & (indices.long() < table.rows)


def first_bags(batch: Batch, features: int) -> torch.Tensor:
    """Of each feature, and then the count of bags."""
    if batch.spans is not None:
        return batch.spans[:: batch.ranks, 0]
    return torch.arange(features + 1, device=batch.offsets.device) * ((batch.offsets.shape[0] - 1) // features)


def features_of(batch: Batch, features: int) -> torch.Tensor:
    """Of each position, or -1 if no bag holds it."""
    offsets = batch.offsets.long().clamp(0, len(batch.indices))
    at = torch.arange(len(batch.indices), device=offsets.device)
    owners = _bisect(offsets[first_bags(batch, features)], at, torch.zeros_like(at), torch.full_like(at, features))
    return owners.where((offsets[0] <= at) & (at < offsets[-1]), -1)


def lookups(features: Sequence[Feature], batch: Batch, *, training: bool) -> Iterator[Lookups]:
    """Offsets that go back make bags overlap. Pooling reads each bag in full; anything else gives a position one."""
    count, firsts = len(batch.indices), first_bags(batch, len(features))
    offsets = batch.offsets.long().clamp(0, count)
    lengths = offsets.diff().clamp(min=0)
    if batch.pooling == "none" or training:
        owners = features_of(batch, len(features))
        at = (owners >= 0).nonzero()[:, 0]
        owners = owners[at]
        bags = _bisect(offsets, at, firsts[owners], firsts[owners + 1])
    else:
        bags = torch.repeat_interleave(lengths)
        at = torch.arange(len(bags), device=offsets.device) + (offsets[:-1] - lengths.cumsum(0) + lengths)[bags]
        owners = torch.bucketize(bags, firsts.contiguous(), right=True) - 1
    shares = 1 / lengths[bags].float() if batch.pooling == "mean" else torch.ones_like(at, dtype=torch.float32)

    dims, columns = offsets.new_tensor([[table.dim, table.column] for table in features]).T
    if batch.pooling == "none":
        elements = at * dims[0]
    elif batch.spans is None:
        elements = (bags - firsts[owners]) * dims.sum() + columns[owners]
    else:
        spans = batch.spans[torch.bucketize(bags, batch.spans[:, 0].contiguous(), right=True) - 1]
        elements = spans[:, 1] + (bags - spans[:, 0]) * dims[owners]
    fields = (split_by(owners, len(features), field) for field in (at, elements, shares))
    return map(Lookups, *fields)


def split_by(owners: torch.Tensor, count: int, values: torch.Tensor) -> tuple[torch.Tensor, ...]:
    """The values of each owner from 0 to count - 1, in their order. A mask for each would take quadratic time."""
    ordered, order = owners.sort(stable=True)
    bounds = torch.searchsorted(ordered, torch.arange(count + 1, device=owners.device))
    return values[order].tensor_split(bounds.tolist())[1:-1]


def good_lookups(features: Sequence[PlacedTable], batch: Batch) -> Iterator[tuple[PlacedTable, Lookups]]:
    """Those that train."""
    for table, found in zip(features, lookups(features, batch, training=True), strict=True):
        yield table, found.where(in_range(table, batch.indices[found.positions]))


def _bisect(bounds: torch.Tensor, positions: torch.Tensor, low: torch.Tensor, high: torch.Tensor) -> torch.Tensor:
    for _ in range(len(bounds).bit_length()):
        middle = (low + high) // 2
        above = bounds[middle] <= positions
        low, high = middle.where(above, low), high.where(above, middle)
    return low
