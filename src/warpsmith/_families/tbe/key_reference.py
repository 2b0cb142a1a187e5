"""The operators of keyed tables, in PyTorch. They search the keys themselves, and leave the index alone."""

import math
from collections.abc import Iterator

import torch
from torch import Tensor

from warpsmith._core.philox import philox
from warpsmith._families.tbe import bags, reference
from warpsmith._families.tbe.bags import BAD_HOLE, HOLE, REFUSED
from warpsmith._families.tbe.layout import PlacedTable
from warpsmith.generated.shared.keys import GRADES, MOST_USES, Eviction, Ids, KeyLedger, KeyMap, MappedTable
from warpsmith.generated.shared.tbe import (
    WIDEST_ROW,
    BadIndices,
    Batch,
    CacheIndex,
    OptimizerState,
    Progress,
    Tables,
    Weights,
)

_WORD, _COUNT_BITS, _TICKS_AT_ONCE = 0xFFFFFFFF, 0xFF, 16
_MULTIPLIERS = (0xFF51AFD7ED558CCD - 2**64, 0xC4CEB9FE1A85EC53 - 2**64)


def hash_of(keys: Tensor) -> Tensor:
    for multiplier in _MULTIPLIERS:
        keys = _folded(keys) * multiplier
    return _folded(keys)


def key_with_hash(hashes: Tensor) -> Tensor:
    for multiplier in reversed(_MULTIPLIERS):
        hashes = _folded(hashes) * ((pow(multiplier, -1, 2**64) + 2**63) % 2**64 - 2**63)
    return _folded(hashes)


def _folded(keys: Tensor) -> Tensor:
    return keys ^ keys >> 33 & 2**31 - 1


def _by_table(key_map: KeyMap, batch: Batch) -> Iterator[tuple[int, MappedTable, Tensor]]:
    """Each with its positions, in order."""
    features = bags.features_of(batch, len(key_map.table_of_feature))
    owners = key_map.table_of_feature[features].where(features >= 0, -1)
    positions = bags.split_by(owners, len(key_map.mapped), torch.arange(len(owners), device=owners.device))
    for index, (fields, own) in enumerate(zip(key_map.mapped.tolist(), positions, strict=True)):
        yield index, MappedTable(*fields), own


def _rows_of(key_map: KeyMap, table: MappedTable, indices: Tensor, allows_holes: bool) -> Tensor:
    own = slice(table.first_row, table.first_row + table.rows)
    if table.ids == Ids.KEYS and len(indices):
        distinct, inverse = indices.unique(return_inverse=True)
        rows = key_map.uses[own].nonzero()[:, 0]
        held = key_map.keys[own][rows]
        places = torch.searchsorted(distinct, held).clamp(max=len(distinct) - 1)
        matches = distinct[places] == held
        return torch.full_like(distinct, HOLE).index_put((places[matches],), rows[matches])[inverse]
    rows = indices
    if table.ids == Ids.PRUNED:
        is_known = (indices >= 0) & (indices < table.rows)
        rows = key_map.remappings[own][indices.where(is_known, 0)].long().where(is_known, REFUSED)
    return rows.where(indices != HOLE, HOLE if allows_holes else BAD_HOLE)


def find(key_map: KeyMap, batch: Batch, allows_holes: bool) -> Tensor:
    found = torch.full_like(batch.indices, HOLE, dtype=torch.int64, memory_format=torch.contiguous_format)
    for _, table, positions in _by_table(key_map, batch):
        found[positions] = _rows_of(key_map, table, batch.indices[positions].long(), allows_holes)
    return found


def admit(key_map: KeyMap, batch: Batch, pending: int) -> tuple[Tensor, Tensor, Tensor]:
    found, grants = find(key_map, batch, False), []
    key_map.tick.add_(1)
    for index, table, positions in _by_table(key_map, batch):
        if table.ids != Ids.KEYS:
            continue
        own, rows = _Table(key_map, index, table), found[positions]
        own.touch(rows[rows >= 0].unique())
        missing = positions[rows < 0]
        keys, inverse, counts = batch.indices[missing].long().unique(return_inverse=True, return_counts=True)
        firsts = torch.empty_like(keys).scatter_reduce(0, inverse, missing, "amin", include_self=False)
        seen = (counts + own.take_sightings(keys)).clamp(max=table.admit_after)
        due = firsts.argsort()
        due = due[seen[due] == table.admit_after]
        given = torch.full_like(keys, HOLE).index_put((due,), own.grant(keys[due], pending))
        own.note_sightings(keys[given < 0], seen[given < 0])
        found[missing] = given[inverse]
        grants.append(torch.stack([firsts, torch.full_like(keys, index), given.clamp(min=HOLE), keys], 1)[due])
    listed = torch.cat([found.new_empty(0, 4), *grants])
    padded = torch.nn.functional.pad(listed[listed[:, 0].argsort(), 1:], (0, 0, 0, len(found) - len(listed)))
    return found, padded.contiguous(), found.new_full((1,), len(listed), dtype=torch.int32)


