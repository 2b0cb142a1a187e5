# Generated from specs/packed_lookup.yaml by build.py. Do not edit.
"""The binding of packed_lookup: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def packed_lookup(
    tables: _tbe_shared.PackedTables,
    batch: _tbe_shared.Batch,
    output_dtype: torch.dtype,
    bad: _tbe_shared.BadIndices,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Pooled lookup in many tables of packed rows.

    Args:
        tables: The rows and the layout of a module that serves.
        batch: B bags for each of the T features, in FBGEMM's layout, or as many as `spans` say.
        output_dtype:
        bad: Where bad indices and offsets are reported, if anywhere.
        out: Where to write the result.

    Returns:
        output: [output_rows, output_width] of output_dtype.
    """
    (on_device, on_host, by_feature, columns, max_dim, whole_lines) = tables if _type(tables) is _tbe_shared.PackedTables else _rt.expect("tables", tables, _tbe_shared.PackedTables)
    (indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size) = batch if _type(batch) is _tbe_shared.Batch else _rt.expect("batch", batch, _tbe_shared.Batch)
    (total, flag, allows_holes) = bad if _type(bad) is _tbe_shared.BadIndices else _rt.expect("bad", bad, _tbe_shared.BadIndices)
    _direct = on_device is not None and indices is not None and offsets is not None and _rt.is_plain_call(on_device, indices, offsets, per_sample_weights, spans) and not _rt.is_tracked(on_device, indices, offsets, per_sample_weights, spans)
    if not _direct:
        _rt.expect("on_device", on_device, torch.Tensor)
        _rt.expect("on_host", on_host, torch.Tensor)
        _rt.expect("by_feature", by_feature, torch.Tensor)
        _rt.expect("indices", indices, torch.Tensor)
        _rt.expect("offsets", offsets, torch.Tensor)
        _rt.expect_optional("per_sample_weights", per_sample_weights, torch.Tensor)
        _rt.expect_optional("spans", spans, torch.Tensor)
        _rt.expect_optional("total", total, torch.Tensor)
        _rt.expect_optional("flag", flag, torch.Tensor)
    if _type(pooling) is not str:
        pooling = _rt.expect("pooling", pooling, str)
    if _type(ranks) is not int or not -(2**63) <= ranks < 2**63:
        ranks = _rt.expect("ranks", ranks, int)
    if _type(flat_size) is not int or not -(2**63) <= flat_size < 2**63:
        flat_size = _rt.expect("flat_size", flat_size, int)
    if _type(output_dtype) is not torch.dtype:
        output_dtype = _rt.expect("output_dtype", output_dtype, torch.dtype)
    if out is None:
        _result: torch.Tensor = _run(on_device, on_host, by_feature, columns, max_dim, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, output_dtype, total, flag, allows_holes, _trusting=True) if _direct else _call(on_device, on_host, by_feature, columns, max_dim, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, output_dtype, total, flag, allows_holes)
        return _result
    _rt.check_no_grad("out", on_device, on_host, by_feature, indices, offsets, per_sample_weights, spans, total, flag)
    _targets = _rt.expect_out("out", out, 1)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, on_device, on_host, by_feature, columns, max_dim, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, output_dtype, total, flag, allows_holes)
    return out


