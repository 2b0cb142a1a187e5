"""The gradients of tables that are parameters."""

import itertools

import torch

from warpsmith._tbe.grouping import keys_of
from warpsmith._tbe.layout import Layout
from warpsmith.generated.ops import tbe_row_gradients
from warpsmith.generated.shared.tbe import Gradient, Grouping, Table, Tables

_FIRST_KEY, _DIM = map(Table._fields.index, ("first_key", "dim"))


def table_gradients(
    layout: Layout, tables: Tables, gradient: Gradient, grouping: Grouping
) -> list[torch.Tensor | None]:
    """A coalesced sparse tensor for each table that a feature reads. Their sizes make this synchronise."""
    keys, first_keys = keys_of(grouping), tables.by_table[:, _FIRST_KEY].contiguous()
    begins = (keys != layout.rows) & (keys.diff(prepend=keys[:1] - 1) != 0)
    owners = torch.bucketize(keys, first_keys, right=True) - 1
    widths = tables.by_table[owners, _DIM] * begins
    places, rows = widths.cumsum(0) - widths, keys - first_keys[owners]

    firsts = begins.nonzero()[:, 0]
    rows, bounds = rows[firsts], torch.searchsorted(keys[firsts], first_keys).tolist()
    counts = [end - begin for begin, end in itertools.pairwise([*bounds, len(firsts)])]
    sizes = [count * table.dim for count, table in zip(counts, layout.tables, strict=True)]
    values, _ = tbe_row_gradients(tables, gradient, grouping, places, sum(sizes))
    assert values is not None
    read, pieces = set(layout.table_of_feature), values.to(layout.dtype).split(sizes)
    return [
        torch.sparse_coo_tensor(
            own[None], piece.view(-1, table.dim), (table.rows, table.dim), is_coalesced=True, check_invariants=False
        )
        if index in read
        else None
        for index, (table, own, piece) in enumerate(zip(layout.tables, rows.split(counts), pieces, strict=True))
    ]
