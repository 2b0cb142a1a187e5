# Generated from specs/tbe_group.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared


def tbe_group(
    tables: _tbe_shared.Tables,
    batch: _tbe_shared.Batch,
    scaled: bool,
    *,
    out: tuple[torch.Tensor, torch.Tensor | None] | None = None,
) -> tuple[torch.Tensor, torch.Tensor | None]:
    """List a batch's uses, and bring those of each row together.

    Args:
        tables: The module's layout, which the kernels trust.
        batch: B bags for each of the T features, in FBGEMM's layout, or as many as `spans` say.
        scaled: The batch has per-sample weights, or takes means.
        out: Where to write the result.

    Returns:
        uses: [N, 2] of int32. A row's key, and the element of the output where it was added. An index that trains
            nothing has the key `rows`.
        scales: [N] of float32, if scaled.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(tables, batch, scaled, out)


OPERATOR = _rt.define_operator(tbe_group)