def _measure(
    on_device: torch.Tensor,
    on_host: torch.Tensor,
    by_feature: torch.Tensor,
    columns: int,
    max_dim: int,
    whole_lines: bool,
    indices: torch.Tensor,
    offsets: torch.Tensor,
    pooling: str,
    per_sample_weights: torch.Tensor | None,
    spans: torch.Tensor | None,
    ranks: int,
    flat_size: int,
    output_dtype: torch.dtype,
    total: torch.Tensor | None,
    flag: torch.Tensor | None,
    allows_holes: bool,
    min: _typing.Any = min,
    max: _typing.Any = max,
    _trusting: bool = False,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = on_device.device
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
    if output_dtype not in (torch.float32, torch.float16, torch.bfloat16):
        OPERATOR.axes["output_dtype"].check(output_dtype, "output_dtype")
    _shape = on_device.shape
    if _len(_shape) != 1:
        raise _rt.wrong_shape("on_device", on_device, "[device_bytes]")
    device_bytes = _shape[-1]
    _shape = on_host.shape
    if _len(_shape) != 1:
        raise _rt.wrong_shape("on_host", on_host, "[host_bytes]")
    host_bytes = _shape[-1]
    _shape = by_feature.shape
    if _len(_shape) != 2:
        raise _rt.wrong_shape("by_feature", by_feature, "[T, 6]")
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
        raise _rt.bad_size("B", B, -(2**63), "specs/shared/tbe.yaml:114")
    output_rows = N if pooling == 'none' else 1 if ranks > 0 else B
    output_width = flat_size if ranks > 0 and pooling != 'none' else columns
    if not (T > 0 and B >= 0 and (ranks > 0 or offset_count == T * B + 1)):
        raise _rt.failed_check("offsets needs one entry for each bag of each feature and one more", "T > 0 and B >= 0 and (ranks > 0 or offset_count == T * B + 1)", {"T": T, "B": B, "ranks": ranks, "offset_count": offset_count})
    if not (N < 2147483648 and offset_count < 2147483648):
        raise _rt.failed_check("the batch is too large", "N < 2147483648 and offset_count < 2147483648", {"N": N, "offset_count": offset_count})
    if indices.device != _device:
        _rt.check_tensor("indices", indices, (N,), index_dtype, _device)
    if offsets.device != _device:
        _rt.check_tensor("offsets", offsets, (offset_count,), offset_dtype, _device)
    if per_sample_weights is not None and (per_sample_weights.dtype is not torch.float32 or per_sample_weights.device != _device or per_sample_weights.shape != (N,)):
        _rt.check_tensor("per_sample_weights", per_sample_weights, (N,), torch.float32, _device)
    if spans is not None and (spans.dtype is not torch.int64 or spans.device != _device or spans.shape != (T * ranks + 1, 2)):
        _rt.check_tensor("spans", spans, (T * ranks + 1, 2), torch.int64, _device)
    if not _trusting:
        if on_device.dtype is not torch.uint8:
            _rt.check_tensor("on_device", on_device, (device_bytes,), torch.uint8, _device)
        if on_host.dtype is not torch.uint8 or on_host.device != _device:
            _rt.check_tensor("on_host", on_host, (host_bytes,), torch.uint8, _device)
        if by_feature.dtype is not torch.int64 or by_feature.device != _device or by_feature.shape != (T, 6):
            _rt.check_tensor("by_feature", by_feature, (T, 6), torch.int64, _device)
        if total is not None and (total.dtype is not torch.int64 or total.device != _device or total.shape != (1,)):
            _rt.check_tensor("total", total, (1,), torch.int64, _device)
        if flag is not None and (flag.dtype is not torch.int32 or flag.device != _device or flag.shape != (1,)):
            _rt.check_tensor("flag", flag, (1,), torch.int32, _device)
    _size = output_rows
    if _size < 0 or (_type(_size) is int and _size >= 2**63):
        raise _rt.bad_size("output_rows, a dimension of output,", _size, 0, "specs/packed_lookup.yaml:16")
    _size = output_width
    if _size < 0 or (_type(_size) is int and _size >= 2**63):
        raise _rt.bad_size("output_width, a dimension of output,", _size, 0, "specs/packed_lookup.yaml:16")
    return (_device, index_dtype, offset_dtype, device_bytes, host_bytes, T, N, offset_count, B, output_rows, output_width)


def _describe(
    on_device: torch.Tensor,
    on_host: torch.Tensor,
    by_feature: torch.Tensor,
    columns: int,
    max_dim: int,
    whole_lines: bool,
    indices: torch.Tensor,
    offsets: torch.Tensor,
    pooling: str,
    per_sample_weights: torch.Tensor | None,
    spans: torch.Tensor | None,
    ranks: int,
    flat_size: int,
    output_dtype: torch.dtype,
    total: torch.Tensor | None,
    flag: torch.Tensor | None,
    allows_holes: bool,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, index_dtype, offset_dtype, device_bytes, host_bytes, T, N, offset_count, B, output_rows, output_width) = _measure(on_device, on_host, by_feature, columns, max_dim, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, output_dtype, total, flag, allows_holes, min, max)
    return _rt.Call(
        values={"whole_lines": whole_lines, "index_dtype": index_dtype, "offset_dtype": offset_dtype, "pooling": pooling, "output_dtype": output_dtype, "columns": columns, "max_dim": max_dim, "ranks": ranks, "flat_size": flat_size, "allows_holes": allows_holes, "device_bytes": device_bytes, "host_bytes": host_bytes, "T": T, "N": N, "offset_count": offset_count, "B": B, "output_rows": output_rows, "output_width": output_width},
        outputs=[((output_rows, output_width), output_dtype)],
    )


def _layouts(device_bytes: _typing.Any, host_bytes: _typing.Any, T: _typing.Any, N: _typing.Any, offset_count: _typing.Any, whole_lines: _typing.Any, index_dtype: _typing.Any, offset_dtype: _typing.Any, pooling: _typing.Any, output_dtype: _typing.Any, columns: _typing.Any, max_dim: _typing.Any, ranks: _typing.Any, flat_size: _typing.Any, allows_holes: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    return {
        "on_device": ((device_bytes,), torch.uint8),
        "on_host": ((host_bytes,), torch.uint8),
        "by_feature": ((T, 6), torch.int64),
        "indices": ((N,), index_dtype),
        "offsets": ((offset_count,), offset_dtype),
        "per_sample_weights": ((N,), torch.float32),
        "spans": ((T * ranks + 1, 2), torch.int64),
        "total": ((1,), torch.int64),
        "flag": ((1,), torch.int32),
    }


def _run(
    on_device: torch.Tensor,
    on_host: torch.Tensor,
    by_feature: torch.Tensor,
    columns: int,
    max_dim: int,
    whole_lines: bool,
    indices: torch.Tensor,
    offsets: torch.Tensor,
    pooling: str,
    per_sample_weights: torch.Tensor | None,
    spans: torch.Tensor | None,
    ranks: int,
    flat_size: int,
    output_dtype: torch.dtype,
    total: torch.Tensor | None,
    flag: torch.Tensor | None,
    allows_holes: bool,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
    _trusting: bool = False,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, index_dtype, offset_dtype, device_bytes, host_bytes, T, N, offset_count, B, output_rows, output_width) = _measure(on_device, on_host, by_feature, columns, max_dim, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, output_dtype, total, flag, allows_holes, min, max, _trusting)
    _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), whole_lines, index_dtype, offset_dtype, pooling, output_dtype)
    _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (on_device, on_host, by_feature, columns, max_dim, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, output_dtype, total, flag, allows_holes))
    if _plan is _rt.REFERENCE:
        return _rt.run_reference(OPERATOR, (on_device, on_host, by_feature, columns, max_dim, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, output_dtype, total, flag, allows_holes))
    _kernel = _plan[0]
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((on_device, on_host, by_feature, columns, max_dim, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, output_dtype, total, flag, allows_holes), _out)

    _given = (total, flag)
    if not indices.is_contiguous():
        indices = _rt.dense_copy(indices)
    if not offsets.is_contiguous():
        offsets = _rt.dense_copy(offsets)
    if per_sample_weights is not None and (not per_sample_weights.is_contiguous()):
        per_sample_weights = _rt.dense_copy(per_sample_weights)
    if spans is not None and (not spans.is_contiguous() or spans.data_ptr() % 16):
        spans = _rt.dense_copy(spans)
    if not _trusting:
        if not on_device.is_contiguous() or on_device.data_ptr() % 16:
            on_device = _rt.dense_copy(on_device)
        if not on_host.is_contiguous() or on_host.data_ptr() % 16:
            on_host = _rt.dense_copy(on_host)
        if not by_feature.is_contiguous() or by_feature.data_ptr() % 16:
            by_feature = _rt.dense_copy(by_feature)
        if total is not None and (not total.is_contiguous() or total.data_ptr() % 16):
            total = _rt.writable_copy("total", total)
        if flag is not None and (not flag.is_contiguous() or flag.data_ptr() % 16):
            flag = _rt.writable_copy("flag", flag)
    output = _out[0] if _out and _out[0] is not None else _kernel.allocate((output_rows, output_width), ((output_width or 1), 1), output_dtype)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            on_device.data_ptr(),
            on_host.data_ptr(),
            by_feature.data_ptr(),
            columns,
            max_dim,
            indices.data_ptr(),
            offsets.data_ptr(),
            0 if per_sample_weights is None else per_sample_weights.data_ptr(),
            0 if spans is None else spans.data_ptr(),
            ranks,
            flat_size,
            0 if total is None else total.data_ptr(),
            0 if flag is None else flag.data_ptr(),
            allows_holes,
            output.data_ptr(),
            device_bytes,
            host_bytes,
            T,
            N,
            offset_count,
            B,
            output_rows,
            output_width,
        ),
        (on_device, on_host, by_feature, indices, offsets, per_sample_weights, spans, total, flag),
        (output,),
    )
    _rt.finish_writes(_given, (total, flag))
    return output


