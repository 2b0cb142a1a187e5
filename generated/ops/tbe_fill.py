# Generated from specs/tbe_fill.yaml by build.py. Do not edit.
"""The binding of tbe_fill."""

import typing as _typing

import torch

import warpsmith._runtime as _rt


def tbe_fill(
    host: torch.Tensor,
    host_states: torch.Tensor,
    cache: torch.Tensor,
    cache_states: torch.Tensor,
    tags: torch.Tensor,
    marks: torch.Tensor,
    ledger: torch.Tensor,
    tables: torch.Tensor,
    features: torch.Tensor,
    indices: torch.Tensor,
    offsets: torch.Tensor,
    cached_rows: int,
    pooling: str,
    cache_policy: str,
    ahead: bool,
    *,
    out: tuple[torch.Tensor, torch.Tensor] | None = None,
) -> tuple[torch.Tensor, torch.Tensor]:
    """Bring a batch's rows into the cache. Private to TableBatchedEmbedding, whose layout it trusts.

    Args:
        host: [host_elements]. Host memory, as the device addresses it.
        host_states: [states, host_elements].
        cache: [slot_count, slot_width].
        cache_states: [states, slot_count, slot_width].
        tags: [slot_count]. The row in each slot, or -1.
        marks: [slot_count]. As Mark in tbe/stores.h.
        ledger: [7]. As Ledger in tbe/transfer.h.
        tables: [table_count, 8].
        features: [T, 8]. Where each feature finds its table, as Table in tbe/batch.h.
        indices: [N].
        offsets: [offset_count].
        cached_rows: The rows of all cached tables.
        pooling:
        cache_policy:
        ahead: This is a prefetch.
        out: Where to write the result.

    Returns:
        slots: [N] of torch.int32. Each position's row of the cache, or -1.
        hit_rate: [1] of torch.int32. As CacheHitRate in tbe/rows.h.
    """
    host = _rt.expect("host", host, torch.Tensor)
    host_states = _rt.expect("host_states", host_states, torch.Tensor)
    cache = _rt.expect("cache", cache, torch.Tensor)
    cache_states = _rt.expect("cache_states", cache_states, torch.Tensor)
    tags = _rt.expect("tags", tags, torch.Tensor)
    marks = _rt.expect("marks", marks, torch.Tensor)
    ledger = _rt.expect("ledger", ledger, torch.Tensor)
    tables = _rt.expect("tables", tables, torch.Tensor)
    features = _rt.expect("features", features, torch.Tensor)
    indices = _rt.expect("indices", indices, torch.Tensor)
    offsets = _rt.expect("offsets", offsets, torch.Tensor)
    cached_rows = _rt.expect("cached_rows", cached_rows, int)
    pooling = _rt.expect("pooling", pooling, str)
    cache_policy = _rt.expect("cache_policy", cache_policy, str)
    ahead = _rt.expect("ahead", ahead, bool)
    if out is None:
        return (_run if _rt.is_plain_call(host, host_states, cache, cache_states, tags, marks, ledger, tables, features, indices, offsets) else _call)(host, host_states, cache, cache_states, tags, marks, ledger, tables, features, indices, offsets, cached_rows, pooling, cache_policy, ahead)
    _call_into(*_rt.expect_out("out", out, 2), host, host_states, cache, cache_states, tags, marks, ledger, tables, features, indices, offsets, cached_rows, pooling, cache_policy, ahead)
    return out


