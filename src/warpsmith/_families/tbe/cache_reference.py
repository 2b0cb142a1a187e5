"""The cache of the table-batched embedding. Its contents may differ from a kernel's; no result does."""

from typing import NamedTuple

import torch

from warpsmith._families.tbe import bags
from warpsmith._families.tbe.layout import CACHED, PlacedTable
from warpsmith.generated.shared.tbe import WAYS, Batch, CacheIndex, Ledger, OptimizerState, Tables, Weights

Tensor = torch.Tensor

# As Mark in templates/tbe/stores.h.
DIRTY, _OCCUPIED, _MAX_USES, _TICK_MASK = 1, 2, 63, 0xFFFFFF
_WRITE_BACKS, _TICK = map(Ledger._fields.index, ("write_backs", "tick"))


def placed(tables: Tensor) -> list[PlacedTable]:
    return [PlacedTable(*fields) for fields in tables.tolist()]


def _sets_of(wanted: Tensor, sets: int) -> Tensor:
    return (wanted + ((wanted // sets * 0x9E3779B1 & 0xFFFFFFFF) * sets >> 32)) % sets


def _find(tags: Tensor, wanted: Tensor) -> Tensor:
    sets = _sets_of(wanted, len(tags) // WAYS)
    found, ways = (tags.view(-1, WAYS)[sets] == wanted.int()[:, None]).max(1)
    return torch.where(found, sets * WAYS + ways, -1)


def slots_of(tags: Tensor, table: PlacedTable, rows: Tensor) -> Tensor:
    rows = rows.long()
    return _find(tags, table.first_tag + rows) if table.location == CACHED else torch.full_like(rows, -1)


class Stores(NamedTuple):
    """The weights, or one per-element state, wherever its rows are. A slot of -1 means a row's home."""

    device: Tensor
    host: Tensor
    cache: Tensor
    dtype: torch.dtype  # of the weights

    def read(self, table: PlacedTable, rows: Tensor, slots: Tensor) -> Tensor:
        values = table.rows_in(self.device, self.host, self.dtype)[rows]
        if table.location == CACHED:
            values[slots >= 0] = self.cache[slots[slots >= 0], : table.dim]
        return values

    def write(self, table: PlacedTable, rows: Tensor, slots: Tensor, values: Tensor) -> None:
        values = values.to(self.cache.dtype)
        table.rows_in(self.device, self.host, self.dtype)[rows[slots < 0]] = values[slots < 0]
        if table.location == CACHED:
            self.cache[slots[slots >= 0], : table.dim] = values[slots >= 0]


class _Cache(NamedTuple):
    host: Tensor
    host_states: Tensor
    cache: Tensor
    cache_states: Tensor
    tags: Tensor
    marks: Tensor
    ledger: Tensor
    tables: Tensor

    @classmethod
    def of(cls, weights: Weights, state: OptimizerState, index: CacheIndex, tables: Tables) -> "_Cache":
        return cls(weights.on_host, state.host_states, weights.in_cache, state.cache_states, *index, tables.by_table)

    def move(self, slots: Tensor, *, to_host: bool) -> None:
        tags = self.tags[slots].long() & 0xFFFFFFFF
        cached = [table for table in placed(self.tables) if table.location == CACHED]
        owners = torch.bucketize(tags, tags.new_tensor([table.first_tag for table in cached]), right=True) - 1
        by_table = bags.split_by(owners, len(cached), torch.arange(len(tags), device=tags.device))
        for table, own in zip(cached, by_table, strict=True):
            for host, cache in zip([self.host, *self.host_states], [self.cache, *self.cache_states], strict=True):
                home, rows = table.rows_in(host, host, self.host.dtype), tags[own] - table.first_tag
                if to_host:
                    home[rows] = cache[slots[own], : home.shape[1]]
                else:
                    cache[slots[own], : home.shape[1]] = home[rows]

    def clean(self, slots: Tensor) -> None:
        dirty = slots[self.marks[slots] & DIRTY != 0]
        self.move(dirty, to_host=True)
        self.marks[dirty] &= ~DIRTY
        self.ledger[_WRITE_BACKS] += len(dirty)

    def mark(self, slots: Tensor, uses: Tensor | int, dirty: Tensor | int) -> None:
        self.marks[slots] = (self.ledger[_TICK] << 8 | uses << 2 | _OCCUPIED | dirty).int()

    def victims_for(self, missed: Tensor, policy: str, ahead: bool) -> Tensor:
        """The k-th miss of a set takes its k-th most expendable slot, or gets -1."""
        sets, order = _sets_of(missed, len(self.tags) // WAYS).sort(stable=True)
        turns = torch.arange(len(sets), device=sets.device) - torch.searchsorted(sets, sets)
        marks = self.marks.view(-1, WAYS)[sets].long()
        ages = self.ledger[_TICK] - (marks >> 8) & _TICK_MASK
        ranks = ages * (ages > ahead) / ((marks >> 2 & _MAX_USES).clamp(min=1) if policy == "lfu" else 1)
        ranks, ways = ranks.masked_fill(marks == 0, torch.inf).sort(descending=True, stable=True)
        rank, way = (each.gather(1, turns.clamp(max=WAYS - 1)[:, None])[:, 0] for each in (ranks, ways))
        return torch.where((turns < WAYS) & (rank > 0), sets * WAYS + way, -1)[order.argsort()]


def flush(weights: Weights, state: OptimizerState, cache_index: CacheIndex, tables: Tables) -> None:
    cache = _Cache.of(weights, state, cache_index, tables)
    cache.clean(torch.arange(len(cache.tags), device=cache.tags.device))
    cache.tags.fill_(-1)
    cache.marks.zero_()


def fill(
    weights: Weights,
    state: OptimizerState,
    cache_index: CacheIndex,
    tables: Tables,
    batch: Batch,
    policy: str,
    ahead: bool,
) -> tuple[Tensor, Tensor]:
    (indices, offsets, pooling, *_), features = batch, placed(tables.by_feature)
    cache = _Cache.of(weights, state, cache_index, tables)
    cache.ledger[_TICK] += 1
    slots = torch.full_like(indices, -1, dtype=torch.int32, memory_format=torch.contiguous_format)
    if (offsets.clamp(0, len(indices)).diff() < 0).any():
        cache.clean(torch.arange(len(cache.tags), device=cache.tags.device))
        return slots, slots.new_zeros(1)

    tag_at, counted = slots.long(), torch.zeros_like(slots, dtype=torch.bool)
    for table, found in zip(features, bags.lookups(features, batch, training=True), strict=True):
        counted[found.positions] = table.location == CACHED or pooling == "none"
        if table.location == CACHED:
            good = found.positions[bags.in_range(table, indices[found.positions])]
            tag_at[good] = table.first_tag + indices[good].long()
    wanted, inverse = tag_at[tag_at >= 0].unique(return_inverse=True)

    found_at = _find(cache.tags, wanted)
    kept, missed = found_at[found_at >= 0], wanted[found_at < 0]
    uses = cache.marks[kept].long() >> 2 & _MAX_USES
    cache.mark(kept, (uses + (not ahead)).clamp(max=_MAX_USES), cache.marks[kept].long() & DIRTY)

    victims = cache.victims_for(missed, policy, ahead)
    taken = victims[victims >= 0]
    hits, no_slot = (0, 0) if ahead else (int((uses > 0).sum()), len(missed) - len(taken))
    evictions = int((cache.marks[taken] != 0).sum())
    counts = {"hits": hits, "misses": len(taken) + no_slot, "no_slot": no_slot, "evictions": evictions}
    cache.ledger.add_(cache.ledger.new_tensor([counts.get(name, 0) for name in Ledger._fields]))
    cache.clean(taken)
    cache.tags[taken] = missed[victims >= 0].int()
    cache.mark(taken, int(not ahead), 0)
    cache.move(taken, to_host=False)

    slots[tag_at >= 0] = _find(cache.tags, wanted).int()[inverse]
    inside = slots[counted] >= 0
    return slots, slots.new_tensor([0 if not inside.any() else 2 if inside.all() else 1])
