"""Single rows, read and written where they are now. The cache keeps what it has, and nothing synchronises."""

from collections.abc import Sequence

import torch

from warpsmith._core.runtime.checks import expect
from warpsmith._core.torch_private import assert_in_graph
from warpsmith._families.tbe.bad_indices import raise_among
from warpsmith._families.tbe.bags import in_range
from warpsmith._families.tbe.key_map import KeyMap
from warpsmith._families.tbe.layout import Layout
from warpsmith._families.tbe.passes import Passes
from warpsmith.generated.ops import tbe_read_rows, tbe_write_rows
from warpsmith.generated.shared.tbe import BadIndices

RowIds = torch.Tensor | Sequence[int]


def checked_ids(layout: Layout, table: int, rows: RowIds, raises: bool, device: torch.device) -> torch.Tensor:
    if not 0 <= expect("table", table, int) < len(layout.tables):
        raise ValueError(f"table is {table}; expected 0 to {len(layout.tables) - 1}")
    ids = torch.as_tensor(rows, device=getattr(rows, "device", "cpu"))
    if ids.dim() != 1:
        raise ValueError(f"rows has shape {list(ids.shape)}; expected one dimension")
    if ids.dtype not in (torch.int32, torch.int64) and len(ids):
        raise TypeError(f"the dtype of rows is {ids.dtype}; expected int32 or int64")
    if raises and ids.is_cpu and torch.compiler.is_compiling():  # where nothing may branch on the ids
        assert_in_graph(in_range(layout.tables[table], ids).all(), f"rows has an id that is no row of table {table}")
    elif raises:
        raise_among("rows", ids, torch.arange(len(ids), device=ids.device), layout, table)
    return copy_on(device, ids, torch.int64)


def rows_of_keys(
    key_map: KeyMap, layout: Layout, table: int, keys: RowIds, raises: bool
) -> tuple[torch.Tensor, torch.Tensor]:
    """The keys on the map's device, and their rows. A key without one gets -1, unless this `raises`."""
    ids = checked_ids(layout, table, keys, False, key_map.operands.keys.device)
    rows = key_map.rows_of(table, ids)
    for at in (rows < 0).nonzero()[:1, 0].tolist() if raises else ():
        raise IndexError(f"rows[{at}] is {int(ids[at])}; expected a key that has a row of table {table}")
    return ids, rows


def copy_on(device: torch.device, tensor: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    if tensor.is_cpu and device.type == "cuda":  # a copy from pageable memory would wait for the stream
        staged = torch.empty(tensor.shape, dtype=dtype, device="cpu", pin_memory=True)
        return staged.copy_(tensor).to(device, non_blocking=True)
    return tensor.to(device, dtype, copy=True)  # it may be a view of the rows that it will overwrite


class SomeRows:
    """Some rows of one table."""

    def __init__(self, passes: Passes, table: int, rows: RowIds, checks: bool = True) -> None:
        raises = checks and passes.alarm.checks_at_once(rows)
        self._ids = checked_ids(passes.layout, table, rows, raises, passes.device)
        self._passes, self._table, self._dim = passes, int(table), passes.layout.tables[table].dim

    def read(self, reports: bool = True) -> torch.Tensor:
        weights, _, cache_index, tables = self._passes.operands
        bad = self._passes.alarm.operands if reports else BadIndices()
        with self._passes.turn():
            return tbe_read_rows(weights, cache_index, tables, bad, self._table, self._dim, self._ids)

    def write(self, values: torch.Tensor, clears_state: bool = False) -> None:
        if not expect("values", values, torch.Tensor).is_floating_point():
            raise TypeError(f"the dtype of values is {values.dtype}; expected a floating-point one")
        if values.shape != (len(self._ids), self._dim):
            raise ValueError(f"values has shape {list(values.shape)}; expected [{len(self._ids)}, {self._dim}]")
        passes, (ids, sources) = self._passes, self._ids.sort(stable=True)
        values = copy_on(passes.device, values.detach(), passes.layout.dtype)
        with passes.turn():
            tbe_write_rows(*passes.operands, passes.alarm.operands, self._table, ids, sources, values, clears_state)

    def reset(self, draws: bool = True) -> None:
        fresh = torch.empty(len(self._ids), self._dim, dtype=self._passes.layout.dtype, device=self._passes.device)
        self.write(fresh.normal_() if draws else fresh.zero_(), clears_state=True)
