# Generated from specs/tbe_flush.yaml by build.py. Do not edit.
"""The binding of tbe_flush."""

import typing as _typing

import torch

import warpsmith._runtime as _rt


def tbe_flush(
    host: torch.Tensor,
    host_states: torch.Tensor,
    cache: torch.Tensor,
    cache_states: torch.Tensor,
    tags: torch.Tensor,
    marks: torch.Tensor,
    ledger: torch.Tensor,
    tables: torch.Tensor,
) -> None:
    """Write the dirty rows back and empty the cache. Private to TableBatchedEmbedding, whose layout it trusts.

    Args:
        host: [host_elements]. Host memory, as the device addresses it.
        host_states: [states, host_elements].
        cache: [slot_count, slot_width].
        cache_states: [states, slot_count, slot_width].
        tags: [slot_count]. The row in each slot, or -1.
        marks: [slot_count]. As Mark in tbe/stores.h.
        ledger: [7]. As Ledger in tbe/transfer.h.
        tables: [table_count, 8].
    """
    host = _rt.expect("host", host, torch.Tensor)
    host_states = _rt.expect("host_states", host_states, torch.Tensor)
    cache = _rt.expect("cache", cache, torch.Tensor)
    cache_states = _rt.expect("cache_states", cache_states, torch.Tensor)
    tags = _rt.expect("tags", tags, torch.Tensor)
    marks = _rt.expect("marks", marks, torch.Tensor)
    ledger = _rt.expect("ledger", ledger, torch.Tensor)
    tables = _rt.expect("tables", tables, torch.Tensor)
    (_run if _rt.is_plain_call(host, host_states, cache, cache_states, tags, marks, ledger, tables) else _call)(host, host_states, cache, cache_states, tags, marks, ledger, tables)


def _describe(
    host: torch.Tensor,
    host_states: torch.Tensor,
    cache: torch.Tensor,
    cache_states: torch.Tensor,
    tags: torch.Tensor,
    marks: torch.Tensor,
    ledger: torch.Tensor,
    tables: torch.Tensor,
) -> _rt.Call:
    """Check the arguments, real or fake, and work out every size."""
    dtype = host.dtype
    OPERATOR.axes["dtype"].check(dtype, "the dtype of host")
    _rt.check_rank("host", host, "[host_elements]", exactly=1)
    _rt.check_rank("host_states", host_states, "[states, host_elements]", exactly=2)
    _rt.check_rank("cache", cache, "[slot_count, slot_width]", exactly=2)
    _rt.check_rank("tables", tables, "[table_count, 8]", exactly=2)
    host_elements = host.shape[-1]
    states = host_states.shape[-2]
    slot_count = cache.shape[-2]
    slot_width = cache.shape[-1]
    table_count = tables.shape[-2]
    _rt.check_tensor("host", host, (host_elements,), dtype, host.device)
    _rt.check_tensor("host_states", host_states, (states, host_elements), torch.float32, host.device)
    _rt.check_tensor("cache", cache, (slot_count, slot_width), dtype, host.device)
    _rt.check_tensor("cache_states", cache_states, (states, slot_count, slot_width), torch.float32, host.device)
    _rt.check_tensor("tags", tags, (slot_count,), torch.int32, host.device)
    _rt.check_tensor("marks", marks, (slot_count,), torch.int32, host.device)
    _rt.check_tensor("ledger", ledger, (7,), torch.int64, host.device)
    _rt.check_tensor("tables", tables, (table_count, 8), torch.int64, host.device)
    return _rt.Call(
        values={"dtype": dtype, "host_elements": host_elements, "states": states, "slot_count": slot_count, "slot_width": slot_width, "table_count": table_count},
        outputs=[],
    )


def _layouts(host_elements: _typing.Any, states: _typing.Any, slot_count: _typing.Any, slot_width: _typing.Any, table_count: _typing.Any, dtype: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    return {
        "host": ((host_elements,), dtype),
        "host_states": ((states, host_elements), torch.float32),
        "cache": ((slot_count, slot_width), dtype),
        "cache_states": ((states, slot_count, slot_width), torch.float32),
        "tags": ((slot_count,), torch.int32),
        "marks": ((slot_count,), torch.int32),
        "ledger": ((7,), torch.int64),
        "tables": ((table_count, 8), torch.int64),
    }


OPERATOR = _rt.Operator(
    name="tbe_flush",
    module=__name__,
    module_file=__file__,
    binding=tbe_flush,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._tbe.cache_reference.flush",
    arguments=[
        _rt.Argument("host", "tensor", "Tensor(host_!) host", align=16, mutated=True),
        _rt.Argument("host_states", "tensor", "Tensor(host_states_!) host_states", align=16, mutated=True),
        _rt.Argument("cache", "tensor", "Tensor(cache_!) cache", align=16, mutated=True),
        _rt.Argument("cache_states", "tensor", "Tensor(cache_states_!) cache_states", align=16, mutated=True),
        _rt.Argument("tags", "tensor", "Tensor(tags_!) tags", align=16, mutated=True),
        _rt.Argument("marks", "tensor", "Tensor(marks_!) marks", align=16, mutated=True),
        _rt.Argument("ledger", "tensor", "Tensor(ledger_!) ledger", align=16, mutated=True),
        _rt.Argument("tables", "tensor", "Tensor tables", align=16),
    ],
    outputs=[
    ],
    integers=("host_elements", "states", "slot_count", "slot_width", "table_count"),
    axes=[
        _rt.Axis(
            "dtype",
            "call",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/tbe_flush.yaml:19",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/tbe_flush.yaml:20",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {4096: "4KiB"},
            "specs/tbe_flush.yaml:21",
        ),
    ],
    library="tbe_flush-warp{warp_size}",
)
_run: _typing.Callable[..., None] = _rt.register(OPERATOR)
_call: _typing.Callable[..., None] = _rt.overload(OPERATOR, "default")
