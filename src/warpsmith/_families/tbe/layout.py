"""Where tables lie in device memory, in host memory and in the cache."""

import bisect
import itertools
import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any

import torch

from warpsmith._core.runtime.checks import expect
from warpsmith.codegen.expressions import ceil_div
from warpsmith.generated.shared import tbe as records
from warpsmith.generated.shared.tbe import WAYS, WIDEST_ROW, Location

LOCATIONS = {location.name.lower(): location.value for location in Location}
DEVICE, HOST, CACHED = LOCATIONS["device"], LOCATIONS["host"], LOCATIONS["cached"]
_LINE_BYTES = 16


@dataclass(frozen=True)
class Keys:
    """Makes a table's indices keys: any int64, each of which is given a row of its own.

    Args:
        admit_after: A key gets its row once lookups that can train have seen it this many times, up to 255.
        evict: A full table gives up the rows that are least recently ("lru") or least frequently ("lfu") used, or none.
    """

    admit_after: int = 1
    evict: str | None = "lru"

    def __post_init__(self) -> None:
        if not 1 <= expect("admit_after", self.admit_after, int) <= 255:
            raise ValueError(f"admit_after is {self.admit_after}; expected 1 to 255")
        if self.evict not in ("lru", "lfu", None):
            raise ValueError(f"evict is {self.evict!r}; expected 'lru', 'lfu' or None")


@dataclass(frozen=True)
class Table:
    """One embedding table of `rows` rows of `dim` elements.

    `location` is "device", "host", or "cached": in host memory, with the rows in use cached on the device.
    With `keys`, its indices are any int64, and `rows` is its capacity.
    """

    rows: int
    dim: int
    location: str = "device"
    keys: Keys | None = None

    def __post_init__(self) -> None:
        if expect("rows", self.rows, int) < 1:
            raise ValueError(f"rows is {self.rows}; expected at least 1")
        if not 1 <= expect("dim", self.dim, int) <= WIDEST_ROW:
            raise ValueError(f"dim is {self.dim}; expected 1 to {WIDEST_ROW}")
        if self.location not in tuple(LOCATIONS):
            raise ValueError(f"location is {self.location!r}; expected 'device', 'host' or 'cached'")
        if self.keys is not None and expect("keys", self.keys, Keys) and self.rows >= 2**31:
            raise ValueError(f"rows is {self.rows}; expected fewer than 2^31 in a table with keys")


def stored(table: Table) -> tuple[Any, ...]:
    """As a pickle holds it."""
    plain = int(table.rows), int(table.dim), table.location
    return plain if table.keys is None else (*plain, astuple(table.keys))


def restored(fields: Sequence[Any]) -> Table:
    return Table(fields[0], fields[1], fields[2], Keys(*fields[3]) if fields[3:] else None)


class PlacedTable(records.Table):
    """The record that the kernels read, with views of what it describes."""

    __slots__ = ()

    def lines(self, dtype: torch.dtype) -> int:
        """How many lines a row takes."""
        return ceil_div(self.dim, per_line(dtype))

    def rows_in(self, device: torch.Tensor, host: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
        """A view of the weights, or of a state that is laid out like weights of this dtype."""
        start = self.stored_line * per_line(dtype)
        return (device if self.location == DEVICE else host)[start : start + self.rows * self.dim].view(-1, self.dim)

    def row_states_in(self, row_states: torch.Tensor) -> torch.Tensor:
        return row_states[self.first_key : self.first_key + self.rows]


def per_line(dtype: torch.dtype) -> int:
    return _LINE_BYTES // dtype.itemsize


def checked_map(feature_table_map: Sequence[int] | None, tables: int) -> list[int]:
    given = range(tables) if feature_table_map is None else feature_table_map
    checked = [expect("an item of feature_table_map", table, int) for table in given]
    if not checked or not all(0 <= table < tables for table in checked):
        raise ValueError(f"feature_table_map is {checked} for {tables} tables; expected at least one, each a table")
    return checked


def cache_slots(tables: Sequence[Table], fraction: float, rows: int | None) -> int:
    """The size of the cache, in whole sets."""
    if not 0 <= expect("cache_fraction", fraction, float) <= 1:
        raise ValueError(f"cache_fraction is {fraction}; expected 0 to 1")
    if rows is not None and expect("cache_rows", rows, int) < 0:
        raise ValueError(f"cache_rows is {rows}; expected at least 0, or None")
    cached = sum(int(table.rows) for table in tables if table.location == "cached")
    slots = ceil_div(math.ceil(fraction * cached) if rows is None else min(int(rows), cached), WAYS) * WAYS
    if slots >= 2**31:
        raise ValueError(f"the cache has {slots} rows; expected fewer than 2^31")
    return slots


class Layout:
    """Each table begins on a 16-byte line. Its rows are not padded, so that views of it are contiguous."""

    def __init__(
        self, tables: Sequence[Table], table_of_feature: Sequence[int], dtype: torch.dtype, pooled: bool, slots: int
    ) -> None:
        self.tables: list[PlacedTable] = []
        self.keys = [table.keys for table in tables]
        self.has_keys = any(self.keys)
        self.pruned_from = [0] * len(tables)  # how many ids a pruned table's remapping has
        device_lines = host_lines = lines = self.rows = self.cached_rows = self.slot_width = 0
        by_table = sorted(range(len(table_of_feature)), key=table_of_feature.__getitem__)
        for index, table in enumerate(tables):
            location = HOST if table.location == "cached" and not slots else LOCATIONS[table.location]
            first, rows = device_lines if location == DEVICE else host_lines, int(table.rows)
            placed = PlacedTable(
                first_line=lines,
                first_key=self.rows,
                rows=rows,
                dim=int(table.dim),
                location=location,
                stored_line=first,
                first_tag=self.cached_rows,
                column=0,
                place=bisect.bisect_left(by_table, index, key=table_of_feature.__getitem__),
            )
            self.tables.append(placed)
            self.rows += rows
            lines += rows * placed.lines(dtype)
            if location == DEVICE:
                device_lines += ceil_div(rows * placed.dim, per_line(dtype))
            else:
                host_lines += ceil_div(rows * placed.dim, per_line(dtype))
            if location == CACHED:
                self.cached_rows += rows
                self.slot_width = max(self.slot_width, placed.lines(dtype) * per_line(dtype))
        if self.rows >= 2**32 - 1:
            raise ValueError(f"tables have {self.rows} rows in all; expected fewer than 2^32 - 1")
        self.dtype, self.slots = dtype, slots
        self.elements, self.host_elements = device_lines * per_line(dtype), host_lines * per_line(dtype)

        dims = [self.tables[table].dim for table in table_of_feature]
        if not pooled and len(set(dims)) > 1:
            raise ValueError(f"tables have the dims {sorted(set(dims))}; expected equal ones, as pooling is 'none'")
        columns = list(itertools.accumulate(dims, initial=0)) if pooled else [0] * len(dims) + dims[:1]
        places = {feature: place for place, feature in enumerate(by_table)}
        self.features = [
            self.tables[table]._replace(column=columns[feature], place=places[feature])
            for feature, table in enumerate(table_of_feature)
        ]
        self.table_of_feature, self.feature_dims = list(table_of_feature), dims
        self.columns, self.max_dim = columns[-1], max(dims)
        self.max_rows = max(feature.rows for feature in self.features)
        self.in_order = by_table == sorted(by_table)
        self.whole_lines = all(dim % per_line(dtype) == 0 for dim in dims)
