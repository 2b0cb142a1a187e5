# Generated from specs/tbe_forward.yaml by build.py. Do not edit.
"""The binding of tbe_forward: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._runtime as _rt

from ..shared import tbe as _tbe_shared

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def tbe_forward(
    weights: _tbe_shared.Weights,
    tables: _tbe_shared.Tables,
    batch: _tbe_shared.Batch,
    bad: torch.Tensor,
    output_dtype: torch.dtype,
    slots: torch.Tensor | None = None,
    hit_rate: torch.Tensor | None = None,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Pooled lookup in many tables.

    Args:
        weights: The rows of all tables. A row's copy in the cache takes the place of the host's.
        tables: The module's layout, which the kernels trust.
        batch: B bags for each of the T features, in FBGEMM's layout.
        bad: [2].
        output_dtype:
        slots: [N]. With a cache, the slots that tbe_fill returned.
        hit_rate: [1]. With a cache, the hit rate that tbe_fill returned.
        out: Where to write the result.

    Returns:
        output: [output_rows, columns] of output_dtype.
    """
    (on_device, on_host, in_cache) = weights if _type(weights) is _tbe_shared.Weights else _rt.expect("weights", weights, _tbe_shared.Weights)
    (by_table, by_feature, rows, cached_rows, columns, max_dim, whole_lines) = tables if _type(tables) is _tbe_shared.Tables else _rt.expect("tables", tables, _tbe_shared.Tables)
    (indices, offsets, pooling, per_sample_weights) = batch if _type(batch) is _tbe_shared.Batch else _rt.expect("batch", batch, _tbe_shared.Batch)
    _direct = on_device is not None and indices is not None and offsets is not None and bad is not None and _rt.is_plain_call(on_device, indices, offsets, per_sample_weights, bad, slots, hit_rate)
    if not _direct:
        _rt.expect("on_device", on_device, torch.Tensor)
        _rt.expect("on_host", on_host, torch.Tensor)
        _rt.expect("in_cache", in_cache, torch.Tensor)
        _rt.expect("by_table", by_table, torch.Tensor)
        _rt.expect("by_feature", by_feature, torch.Tensor)
        _rt.expect("indices", indices, torch.Tensor)
        _rt.expect("offsets", offsets, torch.Tensor)
        _rt.expect_optional("per_sample_weights", per_sample_weights, torch.Tensor)
        _rt.expect("bad", bad, torch.Tensor)
        _rt.expect_optional("slots", slots, torch.Tensor)
        _rt.expect_optional("hit_rate", hit_rate, torch.Tensor)
    if _type(pooling) is not str:
        pooling = _rt.expect("pooling", pooling, str)
    if _type(output_dtype) is not torch.dtype:
        output_dtype = _rt.expect("output_dtype", output_dtype, torch.dtype)
    if out is None:
        _result: torch.Tensor = _run(on_device, on_host, in_cache, by_table, by_feature, rows, cached_rows, columns, max_dim, whole_lines, indices, offsets, pooling, per_sample_weights, bad, output_dtype, slots, hit_rate, _trusting=True) if _direct else _call(on_device, on_host, in_cache, by_table, by_feature, rows, cached_rows, columns, max_dim, whole_lines, indices, offsets, pooling, per_sample_weights, bad, output_dtype, slots, hit_rate)
        return _result
    _targets = _rt.expect_out("out", out, 1)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, on_device, on_host, in_cache, by_table, by_feature, rows, cached_rows, columns, max_dim, whole_lines, indices, offsets, pooling, per_sample_weights, bad, output_dtype, slots, hit_rate)
    return out


