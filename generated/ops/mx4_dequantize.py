# Generated from specs/mx4_dequantize.yaml by build.py. Do not edit.
"""The binding of mx4_dequantize: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def mx4_dequantize(
    packed: torch.Tensor,
    *,
    group_size: int = 32,
    dtype: torch.dtype = torch.float32,
    columns: int | None = None,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Decode the bytes that mx4_quantize wrote.

    Args:
        packed: [rows..., row_bytes]. Groups in FBGEMM's wire format.
        group_size: The size that the groups were quantised with.
        dtype: The type of the result.
        columns: How many elements of each row to keep; by default the padding too.
        out: Where to write the result.

    Returns:
        values: [rows..., K] of dtype.
    """
    _direct = packed is not None and _rt.is_plain_call(packed) and not _rt.is_tracked(packed)
    if not _direct:
        _rt.expect("packed", packed, torch.Tensor)
    if _type(group_size) is not int or not -(2**63) <= group_size < 2**63:
        group_size = _rt.expect("group_size", group_size, int)
    if _type(dtype) is not torch.dtype:
        dtype = _rt.expect("dtype", dtype, torch.dtype)
    if columns is not None and (_type(columns) is not int or not -(2**63) <= columns < 2**63):
        columns = _rt.expect("columns", columns, int)
    if out is None:
        _result: torch.Tensor = (_run if _direct else _call)(packed, group_size, dtype, columns)
        return _result
    _rt.check_no_grad("out", packed)
    _targets = _rt.expect_out("out", out, 1)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, packed, group_size, dtype, columns)
    return out


def _measure(
    packed: torch.Tensor,
    group_size: int,
    dtype: torch.dtype,
    columns: int | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = packed.device
    if dtype not in (torch.float32, torch.float16, torch.bfloat16):
        OPERATOR.axes["dtype"].check(dtype, "dtype")
    if group_size not in (8, 16, 32, 64, 128, 256, 512, 1024):
        OPERATOR.axes["group_size"].check(group_size, "group_size")
    _shape = packed.shape
    if _len(_shape) < 1:
        raise _rt.wrong_shape("packed", packed, "[rows..., row_bytes]")
    _rows_dims = _shape[:-1]
    rows = _rt.product(_rows_dims)
    row_bytes = _shape[-1]
    groups = row_bytes // (group_size // 2 + 1 or _rt.zero_divisor('group_size // 2 + 1', 'specs/mx4_dequantize.yaml:15'))
    if _type(groups) is int and not -(2**63) <= groups < 2**63:
        raise _rt.bad_size("groups", groups, -(2**63), "specs/mx4_dequantize.yaml:15")
    K = groups * group_size if columns is None else columns
    if _type(K) is int and not -(2**63) <= K < 2**63:
        raise _rt.bad_size("K", K, -(2**63), "specs/mx4_dequantize.yaml:16")
    if not (row_bytes % (group_size // 2 + 1 or _rt.zero_divisor('group_size // 2 + 1', 'specs/mx4_dequantize.yaml:18')) == 0):
        raise _rt.failed_check("the rows of packed must hold whole groups", "row_bytes % (group_size // 2 + 1) == 0", {"row_bytes": row_bytes, "group_size": group_size})
    if not (columns is None or 0 <= columns <= groups * group_size):
        raise _rt.failed_check("columns must lie within a row", "columns is None or 0 <= columns <= groups * group_size", {"columns": columns, "groups": groups, "group_size": group_size})
    if packed.dtype is not torch.uint8:
        _rt.check_tensor("packed", packed, (*_rows_dims, row_bytes), torch.uint8, _device)
    _size = K
    if _size < 0 or (_type(_size) is int and _size >= 2**63):
        raise _rt.bad_size("K, a dimension of values,", _size, 0, "specs/mx4_dequantize.yaml:21")
    return (_device, _rows_dims, rows, row_bytes, groups, K)


def _describe(
    packed: torch.Tensor,
    group_size: int,
    dtype: torch.dtype,
    columns: int | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, _rows_dims, rows, row_bytes, groups, K) = _measure(packed, group_size, dtype, columns, min, max)
    return _rt.Call(
        values={"dtype": dtype, "group_size": group_size, "columns": columns, "rows": rows, "row_bytes": row_bytes, "groups": groups, "K": K},
        outputs=[((*_rows_dims, K), dtype)],
    )


def _layouts(rows: _typing.Any, row_bytes: _typing.Any, dtype: _typing.Any, group_size: _typing.Any, columns: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    _rows_dims = (rows,)
    return {
        "packed": ((*_rows_dims, row_bytes), torch.uint8),
    }


def _run(
    packed: torch.Tensor,
    group_size: int,
    dtype: torch.dtype,
    columns: int | None,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, _rows_dims, rows, row_bytes, groups, K) = _measure(packed, group_size, dtype, columns)
    _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), dtype, group_size)
    _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (packed, group_size, dtype, columns))
    if _plan is _rt.REFERENCE:
        return _rt.run_reference(OPERATOR, (packed, group_size, dtype, columns))
    _kernel = _plan[0]
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((packed, group_size, dtype, columns), _out)

    if not packed.is_contiguous():
        packed = _rt.dense_copy(packed)
    values = _out[0] if _out and _out[0] is not None else _kernel.allocate((*_rows_dims, K), _rt.strides_of((*_rows_dims, K)), dtype)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            packed.data_ptr(),
            values.data_ptr(),
            rows,
            row_bytes,
            groups,
            K,
        ),
        (packed,),
        (values,),
    )
    return values


OPERATOR = _rt.Operator(
    name="mx4_dequantize",
    module=__name__,
    module_file=__file__,
    binding=mx4_dequantize,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.mx4.reference.dequantize_interleaved",
    arguments=[
        _rt.Argument("packed", "tensor", torch.Tensor, "Tensor packed"),
        _rt.Argument("group_size", "axis", int, "int group_size=32", default=32),
        _rt.Argument("dtype", "axis", torch.dtype, "ScalarType dtype=float32", default=torch.float32),
        _rt.Argument("columns", "int", int, "SymInt? columns=None", optional=True),
    ],
    outputs=[
        _rt.Argument("values", "tensor", torch.Tensor, "Tensor(values_!) values", mutated=True),
    ],
    settled=("dtype", "group_size"),
    axes=[
        _rt.Axis(
            "dtype",
            "module",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/mx4_dequantize.yaml:24",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/mx4_dequantize.yaml:25",
        ),
        _rt.Axis(
            "group_size",
            "call",
            {8: "8", 16: "16", 32: "32", 64: "64", 128: "128", 256: "256", 512: "512", 1024: "1024"},
            "specs/mx4_dequantize.yaml:26",
        ),
    ],
    library="mx4_dequantize-{dtype}-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPqqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
