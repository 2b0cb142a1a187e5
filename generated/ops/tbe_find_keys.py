# Generated from specs/tbe_find_keys.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import keys as _keys_shared
from ..shared import tbe as _tbe_shared


def tbe_find_keys(
    key_map: _keys_shared.KeyMap,
    batch: _tbe_shared.Batch,
    allows_holes: bool,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """The row of each index of a batch, or -1 if its key has none. It changes nothing.

    Args:
        key_map: Which key owns each row of a module's keyed tables. The kernels trust its layout.
        batch: B bags for each of the T features, in FBGEMM's layout, or as many as `spans` say.
        allows_holes:
        out: Where to write the result.

    Returns:
        found: [N] of int64.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(key_map, batch, allows_holes, out)


OPERATOR = _rt.define_operator(tbe_find_keys)