def _describe(
    host: torch.Tensor,
    host_states: torch.Tensor,
    cache: torch.Tensor,
    cache_states: torch.Tensor,
    tags: torch.Tensor,
    marks: torch.Tensor,
    ledger: torch.Tensor,
    tables: torch.Tensor,
    features: torch.Tensor,
    indices: torch.Tensor,
    offsets: torch.Tensor,
    cached_rows: int,
    pooling: str,
    cache_policy: str,
    ahead: bool,
) -> _rt.Call:
    """Check the arguments, real or fake, and work out every size."""
    dtype = host.dtype
    OPERATOR.axes["dtype"].check(dtype, "the dtype of host")
    index_dtype = indices.dtype
    OPERATOR.axes["index_dtype"].check(index_dtype, "the dtype of indices")
    offset_dtype = offsets.dtype
    OPERATOR.axes["offset_dtype"].check(offset_dtype, "the dtype of offsets")
    OPERATOR.axes["pooling"].check(pooling, "pooling")
    OPERATOR.axes["cache_policy"].check(cache_policy, "cache_policy")
    _rt.check_rank("host", host, "[host_elements]", exactly=1)
    _rt.check_rank("host_states", host_states, "[states, host_elements]", exactly=2)
    _rt.check_rank("cache", cache, "[slot_count, slot_width]", exactly=2)
    _rt.check_rank("tables", tables, "[table_count, 8]", exactly=2)
    _rt.check_rank("features", features, "[T, 8]", exactly=2)
    _rt.check_rank("indices", indices, "[N]", exactly=1)
    _rt.check_rank("offsets", offsets, "[offset_count]", exactly=1)
    host_elements = host.shape[-1]
    states = host_states.shape[-2]
    slot_count = cache.shape[-2]
    slot_width = cache.shape[-1]
    table_count = tables.shape[-2]
    T = features.shape[-2]
    N = indices.shape[-1]
    offset_count = offsets.shape[-1]
    B = (offset_count - 1) // torch.sym_max(T, 1)
    sort_blocks = torch.sym_min(_rt.ceil_div(N, 4096), 128)
    most_victims = torch.sym_min(N, slot_count)
    _rt.check(T > 0 and offset_count == T * B + 1 and (B >= 0), "offsets needs one entry for each bag of each feature and one more", "T > 0 and offset_count == T * B + 1 and B >= 0", {"T": T, "offset_count": offset_count, "B": B})
    _rt.check(N < 2147483648 and offset_count < 2147483648, "the batch is too large", "N < 2147483648 and offset_count < 2147483648", {"N": N, "offset_count": offset_count})
    _rt.check(slot_count > 0 and slot_count % 32 == 0, "a cache is whole sets", "slot_count > 0 and slot_count % 32 == 0", {"slot_count": slot_count})
    _rt.check_tensor("host", host, (host_elements,), dtype, host.device)
    _rt.check_tensor("host_states", host_states, (states, host_elements), torch.float32, host.device)
    _rt.check_tensor("cache", cache, (slot_count, slot_width), dtype, host.device)
    _rt.check_tensor("cache_states", cache_states, (states, slot_count, slot_width), torch.float32, host.device)
    _rt.check_tensor("tags", tags, (slot_count,), torch.int32, host.device)
    _rt.check_tensor("marks", marks, (slot_count,), torch.int32, host.device)
    _rt.check_tensor("ledger", ledger, (7,), torch.int64, host.device)
    _rt.check_tensor("tables", tables, (table_count, 8), torch.int64, host.device)
    _rt.check_tensor("features", features, (T, 8), torch.int64, host.device)
    _rt.check_tensor("indices", indices, (N,), index_dtype, host.device)
    _rt.check_tensor("offsets", offsets, (offset_count,), offset_dtype, host.device)
    return _rt.Call(
        values={"dtype": dtype, "index_dtype": index_dtype, "offset_dtype": offset_dtype, "pooling": pooling, "cache_policy": cache_policy, "cached_rows": cached_rows, "ahead": ahead, "host_elements": host_elements, "states": states, "slot_count": slot_count, "slot_width": slot_width, "table_count": table_count, "T": T, "N": N, "offset_count": offset_count, "B": B, "sort_blocks": sort_blocks, "most_victims": most_victims},
        outputs=[((N,), torch.int32), ((1,), torch.int32)],
    )


