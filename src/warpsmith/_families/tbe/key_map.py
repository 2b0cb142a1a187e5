"""The tensors that say which key owns each row of a module's keyed tables, and the remappings of its pruned ones."""

import itertools
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from warpsmith._core.live_views import Keeper, live
from warpsmith._core.runtime import overrides
from warpsmith._core.runtime.checks import expect
from warpsmith._families.tbe.aliases import apart, movable
from warpsmith._families.tbe.bags import features_of
from warpsmith._families.tbe.layout import Layout
from warpsmith.codegen.expressions import ceil_div
from warpsmith.generated.ops import tbe_admit_keys, tbe_find_keys, tbe_index_keys
from warpsmith.generated.shared import keys as records
from warpsmith.generated.shared.keys import BUCKET_WORDS, SET_WAYS, Eviction, Ids, KeyLedger, MappedTable
from warpsmith.generated.shared.tbe import Batch

FEWEST_SETS = 1024  # so that a small table counts its sightings exactly
_FILLED = KeyLedger._fields.index("filled")
_OVERWRITES = itertools.count()
_BY_ROW = ("keys", "stamps", "uses")


class KeyStats(NamedTuple):
    """How many keys a table has, and what its lookups have done since the module was made."""

    keys: int
    inserts: int
    evictions: int
    refusals: int  # of keys that were due a row. Each counts once in each batch


