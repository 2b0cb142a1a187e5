# Generated from specs/tbe_read_rows.yaml by build.py. Do not edit.
"""The binding of tbe_read_rows: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def tbe_read_rows(
    weights: _tbe_shared.Weights,
    cache_index: _tbe_shared.CacheIndex,
    tables: _tbe_shared.Tables,
    bad: _tbe_shared.BadIndices,
    table: int,
    dim: int,
    ids: torch.Tensor,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Some rows of one table, from the cache if they are there.

    Args:
        weights: The rows of all tables. A row's copy in the cache takes the place of the host's.
        cache_index:
        tables: The module's layout, which the kernels trust.
        bad: Where bad indices and offsets are reported, if anywhere.
        table:
        dim:
        ids: [count].
        out: Where to write the result.

    Returns:
        values: [count, dim] of dtype. Zeros for a bad id.
    """
    (on_device, on_host, in_cache) = weights if _type(weights) is _tbe_shared.Weights else _rt.expect("weights", weights, _tbe_shared.Weights)
    (tags, marks, ledger) = cache_index if _type(cache_index) is _tbe_shared.CacheIndex else _rt.expect("cache_index", cache_index, _tbe_shared.CacheIndex)
    (by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines) = tables if _type(tables) is _tbe_shared.Tables else _rt.expect("tables", tables, _tbe_shared.Tables)
    (total, flag, allows_holes) = bad if _type(bad) is _tbe_shared.BadIndices else _rt.expect("bad", bad, _tbe_shared.BadIndices)
    _direct = on_device is not None and ids is not None and _rt.is_plain_call(on_device, ids) and not _rt.is_tracked(on_device, ids)
    if not _direct:
        _rt.expect("on_device", on_device, torch.Tensor)
        _rt.expect("on_host", on_host, torch.Tensor)
        _rt.expect("in_cache", in_cache, torch.Tensor)
        _rt.expect("tags", tags, torch.Tensor)
        _rt.expect("marks", marks, torch.Tensor)
        _rt.expect("ledger", ledger, torch.Tensor)
        _rt.expect("by_table", by_table, torch.Tensor)
        _rt.expect("by_feature", by_feature, torch.Tensor)
        _rt.expect_optional("total", total, torch.Tensor)
        _rt.expect_optional("flag", flag, torch.Tensor)
        _rt.expect("ids", ids, torch.Tensor)
    if _type(table) is not int or not -(2**63) <= table < 2**63:
        table = _rt.expect("table", table, int)
    if _type(dim) is not int or not -(2**63) <= dim < 2**63:
        dim = _rt.expect("dim", dim, int)
    if out is None:
        _result: torch.Tensor = _run(on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, total, flag, allows_holes, table, dim, ids, _trusting=True) if _direct else _call(on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, total, flag, allows_holes, table, dim, ids)
        return _result
    _rt.check_no_grad("out", on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, total, flag, ids)
    _targets = _rt.expect_out("out", out, 1)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, total, flag, allows_holes, table, dim, ids)
    return out