OPERATOR = _rt.Operator(
    name="packed_lookup",
    module=__name__,
    module_file=__file__,
    binding=packed_lookup,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.packed.reference.lookup",
    arguments=[
        _rt.Argument("on_device", "tensor", torch.Tensor, "Tensor on_device", align=16),
        _rt.Argument("on_host", "tensor", torch.Tensor, "Tensor on_host", align=16),
        _rt.Argument("by_feature", "tensor", torch.Tensor, "Tensor by_feature", align=16),
        _rt.Argument("columns", "int", int, "SymInt columns"),
        _rt.Argument("max_dim", "int", int, "SymInt max_dim"),
        _rt.Argument("whole_lines", "axis", bool, "bool whole_lines"),
        _rt.Argument("indices", "tensor", torch.Tensor, "Tensor indices"),
        _rt.Argument("offsets", "tensor", torch.Tensor, "Tensor offsets"),
        _rt.Argument("pooling", "axis", str, "str pooling"),
        _rt.Argument("per_sample_weights", "tensor", torch.Tensor, "Tensor? per_sample_weights", optional=True),
        _rt.Argument("spans", "tensor", torch.Tensor, "Tensor? spans", optional=True, align=16),
        _rt.Argument("ranks", "int", int, "SymInt ranks", default=0),
        _rt.Argument("flat_size", "int", int, "SymInt flat_size", default=0),
        _rt.Argument("output_dtype", "axis", torch.dtype, "ScalarType output_dtype"),
        _rt.Argument("total", "tensor", torch.Tensor, "Tensor(total_!)? total", optional=True, align=16, mutated=True),
        _rt.Argument("flag", "tensor", torch.Tensor, "Tensor(flag_!)? flag", optional=True, align=16, mutated=True),
        _rt.Argument("allows_holes", "bool", bool, "bool allows_holes", default=False),
    ],
    outputs=[
        _rt.Argument("output", "tensor", torch.Tensor, "Tensor(output_!) output", align=16, mutated=True),
    ],
    groups=[
        _rt.Group("tables", _tbe_shared.PackedTables, 0),
        _rt.Group("batch", _tbe_shared.Batch, 6),
        _rt.Group("bad", _tbe_shared.BadIndices, 14),
    ],
    settled=("whole_lines", "index_dtype", "offset_dtype", "pooling", "output_dtype"),
    axes=[
        _rt.Axis(
            "whole_lines",
            "module",
            {True: "true", False: "false"},
            "specs/shared/tbe.yaml:102",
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
            "output_dtype",
            "call",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/packed_lookup.yaml:19",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {20480: "20KiB"},
            "specs/packed_lookup.yaml:20",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/packed_lookup.yaml:18",
        ),
    ],
    library="packed_lookup-whole_lines{whole_lines}-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPPqqPPPPqqPPqPqqqqqqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call_default, _call_pure = _rt.overload(OPERATOR, "default"), _rt.overload(OPERATOR, "pure")


def _call(on_device: _typing.Any, on_host: _typing.Any, by_feature: _typing.Any, columns: _typing.Any, max_dim: _typing.Any, whole_lines: _typing.Any, indices: _typing.Any, offsets: _typing.Any, pooling: _typing.Any, per_sample_weights: _typing.Any, spans: _typing.Any, ranks: _typing.Any, flat_size: _typing.Any, output_dtype: _typing.Any, total: _typing.Any, flag: _typing.Any, allows_holes: _typing.Any) -> torch.Tensor:
    _is_pure = total is None and flag is None
    _result: torch.Tensor = (_call_pure if _is_pure else _call_default)(on_device, on_host, by_feature, columns, max_dim, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, output_dtype, total, flag, allows_holes)
    return _result
