# Generated from specs/tbe_forward.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared


def tbe_forward(
    weights: _tbe_shared.Weights,
    tables: _tbe_shared.Tables,
    batch: _tbe_shared.Batch,
    output_dtype: torch.dtype,
    bad: _tbe_shared.BadIndices,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Pooled lookup in many tables.

    Args:
        weights: The rows of all tables. A row's copy in the cache takes the place of the host's.
        tables: The module's layout, which the kernels trust.
        batch: B bags for each of the T features, in FBGEMM's layout, or as many as `spans` say.
        output_dtype:
        bad: Where bad indices and offsets are reported, if anywhere.
        out: Where to write the result.

    Returns:
        output: [output_rows, output_width] of output_dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(weights, tables, batch, output_dtype, bad, out)


OPERATOR = _rt.define_operator(tbe_forward)
