# Generated from specs/tbe_row_gradients.yaml by build.py. Do not edit.
"""The binding of tbe_row_gradients: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def tbe_row_gradients(
    tables: _tbe_shared.Tables,
    gradient: _tbe_shared.Gradient,
    grouping: _tbe_shared.Grouping,
    places: torch.Tensor | None = None,
    size: int | None = None,
    *,
    out: tuple[torch.Tensor | None, torch.Tensor | None] | None = None,
) -> tuple[torch.Tensor | None, torch.Tensor | None]:
    """The gradient of each row that a batch used, or the sum of their squares.

    Args:
        tables: The module's layout, which the kernels trust.
        gradient: The gradient of the output.
        grouping: What tbe_group returned.
        places: [use_count]. At a row's first use, where in `values` it begins.
        size: Of `values`, if those are wanted.
        out: Where to write the result.

    Returns:
        values: [value_count] of torch.float32, if size is not None.
        squares: [cells] of torch.float32, if size is None. Parts of the sum of squares.
    """
    (by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines) = tables if _type(tables) is _tbe_shared.Tables else _rt.expect("tables", tables, _tbe_shared.Tables)
    (grad, max_gradient, scaling) = gradient if _type(gradient) is _tbe_shared.Gradient else _rt.expect("gradient", gradient, _tbe_shared.Gradient)
    (uses, scales, use_count) = grouping if _type(grouping) is _tbe_shared.Grouping else _rt.expect("grouping", grouping, _tbe_shared.Grouping)
    _direct = by_table is not None and grad is not None and _rt.is_plain_call(by_table, grad, scaling, uses, scales, places) and not _rt.is_tracked(by_table, grad, scaling, uses, scales, places)
    if not _direct:
        _rt.expect("by_table", by_table, torch.Tensor)
        _rt.expect("by_feature", by_feature, torch.Tensor)
        _rt.expect("grad", grad, torch.Tensor)
        _rt.expect_optional("scaling", scaling, torch.Tensor)
        _rt.expect_optional("uses", uses, torch.Tensor)
        _rt.expect_optional("scales", scales, torch.Tensor)
        _rt.expect_optional("places", places, torch.Tensor)
    if _type(max_gradient) is not float:
        max_gradient = _rt.expect("max_gradient", max_gradient, float)
    if _type(use_count) is not int or not -(2**63) <= use_count < 2**63:
        use_count = _rt.expect("use_count", use_count, int)
    if size is not None and (_type(size) is not int or not -(2**63) <= size < 2**63):
        size = _rt.expect("size", size, int)
    if out is None:
        _result: tuple[torch.Tensor | None, torch.Tensor | None] = _run(by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, grad, max_gradient, scaling, uses, scales, use_count, places, size, _trusting=True) if _direct else _call(by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, grad, max_gradient, scaling, uses, scales, use_count, places, size)
        return _result
    _rt.check_no_grad("out", by_table, by_feature, grad, scaling, uses, scales, places)
    _targets = _rt.expect_out("out", out, 2, optional=True)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, grad, max_gradient, scaling, uses, scales, use_count, places, size)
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
    grad: torch.Tensor,
    max_gradient: float,
    scaling: torch.Tensor | None,
    uses: torch.Tensor | None,
    scales: torch.Tensor | None,
    use_count: int,
    places: torch.Tensor | None,
    size: int | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
    _trusting: bool = False,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = by_table.device
    if whole_lines not in (True, False):
        OPERATOR.axes["whole_lines"].check(whole_lines, "whole_lines")
    grad_dtype = grad.dtype
    if grad_dtype not in (torch.float32, torch.float16, torch.bfloat16):
        OPERATOR.axes["grad_dtype"].check(grad_dtype, "the dtype of grad")
    _shape = by_table.shape
    if _len(_shape) != 2:
        raise _rt.wrong_shape("by_table", by_table, "[table_count, 9]")
    table_count = _shape[-2]
    _shape = by_feature.shape
    if _len(_shape) != 2:
        raise _rt.wrong_shape("by_feature", by_feature, "[T, 9]")
    T = _shape[-2]
    _shape = grad.shape
    if _len(_shape) < 1:
        raise _rt.wrong_shape("grad", grad, "[grad_rows..., grad_width]")
    _grad_rows_dims = _shape[:-1]
    grad_rows = _rt.product(_grad_rows_dims)
    grad_width = _shape[-1]
    value_count = 0 if size is None else size
    cells = 2 * -(-use_count // 32) * -(-max_dim // 128)
    if _type(cells) is int and not -(2**63) <= cells < 2**63:
        raise _rt.bad_size("cells", cells, -(2**63), "specs/tbe_row_gradients.yaml:18")
    if not (grad_rows * grad_width < 4294967296):
        raise _rt.failed_check("the output has too many elements to train", "grad_rows * grad_width < 4294967296", {"grad_rows": grad_rows, "grad_width": grad_width})
    if grad.device != _device:
        _rt.check_tensor("grad", grad, (*_grad_rows_dims, grad_width), grad_dtype, _device)
    if scaling is not None and (scaling.dtype is not torch.float32 or scaling.device != _device or scaling.shape != (3,)):
        _rt.check_tensor("scaling", scaling, (3,), torch.float32, _device)
    if uses is not None and (uses.dtype is not torch.int32 or uses.device != _device or uses.shape != (use_count, 2)):
        _rt.check_tensor("uses", uses, (use_count, 2), torch.int32, _device)
    if scales is not None and (scales.dtype is not torch.float32 or scales.device != _device or scales.shape != (use_count,)):
        _rt.check_tensor("scales", scales, (use_count,), torch.float32, _device)
    if places is not None and (places.dtype is not torch.int64 or places.device != _device or places.shape != (use_count,)):
        _rt.check_tensor("places", places, (use_count,), torch.int64, _device)
    if not _trusting:
        if by_table.dtype is not torch.int64 or by_table.shape != (table_count, 9):
            _rt.check_tensor("by_table", by_table, (table_count, 9), torch.int64, _device)
        if by_feature.dtype is not torch.int64 or by_feature.device != _device or by_feature.shape != (T, 9):
            _rt.check_tensor("by_feature", by_feature, (T, 9), torch.int64, _device)
    _size = value_count if size is not None else 0
    if _size < 0 or (_type(_size) is int and _size >= 2**63):
        raise _rt.bad_size("value_count, a dimension of values,", _size, 0, "specs/tbe_row_gradients.yaml:20")
    _size = cells if size is None else 0
    if _size < 0 or (_type(_size) is int and _size >= 2**63):
        raise _rt.bad_size("cells, a dimension of squares,", _size, 0, "specs/tbe_row_gradients.yaml:21")
    return (_device, grad_dtype, _grad_rows_dims, table_count, T, grad_rows, grad_width, value_count, cells)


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
    grad: torch.Tensor,
    max_gradient: float,
    scaling: torch.Tensor | None,
    uses: torch.Tensor | None,
    scales: torch.Tensor | None,
    use_count: int,
    places: torch.Tensor | None,
    size: int | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, grad_dtype, _grad_rows_dims, table_count, T, grad_rows, grad_width, value_count, cells) = _measure(by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, grad, max_gradient, scaling, uses, scales, use_count, places, size, min, max)
    return _rt.Call(
        values={"whole_lines": whole_lines, "grad_dtype": grad_dtype, "rows": rows, "cached_rows": cached_rows, "max_rows": max_rows, "columns": columns, "max_dim": max_dim, "in_order": in_order, "use_count": use_count, "size": size, "table_count": table_count, "T": T, "grad_rows": grad_rows, "grad_width": grad_width, "value_count": value_count, "cells": cells},
        outputs=[((value_count,), torch.float32) if size is not None else None, ((cells,), torch.float32) if size is None else None],
    )


def _layouts(table_count: _typing.Any, T: _typing.Any, grad_rows: _typing.Any, grad_width: _typing.Any, whole_lines: _typing.Any, grad_dtype: _typing.Any, rows: _typing.Any, cached_rows: _typing.Any, max_rows: _typing.Any, columns: _typing.Any, max_dim: _typing.Any, in_order: _typing.Any, use_count: _typing.Any, size: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    _grad_rows_dims = (grad_rows,)
    return {
        "by_table": ((table_count, 9), torch.int64),
        "by_feature": ((T, 9), torch.int64),
        "grad": ((*_grad_rows_dims, grad_width), grad_dtype),
        "scaling": ((3,), torch.float32),
        "uses": ((use_count, 2), torch.int32),
        "scales": ((use_count,), torch.float32),
        "places": ((use_count,), torch.int64),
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
    grad: torch.Tensor,
    max_gradient: float,
    scaling: torch.Tensor | None,
    uses: torch.Tensor | None,
    scales: torch.Tensor | None,
    use_count: int,
    places: torch.Tensor | None,
    size: int | None,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
    _trusting: bool = False,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, grad_dtype, _grad_rows_dims, table_count, T, grad_rows, grad_width, value_count, cells) = _measure(by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, grad, max_gradient, scaling, uses, scales, use_count, places, size, min, max, _trusting)
    _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), whole_lines, grad_dtype)
    _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, grad, max_gradient, scaling, uses, scales, use_count, places, size))
    if _plan is _rt.REFERENCE:
        return _rt.run_reference(OPERATOR, (by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, grad, max_gradient, scaling, uses, scales, use_count, places, size))
    _kernel = _plan[0]
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, grad, max_gradient, scaling, uses, scales, use_count, places, size), _out)

    if not grad.is_contiguous() or grad.data_ptr() % 16:
        grad = _rt.dense_copy(grad)
    if scaling is not None and (not scaling.is_contiguous() or scaling.data_ptr() % 16):
        scaling = _rt.dense_copy(scaling)
    if uses is not None and (not uses.is_contiguous() or uses.data_ptr() % 16):
        uses = _rt.dense_copy(uses)
    if scales is not None and (not scales.is_contiguous() or scales.data_ptr() % 16):
        scales = _rt.dense_copy(scales)
    if places is not None and (not places.is_contiguous() or places.data_ptr() % 16):
        places = _rt.dense_copy(places)
    if not _trusting:
        if not by_table.is_contiguous() or by_table.data_ptr() % 16:
            by_table = _rt.dense_copy(by_table)
        if not by_feature.is_contiguous() or by_feature.data_ptr() % 16:
            by_feature = _rt.dense_copy(by_feature)
    values = _out[0] if _out and _out[0] is not None else _kernel.allocate((value_count,), (1,), torch.float32) if size is not None else None
    squares = _out[1] if _out and _out[1] is not None else _kernel.allocate((cells,), (1,), torch.float32) if size is None else None
    _rt.fill_with_zeros(squares)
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
            grad.data_ptr(),
            max_gradient,
            0 if scaling is None else scaling.data_ptr(),
            0 if uses is None else uses.data_ptr(),
            0 if scales is None else scales.data_ptr(),
            use_count,
            0 if places is None else places.data_ptr(),
            0 if values is None else values.data_ptr(),
            0 if squares is None else squares.data_ptr(),
            table_count,
            T,
            grad_rows,
            grad_width,
            value_count,
            cells,
        ),
        (by_table, by_feature, grad, scaling, uses, scales, places),
        (values, squares),
    )
    return values, squares


OPERATOR = _rt.Operator(
    name="tbe_row_gradients",
    module=__name__,
    module_file=__file__,
    binding=tbe_row_gradients,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.tbe.reference.row_gradients",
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
        _rt.Argument("grad", "tensor", torch.Tensor, "Tensor grad", align=16),
        _rt.Argument("max_gradient", "float", float, "float max_gradient"),
        _rt.Argument("scaling", "tensor", torch.Tensor, "Tensor? scaling", optional=True, align=16),
        _rt.Argument("uses", "tensor", torch.Tensor, "Tensor? uses", optional=True, align=16),
        _rt.Argument("scales", "tensor", torch.Tensor, "Tensor? scales", optional=True, align=16),
        _rt.Argument("use_count", "int", int, "SymInt use_count", default=0),
        _rt.Argument("places", "tensor", torch.Tensor, "Tensor? places=None", optional=True, align=16),
        _rt.Argument("size", "int", int, "SymInt? size=None", optional=True),
    ],
    outputs=[
        _rt.Argument("values", "tensor", torch.Tensor, "Tensor(values_!)? values", align=16, mutated=True, optional=True),
        _rt.Argument("squares", "tensor", torch.Tensor, "Tensor(squares_!)? squares", align=16, mutated=True, optional=True, zeroed=True),
    ],
    groups=[
        _rt.Group("tables", _tbe_shared.Tables, 0),
        _rt.Group("gradient", _tbe_shared.Gradient, 9),
        _rt.Group("grouping", _tbe_shared.Grouping, 12),
    ],
    settled=("whole_lines", "grad_dtype"),
    axes=[
        _rt.Axis(
            "whole_lines",
            "call",
            {True: "true", False: "false"},
            "specs/shared/tbe.yaml:91",
        ),
        _rt.Axis(
            "grad_dtype",
            "call",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/shared/tbe.yaml:144",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {16384: "16KiB"},
            "specs/tbe_row_gradients.yaml:24",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/tbe_row_gradients.yaml:23",
        ),
    ],
    library="tbe_row_gradients-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPqqqqqqPdPPPqPPPqqqqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., tuple[torch.Tensor | None, torch.Tensor | None]] = _rt.overload(OPERATOR, "default")
