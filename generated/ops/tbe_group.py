# Generated from specs/tbe_group.yaml by build.py. Do not edit.
"""The binding of tbe_group: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

from ..shared import tbe as _tbe_shared

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def tbe_group(
    tables: _tbe_shared.Tables,
    batch: _tbe_shared.Batch,
    scaled: bool,
    *,
    out: tuple[torch.Tensor, torch.Tensor | None] | None = None,
) -> tuple[torch.Tensor, torch.Tensor | None]:
    """List a batch's uses, and bring those of each row together.

    Args:
        tables: The module's layout, which the kernels trust.
        batch: B bags for each of the T features, in FBGEMM's layout, or as many as `spans` say.
        scaled: The batch has per-sample weights, or takes means.
        out: Where to write the result.

    Returns:
        uses: [N, 2] of torch.int32. A row's key, and the element of the output where it was added. An index that trains nothing has the key `rows`.
        scales: [N] of torch.float32, if scaled.
    """
    (by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines) = tables if _type(tables) is _tbe_shared.Tables else _rt.expect("tables", tables, _tbe_shared.Tables)
    (indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size) = batch if _type(batch) is _tbe_shared.Batch else _rt.expect("batch", batch, _tbe_shared.Batch)
    _direct = by_table is not None and indices is not None and offsets is not None and _rt.is_plain_call(by_table, indices, offsets, per_sample_weights, spans) and not _rt.is_tracked(by_table, indices, offsets, per_sample_weights, spans)
    if not _direct:
        _rt.expect("by_table", by_table, torch.Tensor)
        _rt.expect("by_feature", by_feature, torch.Tensor)
        _rt.expect("indices", indices, torch.Tensor)
        _rt.expect("offsets", offsets, torch.Tensor)
        _rt.expect_optional("per_sample_weights", per_sample_weights, torch.Tensor)
        _rt.expect_optional("spans", spans, torch.Tensor)
    if _type(pooling) is not str:
        pooling = _rt.expect("pooling", pooling, str)
    if _type(ranks) is not int or not -(2**63) <= ranks < 2**63:
        ranks = _rt.expect("ranks", ranks, int)
    if _type(flat_size) is not int or not -(2**63) <= flat_size < 2**63:
        flat_size = _rt.expect("flat_size", flat_size, int)
    if _type(scaled) is not bool:
        scaled = _rt.expect("scaled", scaled, bool)
    if out is None:
        _result: tuple[torch.Tensor, torch.Tensor | None] = _run(by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, scaled, _trusting=True) if _direct else _call(by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, scaled)
        return _result
    _rt.check_no_grad("out", by_table, by_feature, indices, offsets, per_sample_weights, spans)
    _targets = _rt.expect_out("out", out, 2, optional=True)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, scaled)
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
    indices: torch.Tensor,
    offsets: torch.Tensor,
    pooling: str,
    per_sample_weights: torch.Tensor | None,
    spans: torch.Tensor | None,
    ranks: int,
    flat_size: int,
    scaled: bool,
    min: _typing.Any = min,
    max: _typing.Any = max,
    _trusting: bool = False,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = by_table.device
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
    B = (offset_count - 1) // max(T, 1)
    if _type(B) is int and not -(2**63) <= B < 2**63:
        raise _rt.bad_size("B", B, -(2**63), "specs/shared/tbe.yaml:114")
    output_rows = N if pooling == 'none' else 1 if ranks > 0 else B
    output_width = flat_size if ranks > 0 and pooling != 'none' else columns
    if not (T > 0 and B >= 0 and (ranks > 0 or offset_count == T * B + 1)):
        raise _rt.failed_check("offsets needs one entry for each bag of each feature and one more", "T > 0 and B >= 0 and (ranks > 0 or offset_count == T * B + 1)", {"T": T, "B": B, "ranks": ranks, "offset_count": offset_count})
    if not (N < 2147483648 and offset_count < 2147483648):
        raise _rt.failed_check("the batch is too large", "N < 2147483648 and offset_count < 2147483648", {"N": N, "offset_count": offset_count})
    if not (output_rows * output_width < 4294967296):
        raise _rt.failed_check("the output has too many elements to train", "output_rows * output_width < 4294967296", {"output_rows": output_rows, "output_width": output_width})
    if indices.device != _device:
        _rt.check_tensor("indices", indices, (N,), index_dtype, _device)
    if offsets.device != _device:
        _rt.check_tensor("offsets", offsets, (offset_count,), offset_dtype, _device)
    if per_sample_weights is not None and (per_sample_weights.dtype is not torch.float32 or per_sample_weights.device != _device or per_sample_weights.shape != (N,)):
        _rt.check_tensor("per_sample_weights", per_sample_weights, (N,), torch.float32, _device)
    if spans is not None and (spans.dtype is not torch.int64 or spans.device != _device or spans.shape != (T * ranks + 1, 2)):
        _rt.check_tensor("spans", spans, (T * ranks + 1, 2), torch.int64, _device)
    if not _trusting:
        if by_table.dtype is not torch.int64 or by_table.shape != (table_count, 9):
            _rt.check_tensor("by_table", by_table, (table_count, 9), torch.int64, _device)
        if by_feature.dtype is not torch.int64 or by_feature.device != _device or by_feature.shape != (T, 9):
            _rt.check_tensor("by_feature", by_feature, (T, 9), torch.int64, _device)
    return (_device, index_dtype, offset_dtype, table_count, T, N, offset_count, B, output_rows, output_width)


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
    indices: torch.Tensor,
    offsets: torch.Tensor,
    pooling: str,
    per_sample_weights: torch.Tensor | None,
    spans: torch.Tensor | None,
    ranks: int,
    flat_size: int,
    scaled: bool,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, index_dtype, offset_dtype, table_count, T, N, offset_count, B, output_rows, output_width) = _measure(by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, scaled, min, max)
    return _rt.Call(
        values={"whole_lines": whole_lines, "index_dtype": index_dtype, "offset_dtype": offset_dtype, "pooling": pooling, "rows": rows, "cached_rows": cached_rows, "max_rows": max_rows, "columns": columns, "max_dim": max_dim, "in_order": in_order, "ranks": ranks, "flat_size": flat_size, "scaled": scaled, "table_count": table_count, "T": T, "N": N, "offset_count": offset_count, "B": B, "output_rows": output_rows, "output_width": output_width},
        outputs=[((N, 2), torch.int32), ((N,), torch.float32) if scaled else None],
    )


def _layouts(table_count: _typing.Any, T: _typing.Any, N: _typing.Any, offset_count: _typing.Any, whole_lines: _typing.Any, index_dtype: _typing.Any, offset_dtype: _typing.Any, pooling: _typing.Any, rows: _typing.Any, cached_rows: _typing.Any, max_rows: _typing.Any, columns: _typing.Any, max_dim: _typing.Any, in_order: _typing.Any, ranks: _typing.Any, flat_size: _typing.Any, scaled: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    return {
        "by_table": ((table_count, 9), torch.int64),
        "by_feature": ((T, 9), torch.int64),
        "indices": ((N,), index_dtype),
        "offsets": ((offset_count,), offset_dtype),
        "per_sample_weights": ((N,), torch.float32),
        "spans": ((T * ranks + 1, 2), torch.int64),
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
    indices: torch.Tensor,
    offsets: torch.Tensor,
    pooling: str,
    per_sample_weights: torch.Tensor | None,
    spans: torch.Tensor | None,
    ranks: int,
    flat_size: int,
    scaled: bool,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
    _trusting: bool = False,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, index_dtype, offset_dtype, table_count, T, N, offset_count, B, output_rows, output_width) = _measure(by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, scaled, min, max, _trusting)
    _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), whole_lines, index_dtype, offset_dtype, pooling)
    _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, scaled))
    if _plan is _rt.REFERENCE:
        return _rt.run_reference(OPERATOR, (by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, scaled))
    _kernel = _plan[0]
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((by_table, by_feature, rows, cached_rows, max_rows, columns, max_dim, in_order, whole_lines, indices, offsets, pooling, per_sample_weights, spans, ranks, flat_size, scaled), _out)

    if not indices.is_contiguous():
        indices = _rt.dense_copy(indices)
    if not offsets.is_contiguous():
        offsets = _rt.dense_copy(offsets)
    if per_sample_weights is not None and (not per_sample_weights.is_contiguous()):
        per_sample_weights = _rt.dense_copy(per_sample_weights)
    if spans is not None and (not spans.is_contiguous() or spans.data_ptr() % 16):
        spans = _rt.dense_copy(spans)
    if not _trusting:
        if not by_table.is_contiguous() or by_table.data_ptr() % 16:
            by_table = _rt.dense_copy(by_table)
        if not by_feature.is_contiguous() or by_feature.data_ptr() % 16:
            by_feature = _rt.dense_copy(by_feature)
    uses = _out[0] if _out and _out[0] is not None else _kernel.allocate((N, 2), (((2) or 1), 1), torch.int32)
    scales = _out[1] if _out and _out[1] is not None else _kernel.allocate((N,), (1,), torch.float32) if scaled else None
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
            indices.data_ptr(),
            offsets.data_ptr(),
            0 if per_sample_weights is None else per_sample_weights.data_ptr(),
            0 if spans is None else spans.data_ptr(),
            ranks,
            flat_size,
            uses.data_ptr(),
            0 if scales is None else scales.data_ptr(),
            scaled,
            table_count,
            T,
            N,
            offset_count,
            B,
            output_rows,
            output_width,
        ),
        (by_table, by_feature, indices, offsets, per_sample_weights, spans),
        (uses, scales),
    )
    return uses, scales


OPERATOR = _rt.Operator(
    name="tbe_group",
    module=__name__,
    module_file=__file__,
    binding=tbe_group,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.tbe.reference.group",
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
        _rt.Argument("indices", "tensor", torch.Tensor, "Tensor indices"),
        _rt.Argument("offsets", "tensor", torch.Tensor, "Tensor offsets"),
        _rt.Argument("pooling", "axis", str, "str pooling"),
        _rt.Argument("per_sample_weights", "tensor", torch.Tensor, "Tensor? per_sample_weights", optional=True),
        _rt.Argument("spans", "tensor", torch.Tensor, "Tensor? spans", optional=True, align=16),
        _rt.Argument("ranks", "int", int, "SymInt ranks", default=0),
        _rt.Argument("flat_size", "int", int, "SymInt flat_size", default=0),
        _rt.Argument("scaled", "bool", bool, "bool scaled"),
    ],
    outputs=[
        _rt.Argument("uses", "tensor", torch.Tensor, "Tensor(uses_!) uses", align=16, mutated=True),
        _rt.Argument("scales", "tensor", torch.Tensor, "Tensor(scales_!)? scales", align=16, mutated=True, optional=True),
    ],
    groups=[
        _rt.Group("tables", _tbe_shared.Tables, 0),
        _rt.Group("batch", _tbe_shared.Batch, 9),
    ],
    settled=("whole_lines", "index_dtype", "offset_dtype", "pooling"),
    axes=[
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
            "smem_tier",
            "call",
            {49152: "48KiB"},
            "specs/tbe_group.yaml:24",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/tbe_group.yaml:23",
        ),
    ],
    library="tbe_group-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPqqqqqqPPPPqqPPqqqqqqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., tuple[torch.Tensor, torch.Tensor | None]] = _rt.overload(OPERATOR, "default")
