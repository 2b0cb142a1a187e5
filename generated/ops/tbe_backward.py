# Generated from specs/tbe_backward.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared


def tbe_backward(
    weights: _tbe_shared.Weights,
    state: _tbe_shared.OptimizerState,
    cache_index: _tbe_shared.CacheIndex,
    tables: _tbe_shared.Tables,
    update: _tbe_shared.UpdateRule,
    gradient: _tbe_shared.Gradient,
    grouping: _tbe_shared.Grouping,
    batch: _tbe_shared.Batch,
    new_rate: float | None = None,
) -> None:
    """Update each row that a batch used, once.

    Args:
        weights: The rows of all tables. A row's copy in the cache takes the place of the host's.
        state: The states of each element lie beside its weight, and are laid out alike.
        cache_index:
        tables: The module's layout, which the kernels trust.
        update: The fused optimizer, and the settings of any.
        gradient: The gradient of the output.
        grouping: What tbe_group returned.
        batch: B bags for each of the T features, in FBGEMM's layout, or as many as `spans` say.
        new_rate: Stored in `learning_rate` first, which spares a launch.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(weights, state, cache_index, tables, update, gradient, grouping, batch, new_rate)


OPERATOR = _rt.define_operator(tbe_backward)
