# Generated from specs/tbe_fill.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared


def tbe_fill(
    weights: _tbe_shared.Weights,
    state: _tbe_shared.OptimizerState,
    cache_index: _tbe_shared.CacheIndex,
    tables: _tbe_shared.Tables,
    batch: _tbe_shared.Batch,
    cache_policy: str,
    ahead: bool,
    *,
    out: tuple[torch.Tensor, torch.Tensor] | None = None,
) -> tuple[torch.Tensor, torch.Tensor]:
    """Bring a batch's rows into the cache.

    Args:
        weights: The rows of all tables. A row's copy in the cache takes the place of the host's.
        state: The states of each element lie beside its weight, and are laid out alike.
        cache_index:
        tables: The module's layout, which the kernels trust.
        batch: B bags for each of the T features, in FBGEMM's layout, or as many as `spans` say.
        cache_policy:
        ahead: This is a prefetch.
        out: Where to write the result.

    Returns:
        slots: [N] of int32. Each position's row of the cache, or -1.
        hit_rate: [1] of int32. As CacheHitRate in tbe/rows.h.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(weights, state, cache_index, tables, batch, cache_policy, ahead, out)


OPERATOR = _rt.define_operator(tbe_fill)