def _measure(
    on_device: torch.Tensor,
    on_host: torch.Tensor,
    in_cache: torch.Tensor,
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
    total: torch.Tensor | None,
    flag: torch.Tensor | None,
    allows_holes: bool,
    table: int,
    dim: int,
    ids: torch.Tensor,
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
    _shape = by_table.shape
    if _len(_shape) != 2:
        raise _rt.wrong_shape("by_table", by_table, "[table_count, 9]")
    table_count = _shape[-2]
    _shape = by_feature.shape
    if _len(_shape) != 2:
        raise _rt.wrong_shape("by_feature", by_feature, "[T, 9]")
    T = _shape[-2]
    _shape = ids.shape
    if _len(_shape) != 1:
        raise _rt.wrong_shape("ids", ids, "[count]")
    count = _shape[-1]
    if not (slot_width * _rt.itemsize(dtype) % 16 == 0):
        raise _rt.failed_check("slots must be whole lines", "slot_width * itemsize(dtype) % 16 == 0", {"slot_width": slot_width, "dtype": dtype})
    if not (slot_count % 32 == 0):
        raise _rt.failed_check("a cache is whole sets", "slot_count % ways == 0", {"slot_count": slot_count})
    if ids.dtype is not torch.int64 or ids.device != _device:
        _rt.check_tensor("ids", ids, (count,), torch.int64, _device)
    if not _trusting:
        if on_host.dtype is not dtype or on_host.device != _device:
            _rt.check_tensor("on_host", on_host, (host_elements,), dtype, _device)
        if in_cache.dtype is not dtype or in_cache.device != _device:
            _rt.check_tensor("in_cache", in_cache, (slot_count, slot_width), dtype, _device)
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
        if total is not None and (total.dtype is not torch.int64 or total.device != _device or total.shape != (1,)):
            _rt.check_tensor("total", total, (1,), torch.int64, _device)
        if flag is not None and (flag.dtype is not torch.int32 or flag.device != _device or flag.shape != (1,)):
            _rt.check_tensor("flag", flag, (1,), torch.int32, _device)
    _size = dim
    if _size < 0 or (_type(_size) is int and _size >= 2**63):
        raise _rt.bad_size("dim, a dimension of values,", _size, 0, "specs/tbe_read_rows.yaml:19")
    return (_device, dtype, elements, host_elements, slot_count, slot_width, table_count, T, count)


def _describe(
    on_device: torch.Tensor,
    on_host: torch.Tensor,
    in_cache: torch.Tensor,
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
    total: torch.Tensor | None,
    flag: torch.Tensor | None,
    allows_holes: bool,
    table: int,
    dim: int,
    ids: torch.Tensor,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, dtype, elements, host_elements, slot_count, slot_width, table_count, T, count) = _measure(on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, total, flag, allows_holes, table, dim, ids, min, max)
    return _rt.Call(
        values={"dtype": dtype, "whole_lines": whole_lines, "rows": rows, "cached_rows": cached_rows, "max_rows": max_rows, "columns": columns, "max_dim": max_dim, "in_order": in_order, "allows_holes": allows_holes, "table": table, "dim": dim, "elements": elements, "host_elements": host_elements, "slot_count": slot_count, "slot_width": slot_width, "table_count": table_count, "T": T, "count": count},
        outputs=[((count, dim), dtype)],
    )


def _layouts(elements: _typing.Any, host_elements: _typing.Any, slot_count: _typing.Any, slot_width: _typing.Any, table_count: _typing.Any, T: _typing.Any, count: _typing.Any, dtype: _typing.Any, whole_lines: _typing.Any, rows: _typing.Any, cached_rows: _typing.Any, max_rows: _typing.Any, columns: _typing.Any, max_dim: _typing.Any, in_order: _typing.Any, allows_holes: _typing.Any, table: _typing.Any, dim: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    return {
        "on_device": ((elements,), dtype),
        "on_host": ((host_elements,), dtype),
        "in_cache": ((slot_count, slot_width), dtype),
        "tags": ((slot_count,), torch.int32),
        "marks": ((slot_count,), torch.int32),
        "ledger": ((7,), torch.int64),
        "by_table": ((table_count, 9), torch.int64),
        "by_feature": ((T, 9), torch.int64),
        "total": ((1,), torch.int64),
        "flag": ((1,), torch.int32),
        "ids": ((count,), torch.int64),
    }


def _run(
    on_device: torch.Tensor,
    on_host: torch.Tensor,
    in_cache: torch.Tensor,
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
    total: torch.Tensor | None,
    flag: torch.Tensor | None,
    allows_holes: bool,
    table: int,
    dim: int,
    ids: torch.Tensor,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
    _trusting: bool = False,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, dtype, elements, host_elements, slot_count, slot_width, table_count, T, count) = _measure(on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, total, flag, allows_holes, table, dim, ids, min, max, _trusting)
    _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), dtype, whole_lines)
    _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, total, flag, allows_holes, table, dim, ids))
    if _plan is _rt.REFERENCE:
        return _rt.run_reference(OPERATOR, (on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, total, flag, allows_holes, table, dim, ids))
    _kernel = _plan[0]
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, total, flag, allows_holes, table, dim, ids), _out)

    _given = (total, flag)
    if not ids.is_contiguous():
        ids = _rt.dense_copy(ids)
    if not _trusting:
        if not on_device.is_contiguous() or on_device.data_ptr() % 16:
            on_device = _rt.dense_copy(on_device)
        if not on_host.is_contiguous() or on_host.data_ptr() % 16:
            on_host = _rt.dense_copy(on_host)
        if not in_cache.is_contiguous() or in_cache.data_ptr() % 16:
            in_cache = _rt.dense_copy(in_cache)
        if not tags.is_contiguous() or tags.data_ptr() % 16:
            tags = _rt.dense_copy(tags)
        if not marks.is_contiguous() or marks.data_ptr() % 16:
            marks = _rt.dense_copy(marks)
        if not ledger.is_contiguous() or ledger.data_ptr() % 16:
            ledger = _rt.dense_copy(ledger)
        if not by_table.is_contiguous() or by_table.data_ptr() % 16:
            by_table = _rt.dense_copy(by_table)
        if not by_feature.is_contiguous() or by_feature.data_ptr() % 16:
            by_feature = _rt.dense_copy(by_feature)
        if total is not None and (not total.is_contiguous() or total.data_ptr() % 16):
            total = _rt.writable_copy("total", total)
        if flag is not None and (not flag.is_contiguous() or flag.data_ptr() % 16):
            flag = _rt.writable_copy("flag", flag)
    values = _out[0] if _out and _out[0] is not None else _kernel.allocate((count, dim), ((dim or 1), 1), dtype)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            on_device.data_ptr(),
            on_host.data_ptr(),
            in_cache.data_ptr(),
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
            0 if total is None else total.data_ptr(),
            0 if flag is None else flag.data_ptr(),
            allows_holes,
            ids.data_ptr(),
            values.data_ptr(),
            table,
            dim,
            elements,
            host_elements,
            slot_count,
            slot_width,
            table_count,
            T,
            count,
        ),
        (on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, total, flag, ids),
        (values,),
    )
    _rt.finish_writes(_given, (total, flag))
    return values


