# Generated from specs/tbe_flush.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared


def tbe_flush(
    weights: _tbe_shared.Weights,
    state: _tbe_shared.OptimizerState,
    cache_index: _tbe_shared.CacheIndex,
    tables: _tbe_shared.Tables,
) -> None:
    """Write the dirty rows back and empty the cache.

    Args:
        weights: The rows of all tables. A row's copy in the cache takes the place of the host's.
        state: The states of each element lie beside its weight, and are laid out alike.
        cache_index:
        tables: The module's layout, which the kernels trust.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(weights, state, cache_index, tables)


OPERATOR = _rt.define_operator(tbe_flush)