class _Table:
    def __init__(self, key_map: KeyMap, index: int, table: MappedTable) -> None:
        own = slice(table.first_row, table.first_row + table.rows)
        self.keys, self.stamps, self.uses = key_map.keys[own], key_map.stamps[own], key_map.uses[own]
        self.sightings = key_map.sightings[table.first_set : table.first_set + table.sets]
        self.table, self.ledger = table, key_map.ledgers[index]
        self.tick, self.stamp = int(key_map.tick), key_map.tick.int()

    def touch(self, rows: Tensor) -> None:
        self.stamps[rows] = self.stamp
        if self.table.eviction == Eviction.LFU:
            self.uses[rows] = (self.uses[rows].int() + 1).clamp(max=MOST_USES).byte()

    def grant(self, keys: Tensor, pending: int) -> Tensor:
        filled = KeyLedger(*self.ledger.tolist()).filled
        rows = torch.arange(filled, min(filled + len(keys), self.table.rows), device=keys.device)
        fresh = len(rows)
        if fresh < len(keys):
            grades, order = self._grades(pending)[:filled].sort(descending=True, stable=True)
            rows = torch.cat([rows, order[grades > 0][: len(keys) - fresh].sort().values])
        evictions = int(self.uses[rows].count_nonzero())
        self.keys[rows], self.stamps[rows], self.uses[rows] = keys[: len(rows)], self.stamp, 1
        self.ledger += self.ledger.new_tensor(KeyLedger(fresh, len(rows), evictions, len(keys) - len(rows)))
        return torch.nn.functional.pad(rows, (0, len(keys) - len(rows)), value=REFUSED)

    def take_sightings(self, keys: Tensor) -> Tensor:
        if self.table.admit_after == 1:
            return torch.zeros_like(keys)
        sets, prints = self._places(keys)
        is_own = self.sightings[sets] & _WORD & ~_COUNT_BITS == prints[:, None]
        counts = (self.sightings[sets] & _COUNT_BITS).where(is_own, 0).amax(1)
        owners, ways = is_own.nonzero().T
        self.sightings[sets[owners], ways] = 0
        return counts

    def note_sightings(self, keys: Tensor, counts: Tensor) -> None:
        if self.table.admit_after == 1:
            return
        sets, prints = self._places(keys)
        entries = (self.tick // _TICKS_AT_ONCE & 2**31 - 1) << 32 | prints | counts
        for way in self.sightings.T:  # each keeps the largest that reaches it, and passes the others on
            old = way[sets]
            way.scatter_reduce_(0, sets, entries, "amax")
            winners = ((entries == way[sets]) & (entries > old)).nonzero()[:, 0]
            firsts = torch.full_like(way, len(sets)).scatter_reduce(0, sets[winners], winners, "amin")
            entries = old.where(firsts[sets] == torch.arange(len(sets), device=sets.device), entries)

    def _places(self, keys: Tensor) -> tuple[Tensor, Tensor]:
        hashes = hash_of(keys)
        return (hashes >> 32 & _WORD) * self.table.sets >> 32, hashes & _WORD & ~_COUNT_BITS

    def _grades(self, pending: int) -> Tensor:
        ages, uses = (self.tick - self.stamps.long()) & _WORD, self.uses.long()
        if self.table.eviction == Eviction.LFU:
            grades = (MOST_USES - uses.clamp(max=MOST_USES)) * 64 + _coarse(ages, 1)
        else:
            grades = _coarse(ages, 7) * (self.table.eviction == Eviction.LRU)
        return grades.where(ages > pending, 0).where(uses > 0, GRADES - 1)


def _coarse(ages: Tensor, bits: int) -> Tensor:
    exponents = ages.clamp(max=2**24 - 1).float().view(torch.int32).long() >> 23 - bits
    return ages.where(ages < 2 << bits, exponents - (126 + bits << bits))


def index_rows(key_map: KeyMap, table: int, enters: bool, of_all_rows: bool, rows: Tensor) -> None:
    """The references have no index to keep up."""


def first_weights(seed: int, table: int, keys: Tensor, dim: int) -> Tensor:
    seeds = hash_of(seed ^ table * WIDEST_ROW + torch.arange(0, dim, 4, device=keys.device))
    bits = (philox(seeds, keys[:, None].expand(-1, len(seeds))) >> 8).double() / 2**24
    radii, angles = (-2 * (bits[..., ::2] + 2**-24).log()).sqrt(), 2 * math.pi * bits[..., 1::2]
    return torch.stack([radii * angles.cos(), radii * angles.sin()], -1).flatten(1)[:, :dim]


def start_rows(
    weights: Weights, state: OptimizerState, cache_index: CacheIndex, tables: Tables, grants: Tensor, count: Tensor
) -> None:
    listed, seed = grants[: int(count)], Progress(*state.progress.tolist()).seed
    for table in listed[:, 0].unique().tolist():
        _, rows, keys = listed[(listed[:, 0] == table) & (listed[:, 1] >= 0)].T
        dim = PlacedTable(*tables.by_table[table].tolist()).dim
        values = first_weights(seed, table, keys, dim).float().to(weights.on_device.dtype)
        ids, sources = rows.sort()
        reference.write_rows(weights, state, cache_index, tables, BadIndices(), table, ids, sources, values, True)
