# Generated from specs/tbe_distinct_rows.yaml by build.py. Do not edit.
"""The binding of tbe_distinct_rows: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def tbe_distinct_rows(
    tables: _tbe_shared.Tables,
    grouping: _tbe_shared.Grouping,
    *,
    out: tuple[torch.Tensor, torch.Tensor, torch.Tensor] | None = None,
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """The rows that a batch used, table by table, and where their gradients belong.

    Args:
        tables: The module's layout, which the kernels trust.
        grouping: What tbe_group returned.
        out: Where to write the result.

    Returns:
        row_ids: [use_count] of torch.int64. Each row within its table. Only the first `ends.max()` are written.
        places: [use_count] of torch.int64. For each use, the elements of the rows that begin before it.
        ends: [table_count] of torch.int64. Where each table's rows end in `row_ids`, or 0 if it has none.
    """
    (by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines) = tables if _type(tables) is _tbe_shared.Tables else _rt.expect("tables", tables, _tbe_shared.Tables)
    (uses, scales, use_count) = grouping if _type(grouping) is _tbe_shared.Grouping else _rt.expect("grouping", grouping, _tbe_shared.Grouping)
    _direct = by_table is not None and _rt.is_plain_call(by_table, uses, scales)
    if not _direct:
        _rt.expect("by_table", by_table, torch.Tensor)
        _rt.expect("by_feature", by_feature, torch.Tensor)
        _rt.expect_optional("uses", uses, torch.Tensor)
        _rt.expect_optional("scales", scales, torch.Tensor)
    if _type(use_count) is not int or not -(2**63) <= use_count < 2**63:
        use_count = _rt.expect("use_count", use_count, int)
    if out is None:
        _result: tuple[torch.Tensor, torch.Tensor, torch.Tensor] = _run(by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, uses, scales, use_count, _trusting=True) if _direct else _call(by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, uses, scales, use_count)
        return _result
    _targets = _rt.expect_out("out", out, 3)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, uses, scales, use_count)
    return out


def _measure(
    by_table: torch.Tensor,
    by_feature: torch.Tensor,
    rows: int,
    cached_rows: int,
    max_rows: int,
    columns: int,
    max_dim: int,
    in_order: bool,
    whole_lines: bool,
    uses: torch.Tensor | None,
    scales: torch.Tensor | None,
    use_count: int,
    min: _typing.Any = min,
    max: _typing.Any = max,
    _trusting: bool = False,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = by_table.device
    if whole_lines not in (True, False):
        OPERATOR.axes["whole_lines"].check(whole_lines, "whole_lines")
    _shape = by_table.shape
    if _len(_shape) != 2:
        raise _rt.wrong_shape("by_table", by_table, "[table_count, 9]")
    table_count = _shape[-2]
    _shape = by_feature.shape
    if _len(_shape) != 2:
        raise _rt.wrong_shape("by_feature", by_feature, "[T, 9]")
    T = _shape[-2]
    if uses is not None and (uses.dtype is not torch.int32 or uses.device != _device or uses.shape != (use_count, 2)):
        _rt.check_tensor("uses", uses, (use_count, 2), torch.int32, _device)
    if scales is not None and (scales.dtype is not torch.float32 or scales.device != _device or scales.shape != (use_count,)):
        _rt.check_tensor("scales", scales, (use_count,), torch.float32, _device)
    if not _trusting:
        if by_table.dtype is not torch.int64 or by_table.shape != (table_count, 9):
            _rt.check_tensor("by_table", by_table, (table_count, 9), torch.int64, _device)
        if by_feature.dtype is not torch.int64 or by_feature.device != _device or by_feature.shape != (T, 9):
            _rt.check_tensor("by_feature", by_feature, (T, 9), torch.int64, _device)
    _size = use_count
    if _size < 0 or (_type(_size) is int and _size >= 2**63):
        raise _rt.bad_size("use_count, a dimension of row_ids,", _size, 0, "specs/tbe_distinct_rows.yaml:14")
    _size = use_count
    if _size < 0 or (_type(_size) is int and _size >= 2**63):
        raise _rt.bad_size("use_count, a dimension of places,", _size, 0, "specs/tbe_distinct_rows.yaml:15")
    return (_device, table_count, T)


def _describe(
    by_table: torch.Tensor,
    by_feature: torch.Tensor,
    rows: int,
    cached_rows: int,
    max_rows: int,
    columns: int,
    max_dim: int,
    in_order: bool,
    whole_lines: bool,
    uses: torch.Tensor | None,
    scales: torch.Tensor | None,
    use_count: int,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, table_count, T) = _measure(by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, uses, scales, use_count, min, max)
    return _rt.Call(
        values={"whole_lines": whole_lines, "rows": rows, "cached_rows": cached_rows, "max_rows": max_rows, "columns": columns, "max_dim": max_dim, "in_order": in_order, "use_count": use_count, "table_count": table_count, "T": T},
        outputs=[((use_count,), torch.int64), ((use_count,), torch.int64), ((table_count,), torch.int64)],
    )


def _layouts(table_count: _typing.Any, T: _typing.Any, whole_lines: _typing.Any, rows: _typing.Any, cached_rows: _typing.Any, max_rows: _typing.Any, columns: _typing.Any, max_dim: _typing.Any, in_order: _typing.Any, use_count: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    return {
        "by_table": ((table_count, 9), torch.int64),
        "by_feature": ((T, 9), torch.int64),
        "uses": ((use_count, 2), torch.int32),
        "scales": ((use_count,), torch.float32),
    }


def _run(
    by_table: torch.Tensor,
    by_feature: torch.Tensor,
    rows: int,
    cached_rows: int,
    max_rows: int,
    columns: int,
    max_dim: int,
    in_order: bool,
    whole_lines: bool,
    uses: torch.Tensor | None,
    scales: torch.Tensor | None,
    use_count: int,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
    _trusting: bool = False,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, table_count, T) = _measure(by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, uses, scales, use_count, min, max, _trusting)
    _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), whole_lines)
    _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, uses, scales, use_count))
    if _plan is _rt.REFERENCE:
        return _rt.run_reference(OPERATOR, (by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, uses, scales, use_count))
    _kernel = _plan[0]
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, uses, scales, use_count), _out)

    if uses is not None and (not uses.is_contiguous() or uses.data_ptr() % 16):
        uses = _rt.dense_copy(uses)
    if scales is not None and (not scales.is_contiguous() or scales.data_ptr() % 16):
        scales = _rt.dense_copy(scales)
    if not _trusting:
        if not by_table.is_contiguous() or by_table.data_ptr() % 16:
            by_table = _rt.dense_copy(by_table)
        if not by_feature.is_contiguous() or by_feature.data_ptr() % 16:
            by_feature = _rt.dense_copy(by_feature)
    row_ids = _out[0] if _out and _out[0] is not None else _kernel.allocate((use_count,), (1,), torch.int64)
    places = _out[1] if _out and _out[1] is not None else _kernel.allocate((use_count,), (1,), torch.int64)
    ends = _out[2] if _out and _out[2] is not None else _kernel.allocate((table_count,), (1,), torch.int64)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            by_table.data_ptr(),
            by_feature.data_ptr(),
            rows,
            cached_rows,
            max_rows,
            columns,
            max_dim,
            in_order,
            0 if uses is None else uses.data_ptr(),
            0 if scales is None else scales.data_ptr(),
            use_count,
            row_ids.data_ptr(),
            places.data_ptr(),
            ends.data_ptr(),
            table_count,
            T,
        ),
        (by_table, by_feature, uses, scales),
        (row_ids, places, ends),
    )
    return row_ids, places, ends


OPERATOR = _rt.Operator(
    name="tbe_distinct_rows",
    module=__name__,
    module_file=__file__,
    binding=tbe_distinct_rows,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.tbe.reference.distinct_rows",
    arguments=[
        _rt.Argument("by_table", "tensor", torch.Tensor, "Tensor by_table", align=16),
        _rt.Argument("by_feature", "tensor", torch.Tensor, "Tensor by_feature", align=16),
        _rt.Argument("rows", "int", int, "SymInt rows"),
        _rt.Argument("cached_rows", "int", int, "SymInt cached_rows"),
        _rt.Argument("max_rows", "int", int, "SymInt max_rows"),
        _rt.Argument("columns", "int", int, "SymInt columns"),
        _rt.Argument("max_dim", "int", int, "SymInt max_dim"),
        _rt.Argument("in_order", "bool", bool, "bool in_order"),
        _rt.Argument("whole_lines", "axis", bool, "bool whole_lines"),
        _rt.Argument("uses", "tensor", torch.Tensor, "Tensor? uses", optional=True, align=16),
        _rt.Argument("scales", "tensor", torch.Tensor, "Tensor? scales", optional=True, align=16),
        _rt.Argument("use_count", "int", int, "SymInt use_count", default=0),
    ],
    outputs=[
        _rt.Argument("row_ids", "tensor", torch.Tensor, "Tensor(row_ids_!) row_ids", align=16, mutated=True),
        _rt.Argument("places", "tensor", torch.Tensor, "Tensor(places_!) places", align=16, mutated=True),
        _rt.Argument("ends", "tensor", torch.Tensor, "Tensor(ends_!) ends", align=16, mutated=True),
    ],
    groups=[
        _rt.Group("tables", _tbe_shared.Tables, 0),
        _rt.Group("grouping", _tbe_shared.Grouping, 9),
    ],
    settled=("whole_lines",),
    axes=[
        _rt.Axis(
            "whole_lines",
            "call",
            {True: "true", False: "false"},
            "specs/shared/tbe.yaml:91",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {16384: "16KiB"},
            "specs/tbe_distinct_rows.yaml:19",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/tbe_distinct_rows.yaml:18",
        ),
    ],
    library="tbe_distinct_rows-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPqqqqqqPPqPPPqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., tuple[torch.Tensor, torch.Tensor, torch.Tensor]] = _rt.overload(OPERATOR, "default")
