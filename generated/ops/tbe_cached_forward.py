# Generated from specs/tbe_cached_forward.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared


def tbe_cached_forward(
    weights: _tbe_shared.Weights,
    state: _tbe_shared.OptimizerState,
    cache_index: _tbe_shared.CacheIndex,
    tables: _tbe_shared.Tables,
    batch: _tbe_shared.Batch,
    cache_policy: str,
    output_dtype: torch.dtype,
    bad: _tbe_shared.BadIndices,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Bring a batch's rows into the cache, and pool them.

    Args:
        weights: The rows of all tables. A row's copy in the cache takes the place of the host's.
        state: The states of each element lie beside its weight, and are laid out alike.
        cache_index:
        tables: The module's layout, which the kernels trust.
        batch: B bags for each of the T features, in FBGEMM's layout, or as many as `spans` say.
        cache_policy:
        output_dtype:
        bad: Where bad indices and offsets are reported, if anywhere.
        out: Where to write the result.

    Returns:
        output: [output_rows, output_width] of output_dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(weights, state, cache_index, tables, batch, cache_policy, output_dtype, bad, out)


OPERATOR = _rt.define_operator(tbe_cached_forward)
