# Generated from specs/tbe_sample_gradient.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared


def tbe_sample_gradient(
    weights: _tbe_shared.Weights,
    cache_index: _tbe_shared.CacheIndex,
    tables: _tbe_shared.Tables,
    batch: _tbe_shared.Batch,
    gradient: _tbe_shared.Gradient,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """The gradient of the per-sample weights.

    Args:
        weights: The rows of all tables. A row's copy in the cache takes the place of the host's.
        cache_index:
        tables: The module's layout, which the kernels trust.
        batch: B bags for each of the T features, in FBGEMM's layout, or as many as `spans` say.
        gradient: The gradient of the output.
        out: Where to write the result.

    Returns:
        result: [N] of float32.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(weights, cache_index, tables, batch, gradient, out)


OPERATOR = _rt.define_operator(tbe_sample_gradient)
