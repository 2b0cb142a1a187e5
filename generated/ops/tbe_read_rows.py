# Generated from specs/tbe_read_rows.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared


def tbe_read_rows(
    weights: _tbe_shared.Weights,
    cache_index: _tbe_shared.CacheIndex,
    tables: _tbe_shared.Tables,
    bad: _tbe_shared.BadIndices,
    table: int,
    dim: int,
    ids: torch.Tensor,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Some rows of one table, from the cache if they are there.

    Args:
        weights: The rows of all tables. A row's copy in the cache takes the place of the host's.
        cache_index:
        tables: The module's layout, which the kernels trust.
        bad: Where bad indices and offsets are reported, if anywhere.
        table:
        dim:
        ids: [count].
        out: Where to write the result.

    Returns:
        values: [count, dim] of dtype. Zeros for a bad id.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(weights, cache_index, tables, bad, table, dim, ids, out)


OPERATOR = _rt.define_operator(tbe_read_rows)
