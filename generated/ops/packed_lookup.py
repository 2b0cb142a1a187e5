# Generated from specs/packed_lookup.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared


def packed_lookup(
    tables: _tbe_shared.PackedTables,
    batch: _tbe_shared.Batch,
    output_dtype: torch.dtype,
    bad: _tbe_shared.BadIndices,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Pooled lookup in many tables of packed rows.

    Args:
        tables: The rows and the layout of a module that serves.
        batch: B bags for each of the T features, in FBGEMM's layout, or as many as `spans` say.
        output_dtype:
        bad: Where bad indices and offsets are reported, if anywhere.
        out: Where to write the result.

    Returns:
        output: [output_rows, output_width] of output_dtype.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(tables, batch, output_dtype, bad, out)


OPERATOR = _rt.define_operator(packed_lookup)
