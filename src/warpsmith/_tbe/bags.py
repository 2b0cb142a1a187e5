"""A batch of bags in vectorised PyTorch, on any device."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch

from warpsmith._tbe.layout import PlacedTable
from warpsmith.generated.shared.tbe import Batch


class Lookups(NamedTuple):
    """One feature's positions in `indices`, with the output row and the weight in it of each."""

    positions: torch.Tensor
    output_rows: torch.Tensor
    shares: torch.Tensor

    def where(self, mask: torch.Tensor) -> "Lookups":
        return Lookups(*(field[mask] for field in self))


def bad_offsets(offsets: torch.Tensor, positions: int) -> torch.Tensor:
    clamped = offsets.clamp(0, positions)
    return (clamped != offsets) | (clamped.diff(prepend=clamped[:1]) < 0)


def lookups(features: int, positions: int, offsets: torch.Tensor, pooling: str, *, training: bool) -> Iterator[Lookups]:
    """Offsets that go back make bags overlap. Pooling reads each bag in full; anything else gives a position one."""
    batch, offsets = (len(offsets) - 1) // features, offsets.long().clamp(0, positions)
    lengths = offsets.diff().clamp(min=0)
    if pooling == "none" or training:
        at = torch.arange(positions, device=offsets.device)
        at = at[(offsets[0] <= at) & (at < offsets[-1])]
        bags = _bisect(offsets[:: max(batch, 1)], at) * batch if pooling == "none" else _bisect(offsets, at)
    else:
        bags = torch.repeat_interleave(lengths)
        at = torch.arange(len(bags), device=offsets.device) + (offsets[:-1] - lengths.cumsum(0) + lengths)[bags]
    shares = 1 / lengths[bags].float() if pooling == "mean" else torch.ones_like(at, dtype=torch.float32)
    everything = Lookups(at, at if pooling == "none" else bags % max(batch, 1), shares)
    for feature in range(features):
        yield everything.where(bags // max(batch, 1) == feature)


def _bisect(bounds: torch.Tensor, positions: torch.Tensor) -> torch.Tensor:
    low, high = torch.zeros_like(positions), torch.full_like(positions, len(bounds) - 1)
    for _ in range(len(bounds).bit_length()):
        middle = (low + high) // 2
        above = bounds[middle] <= positions
        low, high = middle.where(above, low), high.where(above, middle)
    return low


def in_range(table: PlacedTable, indices: torch.Tensor) -> torch.Tensor:
    return (indices >= 0) & (indices.long() < table.rows)


def training_terms(
    features: Sequence[PlacedTable], batch: Batch, grad: torch.Tensor, max_gradient: float
) -> Iterator[tuple[PlacedTable, torch.Tensor, torch.Tensor]]:
    """For each feature: its good positions, and what each adds to its row's gradient before its own weight."""
    indices, offsets, pooling, _ = batch
    for table, found in zip(
        features, lookups(len(features), len(indices), offsets, pooling, training=True), strict=True
    ):
        good = found.where(in_range(table, indices[found.positions]))
        terms = grad[good.output_rows, table.column : table.column + table.dim].clamp(-max_gradient, max_gradient)
        yield table, good.positions, terms * good.shares[:, None]


def table_gradients(
    features: Sequence[PlacedTable], batch: Batch, grad: torch.Tensor, max_gradient: float
) -> dict[PlacedTable, torch.Tensor]:
    """The sparse float32 gradient of each table that a feature reads, with each row at most once."""
    indices, per_sample_weights = batch.indices, batch.per_sample_weights
    pieces: dict[PlacedTable, list[tuple[torch.Tensor, torch.Tensor]]] = {}
    for table, positions, terms in training_terms(features, batch, grad, max_gradient):
        weighted = terms if per_sample_weights is None else terms * per_sample_weights[positions, None]
        pieces.setdefault(table._replace(column=0), []).append((indices[positions].long(), weighted))
    gradients = {}
    for table, parts in pieces.items():
        rows, values = (torch.cat(column) for column in zip(*parts, strict=True))
        shape = (table.rows, table.dim)
        gradients[table] = torch.sparse_coo_tensor(rows[None], values, shape, check_invariants=False).coalesce()
    return gradients
