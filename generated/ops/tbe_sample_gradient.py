# Generated from specs/tbe_sample_gradient.yaml by build.py. Do not edit.
"""The binding of tbe_sample_gradient: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def tbe_sample_gradient(
    weights: _tbe_shared.Weights,
    cache_index: _tbe_shared.CacheIndex,
    tables: _tbe_shared.Tables,
    batch: _tbe_shared.Batch,
    gradient: _tbe_shared.Gradient,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """The gradient of the per-sample weights.

    Args:
        weights: The rows of all tables. A row's copy in the cache takes the place of the host's.
        cache_index:
        tables: The module's layout, which the kernels trust.
        batch: B bags for each of the T features, in FBGEMM's layout, or as many as `spans` say.
        gradient: The gradient of the output.
        out: Where to write the result.

    Returns:
        result: [N] of torch.float32.
    """
    (on_device, on_host, in_cache) = weights if _type(weights) is _tbe_shared.Weights else _rt.expect("weights", weights, _tbe_shared.Weights)
    (tags, marks, ledger) = cache_index if _type(cache_index) is _tbe_shared.CacheIndex else _rt.expect("cache_index", cache_index, _tbe_shared.CacheIndex)
    (by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines) = tables if _type(tables) is _tbe_shared.Tables else _rt.expect("tables", tables, _tbe_shared.Tables)
    (indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size) = batch if _type(batch) is _tbe_shared.Batch else _rt.expect("batch", batch, _tbe_shared.Batch)
    (grad, max_gradient, scaling) = gradient if _type(gradient) is _tbe_shared.Gradient else _rt.expect("gradient", gradient, _tbe_shared.Gradient)
    _direct = on_device is not None and indices is not None and offsets is not None and grad is not None and _rt.is_plain_call(on_device, indices, offsets, per_sample_weights, spans, grad, scaling) and not _rt.is_tracked(on_device, indices, offsets, per_sample_weights, spans, grad, scaling)
    if not _direct:
        _rt.expect("on_device", on_device, torch.Tensor)
        _rt.expect("on_host", on_host, torch.Tensor)
        _rt.expect("in_cache", in_cache, torch.Tensor)
        _rt.expect("tags", tags, torch.Tensor)
        _rt.expect("marks", marks, torch.Tensor)
        _rt.expect("ledger", ledger, torch.Tensor)
        _rt.expect("by_table", by_table, torch.Tensor)
        _rt.expect("by_feature", by_feature, torch.Tensor)
        _rt.expect("indices", indices, torch.Tensor)
        _rt.expect("offsets", offsets, torch.Tensor)
        _rt.expect_optional("per_sample_weights", per_sample_weights, torch.Tensor)
        _rt.expect_optional("spans", spans, torch.Tensor)
        _rt.expect("grad", grad, torch.Tensor)
        _rt.expect_optional("scaling", scaling, torch.Tensor)
    if _type(pooling) is not str:
        pooling = _rt.expect("pooling", pooling, str)
    if _type(ranks) is not int or not -(2**63) <= ranks < 2**63:
        ranks = _rt.expect("ranks", ranks, int)
    if _type(flat_size) is not int or not -(2**63) <= flat_size < 2**63:
        flat_size = _rt.expect("flat_size", flat_size, int)
    if _type(max_gradient) is not float:
        max_gradient = _rt.expect("max_gradient", max_gradient, float)
    if out is None:
        _result: torch.Tensor = _run(on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, grad, max_gradient, scaling, _trusting=True) if _direct else _call(on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, grad, max_gradient, scaling)
        return _result
    _rt.check_no_grad("out", on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, indices, offsets, per_sample_weights, spans, grad, scaling)
    _targets = _rt.expect_out("out", out, 1)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, grad, max_gradient, scaling)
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
    indices: torch.Tensor,
    offsets: torch.Tensor,
    pooling: str,
    per_sample_weights: torch.Tensor | None,
    spans: torch.Tensor | None,
    ranks: int,
    flat_size: int,
    grad: torch.Tensor,
    max_gradient: float,
    scaling: torch.Tensor | None,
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
    index_dtype = indices.dtype
    if index_dtype not in (torch.int32, torch.int64):
        OPERATOR.axes["index_dtype"].check(index_dtype, "the dtype of indices")
    offset_dtype = offsets.dtype
    if offset_dtype not in (torch.int32, torch.int64):
        OPERATOR.axes["offset_dtype"].check(offset_dtype, "the dtype of offsets")
    if pooling not in ("sum", "mean", "none"):
        OPERATOR.axes["pooling"].check(pooling, "pooling")
    grad_dtype = grad.dtype
    if grad_dtype not in (torch.float32, torch.float16, torch.bfloat16):
        OPERATOR.axes["grad_dtype"].check(grad_dtype, "the dtype of grad")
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
    _shape = indices.shape
    if _len(_shape) != 1:
        raise _rt.wrong_shape("indices", indices, "[N]")
    N = _shape[-1]
    _shape = offsets.shape
    if _len(_shape) != 1:
        raise _rt.wrong_shape("offsets", offsets, "[offset_count]")
    offset_count = _shape[-1]
    _shape = grad.shape
    if _len(_shape) < 1:
        raise _rt.wrong_shape("grad", grad, "[grad_rows..., grad_width]")
    _grad_rows_dims = _shape[:-1]
    grad_rows = _rt.product(_grad_rows_dims)
    grad_width = _shape[-1]
    B = (offset_count - 1) // max(T, 1)
    if _type(B) is int and not -(2**63) <= B < 2**63:
        raise _rt.bad_size("B", B, -(2**63), "specs/shared/tbe.yaml:114")
    output_rows = N if pooling == 'none' else 1 if ranks > 0 else B
    output_width = flat_size if ranks > 0 and pooling != 'none' else columns
    if not (slot_width * _rt.itemsize(dtype) % 16 == 0):
        raise _rt.failed_check("slots must be whole lines", "slot_width * itemsize(dtype) % 16 == 0", {"slot_width": slot_width, "dtype": dtype})
    if not (slot_count % 32 == 0):
        raise _rt.failed_check("a cache is whole sets", "slot_count % ways == 0", {"slot_count": slot_count})
    if not (T > 0 and B >= 0 and (ranks > 0 or offset_count == T * B + 1)):
        raise _rt.failed_check("offsets needs one entry for each bag of each feature and one more", "T > 0 and B >= 0 and (ranks > 0 or offset_count == T * B + 1)", {"T": T, "B": B, "ranks": ranks, "offset_count": offset_count})
    if not (N < 2147483648 and offset_count < 2147483648):
        raise _rt.failed_check("the batch is too large", "N < 2147483648 and offset_count < 2147483648", {"N": N, "offset_count": offset_count})
    if not (grad_rows * grad_width < 4294967296):
        raise _rt.failed_check("the output has too many elements to train", "grad_rows * grad_width < 4294967296", {"grad_rows": grad_rows, "grad_width": grad_width})
    if indices.device != _device:
        _rt.check_tensor("indices", indices, (N,), index_dtype, _device)
    if offsets.device != _device:
        _rt.check_tensor("offsets", offsets, (offset_count,), offset_dtype, _device)
    if per_sample_weights is not None and (per_sample_weights.dtype is not torch.float32 or per_sample_weights.device != _device or per_sample_weights.shape != (N,)):
        _rt.check_tensor("per_sample_weights", per_sample_weights, (N,), torch.float32, _device)
    if spans is not None and (spans.dtype is not torch.int64 or spans.device != _device or spans.shape != (T * ranks + 1, 2)):
        _rt.check_tensor("spans", spans, (T * ranks + 1, 2), torch.int64, _device)
    if grad.device != _device:
        _rt.check_tensor("grad", grad, (*_grad_rows_dims, grad_width), grad_dtype, _device)
    if scaling is not None and (scaling.dtype is not torch.float32 or scaling.device != _device or scaling.shape != (3,)):
        _rt.check_tensor("scaling", scaling, (3,), torch.float32, _device)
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
    return (_device, dtype, index_dtype, offset_dtype, grad_dtype, _grad_rows_dims, elements, host_elements, slot_count, slot_width, table_count, T, N, offset_count, grad_rows, grad_width, B, output_rows, output_width)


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
    indices: torch.Tensor,
    offsets: torch.Tensor,
    pooling: str,
    per_sample_weights: torch.Tensor | None,
    spans: torch.Tensor | None,
    ranks: int,
    flat_size: int,
    grad: torch.Tensor,
    max_gradient: float,
    scaling: torch.Tensor | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, dtype, index_dtype, offset_dtype, grad_dtype, _grad_rows_dims, elements, host_elements, slot_count, slot_width, table_count, T, N, offset_count, grad_rows, grad_width, B, output_rows, output_width) = _measure(on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, grad, max_gradient, scaling, min, max)
    return _rt.Call(
        values={"dtype": dtype, "whole_lines": whole_lines, "index_dtype": index_dtype, "offset_dtype": offset_dtype, "pooling": pooling, "grad_dtype": grad_dtype, "rows": rows, "cached_rows": cached_rows, "max_rows": max_rows, "columns": columns, "max_dim": max_dim, "in_order": in_order, "ranks": ranks, "flat_size": flat_size, "elements": elements, "host_elements": host_elements, "slot_count": slot_count, "slot_width": slot_width, "table_count": table_count, "T": T, "N": N, "offset_count": offset_count, "grad_rows": grad_rows, "grad_width": grad_width, "B": B, "output_rows": output_rows, "output_width": output_width},
        outputs=[((N,), torch.float32)],
    )


def _layouts(elements: _typing.Any, host_elements: _typing.Any, slot_count: _typing.Any, slot_width: _typing.Any, table_count: _typing.Any, T: _typing.Any, N: _typing.Any, offset_count: _typing.Any, grad_rows: _typing.Any, grad_width: _typing.Any, dtype: _typing.Any, whole_lines: _typing.Any, index_dtype: _typing.Any, offset_dtype: _typing.Any, pooling: _typing.Any, grad_dtype: _typing.Any, rows: _typing.Any, cached_rows: _typing.Any, max_rows: _typing.Any, columns: _typing.Any, max_dim: _typing.Any, in_order: _typing.Any, ranks: _typing.Any, flat_size: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    _grad_rows_dims = (grad_rows,)
    return {
        "on_device": ((elements,), dtype),
        "on_host": ((host_elements,), dtype),
        "in_cache": ((slot_count, slot_width), dtype),
        "tags": ((slot_count,), torch.int32),
        "marks": ((slot_count,), torch.int32),
        "ledger": ((7,), torch.int64),
        "by_table": ((table_count, 9), torch.int64),
        "by_feature": ((T, 9), torch.int64),
        "indices": ((N,), index_dtype),
        "offsets": ((offset_count,), offset_dtype),
        "per_sample_weights": ((N,), torch.float32),
        "spans": ((T * ranks + 1, 2), torch.int64),
        "grad": ((*_grad_rows_dims, grad_width), grad_dtype),
        "scaling": ((3,), torch.float32),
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
    indices: torch.Tensor,
    offsets: torch.Tensor,
    pooling: str,
    per_sample_weights: torch.Tensor | None,
    spans: torch.Tensor | None,
    ranks: int,
    flat_size: int,
    grad: torch.Tensor,
    max_gradient: float,
    scaling: torch.Tensor | None,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
    _trusting: bool = False,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, dtype, index_dtype, offset_dtype, grad_dtype, _grad_rows_dims, elements, host_elements, slot_count, slot_width, table_count, T, N, offset_count, grad_rows, grad_width, B, output_rows, output_width) = _measure(on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, grad, max_gradient, scaling, min, max, _trusting)
    _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), dtype, whole_lines, index_dtype, offset_dtype, pooling, grad_dtype)
    _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, grad, max_gradient, scaling))
    if _plan is _rt.REFERENCE:
        return _rt.run_reference(OPERATOR, (on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, grad, max_gradient, scaling))
    _kernel = _plan[0]
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, grad, max_gradient, scaling), _out)

    if not indices.is_contiguous():
        indices = _rt.dense_copy(indices)
    if not offsets.is_contiguous():
        offsets = _rt.dense_copy(offsets)
    if per_sample_weights is not None and (not per_sample_weights.is_contiguous()):
        per_sample_weights = _rt.dense_copy(per_sample_weights)
    if spans is not None and (not spans.is_contiguous() or spans.data_ptr() % 16):
        spans = _rt.dense_copy(spans)
    if not grad.is_contiguous() or grad.data_ptr() % 16:
        grad = _rt.dense_copy(grad)
    if scaling is not None and (not scaling.is_contiguous() or scaling.data_ptr() % 16):
        scaling = _rt.dense_copy(scaling)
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
    result = _out[0] if _out and _out[0] is not None else _kernel.allocate((N,), (1,), torch.float32)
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
            indices.data_ptr(),
            offsets.data_ptr(),
            0 if per_sample_weights is None else per_sample_weights.data_ptr(),
            0 if spans is None else spans.data_ptr(),
            ranks,
            flat_size,
            grad.data_ptr(),
            max_gradient,
            0 if scaling is None else scaling.data_ptr(),
            result.data_ptr(),
            elements,
            host_elements,
            slot_count,
            slot_width,
            table_count,
            T,
            N,
            offset_count,
            grad_rows,
            grad_width,
            B,
            output_rows,
            output_width,
        ),
        (on_device, on_host, in_cache, tags, marks, ledger, by_table, by_feature, indices, offsets, per_sample_weights, spans, grad, scaling),
        (result,),
    )
    return result


OPERATOR = _rt.Operator(
    name="tbe_sample_gradient",
    module=__name__,
    module_file=__file__,
    binding=tbe_sample_gradient,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.tbe.reference.sample_gradient",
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
        _rt.Argument("indices", "tensor", torch.Tensor, "Tensor indices"),
        _rt.Argument("offsets", "tensor", torch.Tensor, "Tensor offsets"),
        _rt.Argument("pooling", "axis", str, "str pooling"),
        _rt.Argument("per_sample_weights", "tensor", torch.Tensor, "Tensor? per_sample_weights", optional=True),
        _rt.Argument("spans", "tensor", torch.Tensor, "Tensor? spans", optional=True, align=16),
        _rt.Argument("ranks", "int", int, "SymInt ranks", default=0),
        _rt.Argument("flat_size", "int", int, "SymInt flat_size", default=0),
        _rt.Argument("grad", "tensor", torch.Tensor, "Tensor grad", align=16),
        _rt.Argument("max_gradient", "float", float, "float max_gradient"),
        _rt.Argument("scaling", "tensor", torch.Tensor, "Tensor? scaling", optional=True, align=16),
    ],
    outputs=[
        _rt.Argument("result", "tensor", torch.Tensor, "Tensor(result_!) result", align=16, mutated=True),
    ],
    groups=[
        _rt.Group("weights", _tbe_shared.Weights, 0),
        _rt.Group("cache_index", _tbe_shared.CacheIndex, 3),
        _rt.Group("tables", _tbe_shared.Tables, 6),
        _rt.Group("batch", _tbe_shared.Batch, 15),
        _rt.Group("gradient", _tbe_shared.Gradient, 22),
    ],
    settled=("dtype", "whole_lines", "index_dtype", "offset_dtype", "pooling", "grad_dtype"),
    axes=[
        _rt.Axis(
            "dtype",
            "module",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/shared/tbe.yaml:62",
        ),
        _rt.Axis(
            "whole_lines",
            "call",
            {True: "true", False: "false"},
            "specs/shared/tbe.yaml:91",
        ),
        _rt.Axis(
            "index_dtype",
            "call",
            {torch.int32: "int32", torch.int64: "int64"},
            "specs/shared/tbe.yaml:122",
        ),
        _rt.Axis(
            "offset_dtype",
            "call",
            {torch.int32: "int32", torch.int64: "int64"},
            "specs/shared/tbe.yaml:123",
        ),
        _rt.Axis(
            "pooling",
            "call",
            {"sum": "sum", "mean": "mean", "none": "none"},
            "specs/shared/tbe.yaml:124",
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
            {8192: "8KiB"},
            "specs/tbe_sample_gradient.yaml:20",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/tbe_sample_gradient.yaml:19",
        ),
    ],
    library="tbe_sample_gradient-{dtype}-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPPPPPPPqqqqqqPPPPqqPdPPqqqqqqqqqqqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
