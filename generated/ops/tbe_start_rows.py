# Generated from specs/tbe_start_rows.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared


def tbe_start_rows(
    weights: _tbe_shared.Weights,
    state: _tbe_shared.OptimizerState,
    cache_index: _tbe_shared.CacheIndex,
    tables: _tbe_shared.Tables,
    grants: torch.Tensor,
    grant_count: torch.Tensor,
) -> None:
    """Give rows the first weights of their keys, and zeros for their optimizer state.

    Args:
        weights: The rows of all tables. A row's copy in the cache takes the place of the host's.
        state: The states of each element lie beside its weight, and are laid out alike.
        cache_index:
        tables: The module's layout, which the kernels trust.
        grants: [most_grants, 3].
        grant_count: [1].
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(weights, state, cache_index, tables, grants, grant_count)


OPERATOR = _rt.define_operator(tbe_start_rows)
