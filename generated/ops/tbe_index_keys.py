# Generated from specs/tbe_index_keys.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt

from ..shared import keys as _keys_shared


def tbe_index_keys(
    key_map: _keys_shared.KeyMap,
    table: int,
    enters: bool,
    of_all_rows: bool,
    rows: torch.Tensor,
) -> None:
    """Enter the keys of some rows of one table in the index, or take them out. Free rows are passed over.

    Args:
        key_map: Which key owns each row of a module's keyed tables. The kernels trust its layout.
        table:
        enters:
        of_all_rows:
        rows: [count]. Or else of these, which are distinct.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(key_map, table, enters, of_all_rows, rows)


OPERATOR = _rt.define_operator(tbe_index_keys)
