# Generated from specs/tbe_move_states.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared


def tbe_move_states(
    weights: _tbe_shared.Weights,
    state: _tbe_shared.OptimizerState,
    cache_index: _tbe_shared.CacheIndex,
    tables: _tbe_shared.Tables,
    bad: _tbe_shared.BadIndices,
    table: int,
    ids: torch.Tensor,
    values: torch.Tensor,
    writes: bool,
) -> None:
    """Read or overwrite the per-element optimizer states of some rows of one table, in the cache if they are there.

    Args:
        weights: The rows of all tables. A row's copy in the cache takes the place of the host's.
        state: The states of each element lie beside its weight, and are laid out alike.
        cache_index:
        tables: The module's layout, which the kernels trust.
        bad: Where bad indices and offsets are reported, if anywhere.
        table:
        ids: [count]. They are distinct.
        values: [states, count, dim].
        writes:
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(weights, state, cache_index, tables, bad, table, ids, values, writes)


OPERATOR = _rt.define_operator(tbe_move_states)
