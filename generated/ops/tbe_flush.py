# Generated from specs/tbe_flush.yaml by build.py. Do not edit.
"""The binding of tbe_flush: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def tbe_flush(
    weights: _tbe_shared.Weights,
    state: _tbe_shared.OptimizerState,
    cache_index: _tbe_shared.CacheIndex,
    tables: _tbe_shared.Tables,
) -> None:
    """Write the dirty rows back and empty the cache.

    Args:
        weights: The rows of all tables. A row's copy in the cache takes the place of the host's.
        state: The states of each element lie beside its weight, and are laid out alike.
        cache_index:
        tables: The module's layout, which the kernels trust.
    """
    (on_device, on_host, in_cache) = weights if _type(weights) is _tbe_shared.Weights else _rt.expect("weights", weights, _tbe_shared.Weights)
    (device_states, host_states, cache_states, row_states, progress) = state if _type(state) is _tbe_shared.OptimizerState else _rt.expect("state", state, _tbe_shared.OptimizerState)
    (tags, marks, ledger) = cache_index if _type(cache_index) is _tbe_shared.CacheIndex else _rt.expect("cache_index", cache_index, _tbe_shared.CacheIndex)
    (by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines) = tables if _type(tables) is _tbe_shared.Tables else _rt.expect("tables", tables, _tbe_shared.Tables)
    _direct = on_device is not None and _rt.is_plain_call(on_device) and not _rt.is_tracked(on_device)
    if not _direct:
        _rt.expect("on_device", on_device, torch.Tensor)
        _rt.expect("on_host", on_host, torch.Tensor)
        _rt.expect("in_cache", in_cache, torch.Tensor)
        _rt.expect("device_states", device_states, torch.Tensor)
        _rt.expect("host_states", host_states, torch.Tensor)
        _rt.expect("cache_states", cache_states, torch.Tensor)
        _rt.expect("row_states", row_states, torch.Tensor)
        _rt.expect("progress", progress, torch.Tensor)
        _rt.expect("tags", tags, torch.Tensor)
        _rt.expect("marks", marks, torch.Tensor)
        _rt.expect("ledger", ledger, torch.Tensor)
        _rt.expect("by_table", by_table, torch.Tensor)
        _rt.expect("by_feature", by_feature, torch.Tensor)
    _run(on_device, on_host, in_cache, device_states, host_states, cache_states, row_states, progress, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, _trusting=True) if _direct else _call(on_device, on_host, in_cache, device_states, host_states, cache_states, row_states, progress, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines)


def _measure(
    on_device: torch.Tensor,
    on_host: torch.Tensor,
    in_cache: torch.Tensor,
    device_states: torch.Tensor,
    host_states: torch.Tensor,
    cache_states: torch.Tensor,
    row_states: torch.Tensor,
    progress: torch.Tensor,
    tags: torch.Tensor,
    marks: torch.Tensor,
    ledger: torch.Tensor,
    by_table: torch.Tensor,
    by_feature: torch.Tensor,
    rows: int,
    cached_rows: int,
    max_rows: int,
    columns: int,
    max_dim: int,
    in_order: bool,
    whole_lines: bool,
    min: _typing.Any = min,
    max: _typing.Any = max,
    _trusting: bool = False,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = on_device.device
    dtype = on_device.dtype
    if dtype not in (torch.float32, torch.float16, torch.bfloat16):
        OPERATOR.axes["dtype"].check(dtype, "the dtype of on_device")
    if whole_lines not in (True, False):
        OPERATOR.axes["whole_lines"].check(whole_lines, "whole_lines")
    _shape = on_device.shape
    if _len(_shape) != 1:
        raise _rt.wrong_shape("on_device", on_device, "[elements]")
    elements = _shape[-1]
    _shape = on_host.shape
    if _len(_shape) != 1:
        raise _rt.wrong_shape("on_host", on_host, "[host_elements]")
    host_elements = _shape[-1]
    _shape = in_cache.shape
    if _len(_shape) != 2:
        raise _rt.wrong_shape("in_cache", in_cache, "[slot_count, slot_width]")
    slot_count = _shape[-2]
    slot_width = _shape[-1]
    _shape = device_states.shape
    if _len(_shape) != 2:
        raise _rt.wrong_shape("device_states", device_states, "[states, elements]")
    states = _shape[-2]
    _shape = row_states.shape
    if _len(_shape) != 1:
        raise _rt.wrong_shape("row_states", row_states, "[stateful_rows]")
    stateful_rows = _shape[-1]
    _shape = by_table.shape
    if _len(_shape) != 2:
        raise _rt.wrong_shape("by_table", by_table, "[table_count, 9]")
    table_count = _shape[-2]
    _shape = by_feature.shape
    if _len(_shape) != 2:
        raise _rt.wrong_shape("by_feature", by_feature, "[T, 9]")
    T = _shape[-2]
    if not (slot_width * _rt.itemsize(dtype) % 16 == 0):
        raise _rt.failed_check("slots must be whole lines", "slot_width * itemsize(dtype) % 16 == 0", {"slot_width": slot_width, "dtype": dtype})
    if not (slot_count % 32 == 0):
        raise _rt.failed_check("a cache is whole sets", "slot_count % ways == 0", {"slot_count": slot_count})
    if not _trusting:
        if on_host.dtype is not dtype or on_host.device != _device:
            _rt.check_tensor("on_host", on_host, (host_elements,), dtype, _device)
        if in_cache.dtype is not dtype or in_cache.device != _device:
            _rt.check_tensor("in_cache", in_cache, (slot_count, slot_width), dtype, _device)
        if device_states.dtype is not torch.float32 or device_states.device != _device or device_states.shape != (states, elements):
            _rt.check_tensor("device_states", device_states, (states, elements), torch.float32, _device)
        if host_states.dtype is not torch.float32 or host_states.device != _device or host_states.shape != (states, host_elements):
            _rt.check_tensor("host_states", host_states, (states, host_elements), torch.float32, _device)
        if cache_states.dtype is not torch.float32 or cache_states.device != _device or cache_states.shape != (states, slot_count, slot_width):
            _rt.check_tensor("cache_states", cache_states, (states, slot_count, slot_width), torch.float32, _device)
        if row_states.dtype is not torch.float32 or row_states.device != _device:
            _rt.check_tensor("row_states", row_states, (stateful_rows,), torch.float32, _device)
        if progress.dtype is not torch.int64 or progress.device != _device or progress.shape != (2,):
            _rt.check_tensor("progress", progress, (2,), torch.int64, _device)
        if tags.dtype is not torch.int32 or tags.device != _device or tags.shape != (slot_count,):
            _rt.check_tensor("tags", tags, (slot_count,), torch.int32, _device)
        if marks.dtype is not torch.int32 or marks.device != _device or marks.shape != (slot_count,):
            _rt.check_tensor("marks", marks, (slot_count,), torch.int32, _device)
        if ledger.dtype is not torch.int64 or ledger.device != _device or ledger.shape != (7,):
            _rt.check_tensor("ledger", ledger, (7,), torch.int64, _device)
        if by_table.dtype is not torch.int64 or by_table.device != _device or by_table.shape != (table_count, 9):
            _rt.check_tensor("by_table", by_table, (table_count, 9), torch.int64, _device)
        if by_feature.dtype is not torch.int64 or by_feature.device != _device or by_feature.shape != (T, 9):
            _rt.check_tensor("by_feature", by_feature, (T, 9), torch.int64, _device)
    return (_device, dtype, elements, host_elements, slot_count, slot_width, states, stateful_rows, table_count, T)


def _describe(
    on_device: torch.Tensor,
    on_host: torch.Tensor,
    in_cache: torch.Tensor,
    device_states: torch.Tensor,
    host_states: torch.Tensor,
    cache_states: torch.Tensor,
    row_states: torch.Tensor,
    progress: torch.Tensor,
    tags: torch.Tensor,
    marks: torch.Tensor,
    ledger: torch.Tensor,
    by_table: torch.Tensor,
    by_feature: torch.Tensor,
    rows: int,
    cached_rows: int,
    max_rows: int,
    columns: int,
    max_dim: int,
    in_order: bool,
    whole_lines: bool,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, dtype, elements, host_elements, slot_count, slot_width, states, stateful_rows, table_count, T) = _measure(on_device, on_host, in_cache, device_states, host_states, cache_states, row_states, progress, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, min, max)
    return _rt.Call(
        values={"dtype": dtype, "whole_lines": whole_lines, "rows": rows, "cached_rows": cached_rows, "max_rows": max_rows, "columns": columns, "max_dim": max_dim, "in_order": in_order, "elements": elements, "host_elements": host_elements, "slot_count": slot_count, "slot_width": slot_width, "states": states, "stateful_rows": stateful_rows, "table_count": table_count, "T": T},
        outputs=[],
    )


def _layouts(elements: _typing.Any, host_elements: _typing.Any, slot_count: _typing.Any, slot_width: _typing.Any, states: _typing.Any, stateful_rows: _typing.Any, table_count: _typing.Any, T: _typing.Any, dtype: _typing.Any, whole_lines: _typing.Any, rows: _typing.Any, cached_rows: _typing.Any, max_rows: _typing.Any, columns: _typing.Any, max_dim: _typing.Any, in_order: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    return {
        "on_device": ((elements,), dtype),
        "on_host": ((host_elements,), dtype),
        "in_cache": ((slot_count, slot_width), dtype),
        "device_states": ((states, elements), torch.float32),
        "host_states": ((states, host_elements), torch.float32),
        "cache_states": ((states, slot_count, slot_width), torch.float32),
        "row_states": ((stateful_rows,), torch.float32),
        "progress": ((2,), torch.int64),
        "tags": ((slot_count,), torch.int32),
        "marks": ((slot_count,), torch.int32),
        "ledger": ((7,), torch.int64),
        "by_table": ((table_count, 9), torch.int64),
        "by_feature": ((T, 9), torch.int64),
    }


def _run(
    on_device: torch.Tensor,
    on_host: torch.Tensor,
    in_cache: torch.Tensor,
    device_states: torch.Tensor,
    host_states: torch.Tensor,
    cache_states: torch.Tensor,
    row_states: torch.Tensor,
    progress: torch.Tensor,
    tags: torch.Tensor,
    marks: torch.Tensor,
    ledger: torch.Tensor,
    by_table: torch.Tensor,
    by_feature: torch.Tensor,
    rows: int,
    cached_rows: int,
    max_rows: int,
    columns: int,
    max_dim: int,
    in_order: bool,
    whole_lines: bool,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
    _trusting: bool = False,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, dtype, elements, host_elements, slot_count, slot_width, states, stateful_rows, table_count, T) = _measure(on_device, on_host, in_cache, device_states, host_states, cache_states, row_states, progress, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, min, max, _trusting)
    _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), dtype, whole_lines)
    _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (on_device, on_host, in_cache, device_states, host_states, cache_states, row_states, progress, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines))
    if _plan is _rt.REFERENCE:
        return _rt.run_reference(OPERATOR, (on_device, on_host, in_cache, device_states, host_states, cache_states, row_states, progress, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines))
    _kernel = _plan[0]
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((on_device, on_host, in_cache, device_states, host_states, cache_states, row_states, progress, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines), _out)

    _given = (on_device, on_host, in_cache, device_states, host_states, cache_states, row_states, progress, tags, marks, ledger)
    if not _trusting:
        if not on_device.is_contiguous() or on_device.data_ptr() % 16:
            on_device = _rt.writable_copy("on_device", on_device)
        if not on_host.is_contiguous() or on_host.data_ptr() % 16:
            on_host = _rt.writable_copy("on_host", on_host)
        if not in_cache.is_contiguous() or in_cache.data_ptr() % 16:
            in_cache = _rt.writable_copy("in_cache", in_cache)
        if not device_states.is_contiguous() or device_states.data_ptr() % 16:
            device_states = _rt.writable_copy("device_states", device_states)
        if not host_states.is_contiguous() or host_states.data_ptr() % 16:
            host_states = _rt.writable_copy("host_states", host_states)
        if not cache_states.is_contiguous() or cache_states.data_ptr() % 16:
            cache_states = _rt.writable_copy("cache_states", cache_states)
        if not row_states.is_contiguous() or row_states.data_ptr() % 16:
            row_states = _rt.writable_copy("row_states", row_states)
        if not progress.is_contiguous() or progress.data_ptr() % 16:
            progress = _rt.writable_copy("progress", progress)
        if not tags.is_contiguous() or tags.data_ptr() % 16:
            tags = _rt.writable_copy("tags", tags)
        if not marks.is_contiguous() or marks.data_ptr() % 16:
            marks = _rt.writable_copy("marks", marks)
        if not ledger.is_contiguous() or ledger.data_ptr() % 16:
            ledger = _rt.writable_copy("ledger", ledger)
        if not by_table.is_contiguous() or by_table.data_ptr() % 16:
            by_table = _rt.dense_copy(by_table)
        if not by_feature.is_contiguous() or by_feature.data_ptr() % 16:
            by_feature = _rt.dense_copy(by_feature)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            on_device.data_ptr(),
            on_host.data_ptr(),
            in_cache.data_ptr(),
            device_states.data_ptr(),
            host_states.data_ptr(),
            cache_states.data_ptr(),
            row_states.data_ptr(),
            progress.data_ptr(),
            tags.data_ptr(),
            marks.data_ptr(),
            ledger.data_ptr(),
            by_table.data_ptr(),
            by_feature.data_ptr(),
            rows,
            cached_rows,
            max_rows,
            columns,
            max_dim,
            in_order,
            elements,
            host_elements,
            slot_count,
            slot_width,
            states,
            stateful_rows,
            table_count,
            T,
        ),
        (on_device, on_host, in_cache, device_states, host_states, cache_states, row_states, progress, tags, marks, ledger, by_table, by_feature),
        (),
    )
    _rt.finish_writes(_given, (on_device, on_host, in_cache, device_states, host_states, cache_states, row_states, progress, tags, marks, ledger))
    return None


OPERATOR = _rt.Operator(
    name="tbe_flush",
    module=__name__,
    module_file=__file__,
    binding=tbe_flush,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.tbe.cache_reference.flush",
    arguments=[
        _rt.Argument("on_device", "tensor", torch.Tensor, "Tensor(on_device_!) on_device", align=16, mutated=True),
        _rt.Argument("on_host", "tensor", torch.Tensor, "Tensor(on_host_!) on_host", align=16, mutated=True),
        _rt.Argument("in_cache", "tensor", torch.Tensor, "Tensor(in_cache_!) in_cache", align=16, mutated=True),
        _rt.Argument("device_states", "tensor", torch.Tensor, "Tensor(device_states_!) device_states", align=16, mutated=True),
        _rt.Argument("host_states", "tensor", torch.Tensor, "Tensor(host_states_!) host_states", align=16, mutated=True),
        _rt.Argument("cache_states", "tensor", torch.Tensor, "Tensor(cache_states_!) cache_states", align=16, mutated=True),
        _rt.Argument("row_states", "tensor", torch.Tensor, "Tensor(row_states_!) row_states", align=16, mutated=True),
        _rt.Argument("progress", "tensor", torch.Tensor, "Tensor(progress_!) progress", align=16, mutated=True),
        _rt.Argument("tags", "tensor", torch.Tensor, "Tensor(tags_!) tags", align=16, mutated=True),
        _rt.Argument("marks", "tensor", torch.Tensor, "Tensor(marks_!) marks", align=16, mutated=True),
        _rt.Argument("ledger", "tensor", torch.Tensor, "Tensor(ledger_!) ledger", align=16, mutated=True),
        _rt.Argument("by_table", "tensor", torch.Tensor, "Tensor by_table", align=16),
        _rt.Argument("by_feature", "tensor", torch.Tensor, "Tensor by_feature", align=16),
        _rt.Argument("rows", "int", int, "SymInt rows"),
        _rt.Argument("cached_rows", "int", int, "SymInt cached_rows"),
        _rt.Argument("max_rows", "int", int, "SymInt max_rows"),
        _rt.Argument("columns", "int", int, "SymInt columns"),
        _rt.Argument("max_dim", "int", int, "SymInt max_dim"),
        _rt.Argument("in_order", "bool", bool, "bool in_order"),
        _rt.Argument("whole_lines", "axis", bool, "bool whole_lines"),
    ],
    outputs=[
    ],
    groups=[
        _rt.Group("weights", _tbe_shared.Weights, 0),
        _rt.Group("state", _tbe_shared.OptimizerState, 3),
        _rt.Group("cache_index", _tbe_shared.CacheIndex, 8),
        _rt.Group("tables", _tbe_shared.Tables, 11),
    ],
    settled=("dtype", "whole_lines"),
    axes=[
        _rt.Axis(
            "dtype",
            "call",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/tbe_flush.yaml:17",
        ),
        _rt.Axis(
            "whole_lines",
            "call",
            {True: "true", False: "false"},
            "specs/shared/tbe.yaml:91",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {4096: "4KiB"},
            "specs/tbe_flush.yaml:18",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/tbe_flush.yaml:16",
        ),
    ],
    library="tbe_flush-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPPPPPPPPPPPPqqqqqqqqqqqqqq").pack
_rt.register(OPERATOR)
_call: _typing.Callable[..., None] = _rt.overload(OPERATOR, "default")
