# Generated from specs/write_kv.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


def write_kv(
    key: torch.Tensor,
    value: torch.Tensor,
    key_cache: torch.Tensor,
    value_cache: torch.Tensor,
    slots: torch.Tensor,
) -> None:
    """Write each token's key and value into its slot of a paged KV cache.

    Args:
        key: [tokens, width...].
        value: [tokens, width...].
        key_cache: [pages, page_size, width...].
        value_cache: [pages, page_size, width...].
        slots: [tokens]. Each is page * page_size + offset, or negative for padding.
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(key, value, key_cache, value_cache, slots)


OPERATOR = _rt.define_operator(write_kv)