def _measure(
    on_device: torch.Tensor,
    on_host: torch.Tensor,
    in_cache: torch.Tensor,
    by_table: torch.Tensor,
    by_feature: torch.Tensor,
    rows: int,
    cached_rows: int,
    columns: int,
    max_dim: int,
    whole_lines: bool,
    indices: torch.Tensor,
    offsets: torch.Tensor,
    pooling: str,
    per_sample_weights: torch.Tensor | None,
    bad: torch.Tensor,
    output_dtype: torch.dtype,
    slots: torch.Tensor | None,
    hit_rate: torch.Tensor | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
    _trusting: bool = False,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = on_device.device
    dtype = on_device.dtype
    if dtype not in (torch.float32, torch.float16, torch.bfloat16):
        OPERATOR.axes["dtype"].check(dtype, "the dtype of on_device")
    index_dtype = indices.dtype
    if index_dtype not in (torch.int32, torch.int64):
        OPERATOR.axes["index_dtype"].check(index_dtype, "the dtype of indices")
    offset_dtype = offsets.dtype
    if offset_dtype not in (torch.int32, torch.int64):
        OPERATOR.axes["offset_dtype"].check(offset_dtype, "the dtype of offsets")
    if pooling not in ("sum", "mean", "none"):
        OPERATOR.axes["pooling"].check(pooling, "pooling")
    if output_dtype not in (torch.float32, torch.float16, torch.bfloat16):
        OPERATOR.axes["output_dtype"].check(output_dtype, "output_dtype")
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
        raise _rt.wrong_shape("by_table", by_table, "[table_count, 8]")
    table_count = _shape[-2]
    _shape = by_feature.shape
    if _len(_shape) != 2:
        raise _rt.wrong_shape("by_feature", by_feature, "[T, 8]")
    T = _shape[-2]
    _shape = indices.shape
    if _len(_shape) != 1:
        raise _rt.wrong_shape("indices", indices, "[N]")
    N = _shape[-1]
    _shape = offsets.shape
    if _len(_shape) != 1:
        raise _rt.wrong_shape("offsets", offsets, "[offset_count]")
    offset_count = _shape[-1]
    B = (offset_count - 1) // max(T, 1)
    if _type(B) is int and not -(2**63) <= B < 2**63:
        raise _rt.bad_size("B", B, -(2**63), "specs/shared/tbe.yaml:84")
    output_rows = N if pooling == 'none' else B
    if not (slot_width * _rt.itemsize(dtype) % 16 == 0):
        raise _rt.failed_check("slots must be whole lines", "slot_width * itemsize(dtype) % 16 == 0", {"slot_width": slot_width, "dtype": dtype})
    if not (T > 0 and offset_count == T * B + 1 and (B >= 0)):
        raise _rt.failed_check("offsets needs one entry for each bag of each feature and one more", "T > 0 and offset_count == T * B + 1 and B >= 0", {"T": T, "offset_count": offset_count, "B": B})
    if not (N < 2147483648 and offset_count < 2147483648):
        raise _rt.failed_check("the batch is too large", "N < 2147483648 and offset_count < 2147483648", {"N": N, "offset_count": offset_count})
    if indices.device != _device:
        _rt.check_tensor("indices", indices, (N,), index_dtype, _device)
    if offsets.device != _device:
        _rt.check_tensor("offsets", offsets, (offset_count,), offset_dtype, _device)
    if per_sample_weights is not None and (per_sample_weights.dtype is not torch.float32 or per_sample_weights.device != _device or per_sample_weights.shape != (N,)):
        _rt.check_tensor("per_sample_weights", per_sample_weights, (N,), torch.float32, _device)
    if bad.dtype is not torch.int64 or bad.device != _device or bad.shape != (2,):
        _rt.check_tensor("bad", bad, (2,), torch.int64, _device)
    if slots is not None and (slots.dtype is not torch.int32 or slots.device != _device or slots.shape != (N,)):
        _rt.check_tensor("slots", slots, (N,), torch.int32, _device)
    if hit_rate is not None and (hit_rate.dtype is not torch.int32 or hit_rate.device != _device or hit_rate.shape != (1,)):
        _rt.check_tensor("hit_rate", hit_rate, (1,), torch.int32, _device)
    if not _trusting:
        if on_host.dtype is not dtype or on_host.device != _device:
            _rt.check_tensor("on_host", on_host, (host_elements,), dtype, _device)
        if in_cache.dtype is not dtype or in_cache.device != _device:
            _rt.check_tensor("in_cache", in_cache, (slot_count, slot_width), dtype, _device)
        if by_table.dtype is not torch.int64 or by_table.device != _device or by_table.shape != (table_count, 8):
            _rt.check_tensor("by_table", by_table, (table_count, 8), torch.int64, _device)
        if by_feature.dtype is not torch.int64 or by_feature.device != _device or by_feature.shape != (T, 8):
            _rt.check_tensor("by_feature", by_feature, (T, 8), torch.int64, _device)
    _size = output_rows
    if _size < 0 or (_type(_size) is int and _size >= 2**63):
        raise _rt.bad_size("output_rows, a dimension of output,", _size, 0, "specs/tbe_forward.yaml:19")
    _size = columns
    if _size < 0 or (_type(_size) is int and _size >= 2**63):
        raise _rt.bad_size("columns, a dimension of output,", _size, 0, "specs/tbe_forward.yaml:19")
    return (_device, dtype, index_dtype, offset_dtype, elements, host_elements, slot_count, slot_width, table_count, T, N, offset_count, B, output_rows)


def _describe(
    on_device: torch.Tensor,
    on_host: torch.Tensor,
    in_cache: torch.Tensor,
    by_table: torch.Tensor,
    by_feature: torch.Tensor,
    rows: int,
    cached_rows: int,
    columns: int,
    max_dim: int,
    whole_lines: bool,
    indices: torch.Tensor,
    offsets: torch.Tensor,
    pooling: str,
    per_sample_weights: torch.Tensor | None,
    bad: torch.Tensor,
    output_dtype: torch.dtype,
    slots: torch.Tensor | None,
    hit_rate: torch.Tensor | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, dtype, index_dtype, offset_dtype, elements, host_elements, slot_count, slot_width, table_count, T, N, offset_count, B, output_rows) = _measure(on_device, on_host, in_cache, by_table, by_feature, rows, cached_rows, columns, max_dim, whole_lines, indices, offsets, pooling, per_sample_weights, bad, output_dtype, slots, hit_rate, min, max)
    return _rt.Call(
        values={"dtype": dtype, "index_dtype": index_dtype, "offset_dtype": offset_dtype, "pooling": pooling, "output_dtype": output_dtype, "rows": rows, "cached_rows": cached_rows, "columns": columns, "max_dim": max_dim, "whole_lines": whole_lines, "elements": elements, "host_elements": host_elements, "slot_count": slot_count, "slot_width": slot_width, "table_count": table_count, "T": T, "N": N, "offset_count": offset_count, "B": B, "output_rows": output_rows},
        outputs=[((output_rows, columns), output_dtype)],
    )


def _layouts(elements: _typing.Any, host_elements: _typing.Any, slot_count: _typing.Any, slot_width: _typing.Any, table_count: _typing.Any, T: _typing.Any, N: _typing.Any, offset_count: _typing.Any, dtype: _typing.Any, index_dtype: _typing.Any, offset_dtype: _typing.Any, pooling: _typing.Any, output_dtype: _typing.Any, rows: _typing.Any, cached_rows: _typing.Any, columns: _typing.Any, max_dim: _typing.Any, whole_lines: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    return {
        "on_device": ((elements,), dtype),
        "on_host": ((host_elements,), dtype),
        "in_cache": ((slot_count, slot_width), dtype),
        "by_table": ((table_count, 8), torch.int64),
        "by_feature": ((T, 8), torch.int64),
        "indices": ((N,), index_dtype),
        "offsets": ((offset_count,), offset_dtype),
        "per_sample_weights": ((N,), torch.float32),
        "bad": ((2,), torch.int64),
        "slots": ((N,), torch.int32),
        "hit_rate": ((1,), torch.int32),
    }


def _run(
    on_device: torch.Tensor,
    on_host: torch.Tensor,
    in_cache: torch.Tensor,
    by_table: torch.Tensor,
    by_feature: torch.Tensor,
    rows: int,
    cached_rows: int,
    columns: int,
    max_dim: int,
    whole_lines: bool,
    indices: torch.Tensor,
    offsets: torch.Tensor,
    pooling: str,
    per_sample_weights: torch.Tensor | None,
    bad: torch.Tensor,
    output_dtype: torch.dtype,
    slots: torch.Tensor | None,
    hit_rate: torch.Tensor | None,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
    _trusting: bool = False,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, dtype, index_dtype, offset_dtype, elements, host_elements, slot_count, slot_width, table_count, T, N, offset_count, B, output_rows) = _measure(on_device, on_host, in_cache, by_table, by_feature, rows, cached_rows, columns, max_dim, whole_lines, indices, offsets, pooling, per_sample_weights, bad, output_dtype, slots, hit_rate, min, max, _trusting)
    _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), dtype, index_dtype, offset_dtype, pooling, output_dtype)
    _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (on_device, on_host, in_cache, by_table, by_feature, rows, cached_rows, columns, max_dim, whole_lines, indices, offsets, pooling, per_sample_weights, bad, output_dtype, slots, hit_rate))
    if _plan is _rt.REFERENCE:
        return _rt.run_reference(OPERATOR, (on_device, on_host, in_cache, by_table, by_feature, rows, cached_rows, columns, max_dim, whole_lines, indices, offsets, pooling, per_sample_weights, bad, output_dtype, slots, hit_rate))
    _kernel = _plan[0]
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((on_device, on_host, in_cache, by_table, by_feature, rows, cached_rows, columns, max_dim, whole_lines, indices, offsets, pooling, per_sample_weights, bad, output_dtype, slots, hit_rate), _out)

    _given = (bad,)
    if not indices.is_contiguous():
        indices = _rt.dense_copy(indices)
    if not offsets.is_contiguous():
        offsets = _rt.dense_copy(offsets)
    if per_sample_weights is not None and (not per_sample_weights.is_contiguous()):
        per_sample_weights = _rt.dense_copy(per_sample_weights)
    if not bad.is_contiguous() or bad.data_ptr() % 16:
        bad = _rt.writable_copy("bad", bad)
    if slots is not None and (not slots.is_contiguous() or slots.data_ptr() % 16):
        slots = _rt.dense_copy(slots)
    if hit_rate is not None and (not hit_rate.is_contiguous() or hit_rate.data_ptr() % 16):
        hit_rate = _rt.dense_copy(hit_rate)
    if not _trusting:
        if not on_device.is_contiguous() or on_device.data_ptr() % 16:
            on_device = _rt.dense_copy(on_device)
        if not on_host.is_contiguous() or on_host.data_ptr() % 16:
            on_host = _rt.dense_copy(on_host)
        if not in_cache.is_contiguous() or in_cache.data_ptr() % 16:
            in_cache = _rt.dense_copy(in_cache)
        if not by_table.is_contiguous() or by_table.data_ptr() % 16:
            by_table = _rt.dense_copy(by_table)
        if not by_feature.is_contiguous() or by_feature.data_ptr() % 16:
            by_feature = _rt.dense_copy(by_feature)
    output = _out[0] if _out and _out[0] is not None else _kernel.allocate((output_rows, columns), ((columns or 1), 1), output_dtype)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            on_device.data_ptr(),
            on_host.data_ptr(),
            in_cache.data_ptr(),
            by_table.data_ptr(),
            by_feature.data_ptr(),
            rows,
            cached_rows,
            columns,
            max_dim,
            whole_lines,
            indices.data_ptr(),
            offsets.data_ptr(),
            0 if per_sample_weights is None else per_sample_weights.data_ptr(),
            bad.data_ptr(),
            0 if slots is None else slots.data_ptr(),
            0 if hit_rate is None else hit_rate.data_ptr(),
            output.data_ptr(),
            elements,
            host_elements,
            slot_count,
            slot_width,
            table_count,
            T,
            N,
            offset_count,
            B,
            output_rows,
            *_kernel.branches,
        ),
        (on_device, on_host, in_cache, by_table, by_feature, indices, offsets, per_sample_weights, bad, slots, hit_rate),
        (output,),
    )
    _rt.finish_writes(_given, (bad,))
    return output


