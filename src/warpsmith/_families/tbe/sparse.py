"""The gradients of tables that are parameters."""

import itertools

import torch

from warpsmith._families.tbe.layout import Layout
from warpsmith.generated.ops import tbe_distinct_rows, tbe_row_gradients
from warpsmith.generated.shared.tbe import Gradient, Grouping, Tables


def table_gradients(
    layout: Layout, tables: Tables, gradient: Gradient, grouping: Grouping
) -> list[torch.Tensor | None]:
    """A coalesced sparse tensor for each table that a feature reads. Their sizes make this synchronise."""
    row_ids, places, ends = tbe_distinct_rows(tables, grouping)
    bounds = list(itertools.accumulate(ends.tolist(), max, initial=0))
    counts = [end - begin for begin, end in itertools.pairwise(bounds)]
    sizes = [count * table.dim for count, table in zip(counts, layout.tables, strict=True)]
    values, _ = tbe_row_gradients(tables, gradient, grouping, places, sum(sizes))
    assert values is not None
    # The host sets the pace from here on, so all tables' views are made in one call if they can be.
    values, dims = values.to(layout.dtype), {table.dim for table in layout.tables}
    if len(dims) == 1:
        pieces = values.view(-1, *dims).split_with_sizes(counts)
    else:
        pieces = tuple(own.view(-1, table.dim) for own, table in zip(values.split(sizes), layout.tables, strict=True))
    read, rows = set(layout.table_of_feature), row_ids[None, : bounds[-1]].split_with_sizes(counts, 1)
    return [
        torch.sparse_coo_tensor(own, piece, (table.rows, table.dim), is_coalesced=True, check_invariants=False)
        if index in read
        else None
        for index, (table, own, piece) in enumerate(zip(layout.tables, rows, pieces, strict=True))
    ]