def _layouts(host_elements: _typing.Any, states: _typing.Any, slot_count: _typing.Any, slot_width: _typing.Any, table_count: _typing.Any, T: _typing.Any, N: _typing.Any, offset_count: _typing.Any, dtype: _typing.Any, index_dtype: _typing.Any, offset_dtype: _typing.Any, pooling: _typing.Any, cache_policy: _typing.Any, cached_rows: _typing.Any, ahead: _typing.Any) -> dict[str, _rt.Buffer]:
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
        "features": ((T, 8), torch.int64),
        "indices": ((N,), index_dtype),
        "offsets": ((offset_count,), offset_dtype),
    }


OPERATOR = _rt.Operator(
    name="tbe_fill",
    module=__name__,
    module_file=__file__,
    binding=tbe_fill,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._tbe.cache_reference.fill",
    arguments=[
        _rt.Argument("host", "tensor", "Tensor(host_!) host", align=16, mutated=True),
        _rt.Argument("host_states", "tensor", "Tensor(host_states_!) host_states", align=16, mutated=True),
        _rt.Argument("cache", "tensor", "Tensor(cache_!) cache", align=16, mutated=True),
        _rt.Argument("cache_states", "tensor", "Tensor(cache_states_!) cache_states", align=16, mutated=True),
        _rt.Argument("tags", "tensor", "Tensor(tags_!) tags", align=16, mutated=True),
        _rt.Argument("marks", "tensor", "Tensor(marks_!) marks", align=16, mutated=True),
        _rt.Argument("ledger", "tensor", "Tensor(ledger_!) ledger", align=16, mutated=True),
        _rt.Argument("tables", "tensor", "Tensor tables", align=16),
        _rt.Argument("features", "tensor", "Tensor features", align=16),
        _rt.Argument("indices", "tensor", "Tensor indices"),
        _rt.Argument("offsets", "tensor", "Tensor offsets"),
        _rt.Argument("cached_rows", "int", "SymInt cached_rows"),
        _rt.Argument("pooling", "axis", "str pooling"),
        _rt.Argument("cache_policy", "axis", "str cache_policy"),
        _rt.Argument("ahead", "bool", "bool ahead"),
    ],
    outputs=[
        _rt.Argument("slots", "tensor", "Tensor(slots_!) slots", align=16, mutated=True),
        _rt.Argument("hit_rate", "tensor", "Tensor(hit_rate_!) hit_rate", align=16, mutated=True),
    ],
    workspaces=lambda N, most_victims, sort_blocks: [
        ((2, N), torch.int64),  # misses
        ((2, most_victims), torch.int64),  # victims
        ((sort_blocks, 512), torch.int32),  # digit_counts
        ((4,), torch.int32),  # tally
    ],
    integers=("cached_rows", "ahead", "host_elements", "states", "slot_count", "slot_width", "table_count", "T", "N", "offset_count", "B", "sort_blocks", "most_victims"),
    axes=[
        _rt.Axis(
            "dtype",
            "call",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/tbe_fill.yaml:42",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/tbe_fill.yaml:43",
        ),
        _rt.Axis(
            "index_dtype",
            "call",
            {torch.int32: "int32", torch.int64: "int64"},
            "specs/tbe_fill.yaml:44",
        ),
        _rt.Axis(
            "offset_dtype",
            "call",
            {torch.int32: "int32", torch.int64: "int64"},
            "specs/tbe_fill.yaml:45",
        ),
        _rt.Axis(
            "pooling",
            "call",
            {"sum": "sum", "mean": "mean", "none": "none"},
            "specs/tbe_fill.yaml:46",
        ),
        _rt.Axis(
            "cache_policy",
            "call",
            {"lfu": "lfu", "lru": "lru"},
            "specs/tbe_fill.yaml:47",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {49152: "48KiB"},
            "specs/tbe_fill.yaml:48",
        ),
    ],
    library="tbe_fill-warp{warp_size}",
)
_run: _typing.Callable[..., tuple[torch.Tensor, torch.Tensor]] = _rt.register(OPERATOR)
_call: _typing.Callable[..., tuple[torch.Tensor, torch.Tensor]] = _rt.overload(OPERATOR, "default")
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