OPERATOR = _rt.Operator(
    name="tbe_forward",
    module=__name__,
    module_file=__file__,
    binding=tbe_forward,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._tbe.reference.forward",
    arguments=[
        _rt.Argument("on_device", "tensor", torch.Tensor, "Tensor on_device", align=16),
        _rt.Argument("on_host", "tensor", torch.Tensor, "Tensor on_host", align=16),
        _rt.Argument("in_cache", "tensor", torch.Tensor, "Tensor in_cache", align=16),
        _rt.Argument("by_table", "tensor", torch.Tensor, "Tensor by_table", align=16),
        _rt.Argument("by_feature", "tensor", torch.Tensor, "Tensor by_feature", align=16),
        _rt.Argument("rows", "int", int, "SymInt rows"),
        _rt.Argument("cached_rows", "int", int, "SymInt cached_rows"),
        _rt.Argument("columns", "int", int, "SymInt columns"),
        _rt.Argument("max_dim", "int", int, "SymInt max_dim"),
        _rt.Argument("whole_lines", "bool", bool, "bool whole_lines"),
        _rt.Argument("indices", "tensor", torch.Tensor, "Tensor indices"),
        _rt.Argument("offsets", "tensor", torch.Tensor, "Tensor offsets"),
        _rt.Argument("pooling", "axis", str, "str pooling"),
        _rt.Argument("per_sample_weights", "tensor", torch.Tensor, "Tensor? per_sample_weights", optional=True),
        _rt.Argument("bad", "tensor", torch.Tensor, "Tensor(bad_!) bad", align=16, mutated=True),
        _rt.Argument("output_dtype", "axis", torch.dtype, "ScalarType output_dtype"),
        _rt.Argument("slots", "tensor", torch.Tensor, "Tensor? slots=None", optional=True, align=16),
        _rt.Argument("hit_rate", "tensor", torch.Tensor, "Tensor? hit_rate=None", optional=True, align=16),
    ],
    outputs=[
        _rt.Argument("output", "tensor", torch.Tensor, "Tensor(output_!) output", align=16, mutated=True),
    ],
    groups=[
        _rt.Group("weights", _tbe_shared.Weights, 0),
        _rt.Group("tables", _tbe_shared.Tables, 3),
        _rt.Group("batch", _tbe_shared.Batch, 10),
    ],
    settled=("dtype", "index_dtype", "offset_dtype", "pooling", "output_dtype"),
    axes=[
        _rt.Axis(
            "dtype",
            "module",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/shared/tbe.yaml:50",
        ),
        _rt.Axis(
            "index_dtype",
            "call",
            {torch.int32: "int32", torch.int64: "int64"},
            "specs/shared/tbe.yaml:91",
        ),
        _rt.Axis(
            "offset_dtype",
            "call",
            {torch.int32: "int32", torch.int64: "int64"},
            "specs/shared/tbe.yaml:92",
        ),
        _rt.Axis(
            "pooling",
            "call",
            {"sum": "sum", "mean": "mean", "none": "none"},
            "specs/shared/tbe.yaml:93",
        ),
        _rt.Axis(
            "output_dtype",
            "call",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/tbe_forward.yaml:22",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {8192: "8KiB"},
            "specs/tbe_forward.yaml:23",
        ),
        _rt.Axis(
            "cache_hit_rate",
            "device",
            {"none": "none", "mixed": "mixed", "all": "all"},
            "specs/tbe_forward.yaml:24",
            fallback="mixed",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/tbe_forward.yaml:21",
        ),
    ],
    library="tbe_forward-{dtype}-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPPPPqqqqqPPPPPPPqqqqqqqqqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