OPERATOR = _rt.Operator(
    name="tbe_read_rows",
    module=__name__,
    module_file=__file__,
    binding=tbe_read_rows,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.tbe.reference.read_rows",
    arguments=[
        _rt.Argument("on_device", "tensor", torch.Tensor, "Tensor on_device", align=16),
        _rt.Argument("on_host", "tensor", torch.Tensor, "Tensor on_host", align=16),
        _rt.Argument("in_cache", "tensor", torch.Tensor, "Tensor in_cache", align=16),
        _rt.Argument("tags", "tensor", torch.Tensor, "Tensor tags", align=16),
        _rt.Argument("marks", "tensor", torch.Tensor, "Tensor marks", align=16),
        _rt.Argument("ledger", "tensor", torch.Tensor, "Tensor ledger", align=16),
        _rt.Argument("by_table", "tensor", torch.Tensor, "Tensor by_table", align=16),
        _rt.Argument("by_feature", "tensor", torch.Tensor, "Tensor by_feature", align=16),
        _rt.Argument("rows", "int", int, "SymInt rows"),
        _rt.Argument("cached_rows", "int", int, "SymInt cached_rows"),
        _rt.Argument("max_rows", "int", int, "SymInt max_rows"),
        _rt.Argument("columns", "int", int, "SymInt columns"),
        _rt.Argument("max_dim", "int", int, "SymInt max_dim"),
        _rt.Argument("in_order", "bool", bool, "bool in_order"),
        _rt.Argument("whole_lines", "axis", bool, "bool whole_lines"),
        _rt.Argument("total", "tensor", torch.Tensor, "Tensor(total_!)? total", optional=True, align=16, mutated=True),
        _rt.Argument("flag", "tensor", torch.Tensor, "Tensor(flag_!)? flag", optional=True, align=16, mutated=True),
        _rt.Argument("allows_holes", "bool", bool, "bool allows_holes", default=False),
        _rt.Argument("table", "int", int, "SymInt table"),
        _rt.Argument("dim", "int", int, "SymInt dim"),
        _rt.Argument("ids", "tensor", torch.Tensor, "Tensor ids"),
    ],
    outputs=[
        _rt.Argument("values", "tensor", torch.Tensor, "Tensor(values_!) values", align=16, mutated=True),
    ],
    groups=[
        _rt.Group("weights", _tbe_shared.Weights, 0),
        _rt.Group("cache_index", _tbe_shared.CacheIndex, 3),
        _rt.Group("tables", _tbe_shared.Tables, 6),
        _rt.Group("bad", _tbe_shared.BadIndices, 15),
    ],
    settled=("dtype", "whole_lines"),
    axes=[
        _rt.Axis(
            "dtype",
            "call",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/tbe_read_rows.yaml:22",
        ),
        _rt.Axis(
            "whole_lines",
            "call",
            {True: "true", False: "false"},
            "specs/shared/tbe.yaml:91",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/tbe_read_rows.yaml:21",
        ),
    ],
    library="tbe_read_rows-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPPPPPPPqqqqqqPPqPPqqqqqqqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call_default, _call_pure = _rt.overload(OPERATOR, "default"), _rt.overload(OPERATOR, "pure")


def _call(on_device: _typing.Any, on_host: _typing.Any, in_cache: _typing.Any, tags: _typing.Any, marks: _typing.Any, ledger: _typing.Any, by_table: _typing.Any, by_feature: _typing.Any, rows: _typing.Any, cached_rows: _typing.Any, max_rows: _typing.Any, columns: _typing.Any, max_dim: _typing.Any, in_order: _typing.Any, whole_lines: _typing.Any, total: _typing.Any, flag: _typing.Any, allows_holes: _typing.Any, table: _typing.Any, dim: _typing.Any, ids: _typing.Any) -> torch.Tensor:
    _is_pure = total is None and flag is None
    _result: torch.Tensor = (_call_pure if _is_pure else _call_default)(on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, total, flag, allows_holes, table, dim, ids)
    return _result
