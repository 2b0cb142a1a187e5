# Generated from specs/tbe_distinct_rows.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared


def tbe_distinct_rows(
    tables: _tbe_shared.Tables,
    grouping: _tbe_shared.Grouping,
    *,
    out: tuple[torch.Tensor, torch.Tensor, torch.Tensor] | None = None,
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """The rows that a batch used, table by table, and where their gradients belong.

    Args:
        tables: The module's layout, which the kernels trust.
        grouping: What tbe_group returned.
        out: Where to write the result.

    Returns:
        row_ids: [use_count] of int64. Each row within its table. Only the first `ends.max()` are written.
        places: [use_count] of int64. For each use, the elements of the rows that begin before it.
        ends: [table_count] of int64. Where each table's rows end in `row_ids`, or 0 if it has none.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(tables, grouping, out)


OPERATOR = _rt.define_operator(tbe_distinct_rows)
