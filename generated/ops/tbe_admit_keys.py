# Generated from specs/tbe_admit_keys.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import keys as _keys_shared
from ..shared import tbe as _tbe_shared


def tbe_admit_keys(
    key_map: _keys_shared.KeyMap,
    batch: _tbe_shared.Batch,
    pending: int,
    *,
    out: tuple[torch.Tensor, torch.Tensor, torch.Tensor] | None = None,
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """As tbe_find_keys, but a key that is due a row gets one, or else a bad index.

    Args:
        key_map: Which key owns each row of a module's keyed tables. The kernels trust its layout.
        batch: B bags for each of the T features, in FBGEMM's layout, or as many as `spans` say.
        pending: The rows of this many earlier lookups stay.
        out: Where to write the result.

    Returns:
        found: [N] of int64.
        grants: [N, 3] of int64. Grants, of which only the first `grant_count` are written.
        grant_count: [1] of int32.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(key_map, batch, pending, out)


OPERATOR = _rt.define_operator(tbe_admit_keys)
