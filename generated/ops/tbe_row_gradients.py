# Generated from specs/tbe_row_gradients.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared


def tbe_row_gradients(
    tables: _tbe_shared.Tables,
    gradient: _tbe_shared.Gradient,
    grouping: _tbe_shared.Grouping,
    places: torch.Tensor | None = None,
    size: int | None = None,
    *,
    out: tuple[torch.Tensor | None, torch.Tensor | None] | None = None,
) -> tuple[torch.Tensor | None, torch.Tensor | None]:
    """The gradient of each row that a batch used, or the sum of their squares.

    Args:
        tables: The module's layout, which the kernels trust.
        gradient: The gradient of the output.
        grouping: What tbe_group returned.
        places: [use_count]. At a row's first use, where in `values` it begins.
        size: Of `values`, if those are wanted.
        out: Where to write the result.

    Returns:
        values: [value_count] of float32, if size is not None.
        squares: [cells] of float32, if size is None. Parts of the sum of squares.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(tables, gradient, grouping, places, size, out)


OPERATOR = _rt.define_operator(tbe_row_gradients)