class KeyMap:
    """It starts without keys. The rows' arrays, the sightings and the tick are its state, and the rest follows."""

    def __init__(self, layout: Layout, device: torch.device, fewest_sets: int = FEWEST_SETS) -> None:
        def zeros(dtype: torch.dtype, *shape: int) -> Tensor:
            return movable(torch.zeros(shape, dtype=dtype, device=device))

        self.tables: list[MappedTable] = []
        rows = buckets = sets = remapped = 0
        for table, keys, ids in zip(layout.tables, layout.keys, layout.pruned_from, strict=True):
            if keys is None:
                self.tables.append(MappedTable(Ids.PRUNED if ids else Ids.ROWS, ids, remapped, *[0] * 7))
                remapped += ids
                continue
            # A row takes 13 bytes, and 8 for the index, or else 6.4 for that and 4 for the sightings.
            own_sets = max(table.rows // (2 * SET_WAYS), fewest_sets) if keys.admit_after > 1 else 0
            own_buckets = ceil_div(table.rows, 5 if own_sets else 4)
            eviction = Eviction[(keys.evict or "never").upper()]
            places = rows, buckets, own_buckets, table.rows.bit_length(), keys.admit_after, eviction, sets, own_sets
            self.tables.append(MappedTable(Ids.KEYS, table.rows, *places))
            rows += table.rows
            buckets, sets = buckets + own_buckets, sets + own_sets
        self.keyed = [index for index, table in enumerate(self.tables) if table.ids == Ids.KEYS]
        self.operands = records.KeyMap(
            torch.tensor(self.tables, device=device),
            torch.tensor(layout.table_of_feature, dtype=torch.int32, device=device),
            max((self.tables[index].rows for index in self.keyed), default=0),
            zeros(torch.int32, remapped),
            zeros(torch.int64, rows),
            zeros(torch.int32, rows),
            zeros(torch.uint8, rows),
            zeros(torch.int32, buckets, BUCKET_WORDS),
            zeros(torch.int64, sets, SET_WAYS),
            zeros(torch.int64, len(self.tables), len(KeyLedger._fields)),
            zeros(torch.int64, 1),
        )
        # A table's number changes with any write to it that stamps no rows.
        self.overwrites = [next(_OVERWRITES)] * len(self.tables)
        self._only = {table: torch.full((1,), table, dtype=torch.int32, device=device) for table in self.keyed}
        self._stale: set[int] = set()
        self._indexed_at = overrides.epoch.value

    @property
    def nbytes(self) -> int:
        return sum(each.nbytes for each in self.operands if isinstance(each, Tensor))

    def by_row(self, table: int) -> tuple[Tensor, Tensor, Tensor]:
        """Views of its keys, their stamps and their uses."""
        own, (first, count) = self.operands, (self.tables[table].first_row, self.tables[table].rows)
        return own.keys[first : first + count], own.stamps[first : first + count], own.uses[first : first + count]

    def sightings_of(self, table: int) -> Tensor:
        return self.operands.sightings.narrow(0, self.tables[table].first_set, self.tables[table].sets)

    def remapping_of(self, table: int) -> Tensor:
        return self.operands.remappings.narrow(0, self.tables[table].first_row, self.tables[table].rows)

    def find(self, batch: Batch, allows_holes: bool = False) -> Tensor:
        self.refresh()
        return tbe_find_keys(self.operands, batch, allows_holes)

    def admit(self, batch: Batch, pending: int) -> tuple[Tensor, Tensor, Tensor]:
        self.refresh()
        return tbe_admit_keys(self.operands, batch, pending)

    def rows_of(self, table: int, keys: Tensor) -> Tensor:
        """A key without one gets -1."""
        self.refresh()
        return tbe_find_keys(self.operands._replace(table_of_feature=self._only[table]), one_bag(keys), False)

    def stamp(self, table: int, rows: Tensor) -> None:
        """Marks them as changed, at a tick of their own. A negative row is passed over."""
        self.operands.tick.add_(1)
        self._stamp(self.by_row(table)[1], rows)

    def stamp_batch(self, of_rows: Batch) -> None:
        """With the last tick."""
        own, rows = self.operands, of_rows.indices
        features = features_of(of_rows, len(own.table_of_feature))
        tables = MappedTable(*own.mapped[own.table_of_feature[features]].T)
        has_key = (features >= 0) & (tables.ids == Ids.KEYS) & (rows >= 0) & (rows < tables.rows)
        self._stamp(own.stamps, (rows + tables.first_row).where(has_key, -1))

    def _stamp(self, stamps: Tensor, rows: Tensor) -> None:
        now, rows = self.operands.tick.int(), rows.sort().values
        if len(rows):  # without synchronising: a negative row repeats the last, which may itself be one
            targets = rows.where(rows >= 0, rows[-1].clamp(min=0))
            stamps[targets] = now.where(rows[-1] >= 0, stamps[:1])

    def replace(self, table: int, freed: Tensor, rows: Tensor, keys: Tensor) -> None:
        """Takes their keys from some rows, and then gives these to free ones."""
        own_keys, _, uses = self.by_row(table)
        tbe_index_keys(self.operands, table, False, False, freed)
        uses.index_fill_(0, freed, 0)
        own_keys.index_copy_(0, rows, keys), uses.index_fill_(0, rows, 1)
        tbe_index_keys(self.operands, table, True, False, rows)
        self._find_filled(table)

    def stats(self, table: int) -> KeyStats:
        ledger = KeyLedger(*self.operands.ledgers[table].tolist())
        return KeyStats(int(self.by_row(table)[2].count_nonzero()), ledger.inserts, ledger.evictions, ledger.refusals)

    def note_overwrite(self, table: int, of_keys: bool = True) -> None:
        self.overwrites[table] = next(_OVERWRITES)
        if of_keys:
            self._stale.add(table)

    def refresh(self) -> None:
        """Makes the index follow the keys. On the CPU, only the simulator keeps it up."""
        if self.operands.keys.is_cpu and self._indexed_at != overrides.epoch.value:
            self._stale, self._indexed_at = set(self.keyed), overrides.epoch.value
        while self._stale and not self.operands.keys.is_meta:
            table = self.tables[index := self._stale.pop()]
            self.operands.hash_index.narrow(0, table.first_bucket, table.buckets).zero_()
            tbe_index_keys(self.operands, index, True, True, self.operands.keys[:0])
            self._find_filled(index)

    def clear(self) -> None:
        for name in (*_BY_ROW, "sightings", "tick"):
            getattr(self.operands, name).zero_()
        for table in self.keyed:
            self.note_overwrite(table)
        self.refresh()

    def take_from(self, other: "KeyMap", resized: int | None = None) -> None:
        """All of another's, but for the rows of the table that is `resized`."""
        self.overwrites = other.overwrites
        for name in ("remappings", "ledgers", "tick"):
            getattr(self.operands, name).copy_(getattr(other.operands, name))
        for table in self.keyed:
            for target, source in zip(self.by_row(table), other.by_row(table), strict=True) if table != resized else ():
                target.copy_(source)
            if self.tables[table].sets == other.tables[table].sets:
                self.sightings_of(table).copy_(other.sightings_of(table))
        self._stale = set(self.keyed)

    def adopt(self, keys: Tensor, stamps: Tensor, uses: Tensor, sightings: Tensor, tick: Tensor) -> None:
        """For a map of one table, whose state another module owns."""
        self.operands = self.operands._replace(keys=keys, stamps=stamps, uses=uses, sightings=sightings, tick=tick)
        self._stale = set(self.keyed)

    def getters(self, exposed: bool, trains: bool = True) -> dict[str, Callable[[], Tensor]]:
        """Its entries of a checkpoint."""

        def shown(view: Callable[[], Tensor], table: int | None = None) -> Callable[[], Tensor]:
            keeper = None if table is None else Keeper(after_write=partial(self.note_overwrite, table))
            return (lambda: live(apart(view()), keeper)) if exposed else view

        def of_rows(table: int, name: str) -> Tensor:
            return self.by_row(table)[_BY_ROW.index(name)]

        found = {"key_tick": shown(lambda: self.operands.tick[0])} if trains else {}
        for index, table in enumerate(self.tables):
            if table.ids == Ids.PRUNED:
                found[f"remapping_{index}"] = shown(partial(self.remapping_of, index))
            for name in _BY_ROW if table.ids == Ids.KEYS else ():
                if trains or name != "stamps":
                    found[f"{'' if name == 'keys' else 'key_'}{name}_{index}"] = shown(
                        partial(of_rows, index, name), index
                    )
            if table.sets:
                found[f"key_sightings_{index}"] = shown(partial(self.sightings_of, index))
        return found

    def _find_filled(self, table: int) -> None:
        """From the end, to the last row that has a key."""
        has_key = self.by_row(table)[2].flip(0).ne_(0)
        self.operands.ledgers[table, _FILLED] = (len(has_key) - has_key.argmax()) * has_key.amax()


def one_bag(keys: Tensor) -> Batch:
    return Batch(keys, torch.arange(2, device=keys.device) * len(keys), "none")


def key_map_for(layout: Layout, device: torch.device) -> KeyMap | None:
    return KeyMap(layout, device) if layout.has_keys or any(layout.pruned_from) else None


def is_keyed(layout: Layout, table: int) -> bool:
    return 0 <= expect("table", table, int) < len(layout.keys) and layout.keys[table] is not None


def checked_keyed(layout: Layout, table: int, method: str) -> int:
    if not 0 <= expect("table", table, int) < len(layout.tables):
        raise ValueError(f"table is {table}; expected 0 to {len(layout.tables) - 1}")
    if layout.keys[table] is None:
        raise ValueError(f"table {table} has no keys; expected one with keys=ws.Keys(), for {method}()")
    return int(table)
