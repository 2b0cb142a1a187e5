# Generated from specs/mxfp4_dequantize.yaml by build.py. Do not edit.
"""The binding of mxfp4_dequantize: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def mxfp4_dequantize(
    data: torch.Tensor,
    scales: torch.Tensor,
    *,
    dtype: torch.dtype = torch.float32,
    columns: int | None = None,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Decode OCP MXFP4 data and scales.

    Args:
        data: [rows..., groups * 16]. Two elements to a byte.
        scales: [rows..., groups]. One scale for every 32 elements.
        dtype: The type of the result.
        columns: How many elements of each row to keep; by default the padding too.
        out: Where to write the result.

    Returns:
        values: [rows..., K] of dtype.
    """
    _direct = data is not None and scales is not None and _rt.is_plain_call(data, scales) and not _rt.is_tracked(data, scales)
    if not _direct:
        _rt.expect("data", data, torch.Tensor)
        _rt.expect("scales", scales, torch.Tensor)
    if _type(dtype) is not torch.dtype:
        dtype = _rt.expect("dtype", dtype, torch.dtype)
    if columns is not None and (_type(columns) is not int or not -(2**63) <= columns < 2**63):
        columns = _rt.expect("columns", columns, int)
    if out is None:
        _result: torch.Tensor = (_run if _direct else _call)(data, scales, dtype, columns)
        return _result
    _rt.check_no_grad("out", data, scales)
    _targets = _rt.expect_out("out", out, 1)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, data, scales, dtype, columns)
    return out


def _measure(
    data: torch.Tensor,
    scales: torch.Tensor,
    dtype: torch.dtype,
    columns: int | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = data.device
    if dtype not in (torch.float32, torch.float16, torch.bfloat16):
        OPERATOR.axes["dtype"].check(dtype, "dtype")
    _shape = data.shape
    if _len(_shape) < 1:
        raise _rt.wrong_shape("data", data, "[rows..., groups * 16]")
    _rows_dims = _shape[:-1]
    rows = _rt.product(_rows_dims)
    _shape = scales.shape
    if _len(_shape) < 1:
        raise _rt.wrong_shape("scales", scales, "[rows..., groups]")
    groups = _shape[-1]
    K = groups * 32 if columns is None else columns
    if _type(K) is int and not -(2**63) <= K < 2**63:
        raise _rt.bad_size("K", K, -(2**63), "specs/mxfp4_dequantize.yaml:15")
    if not (columns is None or 0 <= columns <= groups * 32):
        raise _rt.failed_check("columns must lie within a row", "columns is None or 0 <= columns <= groups * 32", {"columns": columns, "groups": groups})
    if data.dtype is not torch.float4_e2m1fn_x2 or data.shape != (*_rows_dims, groups * 16):
        _rt.check_tensor("data", data, (*_rows_dims, groups * 16), torch.float4_e2m1fn_x2, _device)
    if scales.dtype is not torch.float8_e8m0fnu or scales.device != _device or scales.shape != (*_rows_dims, groups):
        _rt.check_tensor("scales", scales, (*_rows_dims, groups), torch.float8_e8m0fnu, _device)
    _size = K
    if _size < 0 or (_type(_size) is int and _size >= 2**63):
        raise _rt.bad_size("K, a dimension of values,", _size, 0, "specs/mxfp4_dequantize.yaml:19")
    return (_device, _rows_dims, rows, groups, K)


def _describe(
    data: torch.Tensor,
    scales: torch.Tensor,
    dtype: torch.dtype,
    columns: int | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, _rows_dims, rows, groups, K) = _measure(data, scales, dtype, columns, min, max)
    return _rt.Call(
        values={"dtype": dtype, "columns": columns, "rows": rows, "groups": groups, "K": K},
        outputs=[((*_rows_dims, K), dtype)],
    )


def _layouts(rows: _typing.Any, groups: _typing.Any, dtype: _typing.Any, columns: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    _rows_dims = (rows,)
    return {
        "data": ((*_rows_dims, groups * 16), torch.float4_e2m1fn_x2),
        "scales": ((*_rows_dims, groups), torch.float8_e8m0fnu),
    }


def _run(
    data: torch.Tensor,
    scales: torch.Tensor,
    dtype: torch.dtype,
    columns: int | None,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, _rows_dims, rows, groups, K) = _measure(data, scales, dtype, columns)
    _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), dtype)
    _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (data, scales, dtype, columns))
    if _plan is _rt.REFERENCE:
        return _rt.run_reference(OPERATOR, (data, scales, dtype, columns))
    _kernel = _plan[0]
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((data, scales, dtype, columns), _out)

    if not data.is_contiguous() or data.data_ptr() % 16:
        data = _rt.dense_copy(data)
    if not scales.is_contiguous():
        scales = _rt.dense_copy(scales)
    values = _out[0] if _out and _out[0] is not None else _kernel.allocate((*_rows_dims, K), _rt.strides_of((*_rows_dims, K)), dtype)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            data.data_ptr(),
            scales.data_ptr(),
            values.data_ptr(),
            rows,
            groups,
            K,
        ),
        (data, scales),
        (values,),
    )
    return values


OPERATOR = _rt.Operator(
    name="mxfp4_dequantize",
    module=__name__,
    module_file=__file__,
    binding=mxfp4_dequantize,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.mx4.reference.dequantize_planar",
    arguments=[
        _rt.Argument("data", "tensor", torch.Tensor, "Tensor data", align=16),
        _rt.Argument("scales", "tensor", torch.Tensor, "Tensor scales"),
        _rt.Argument("dtype", "axis", torch.dtype, "ScalarType dtype=float32", default=torch.float32),
        _rt.Argument("columns", "int", int, "SymInt? columns=None", optional=True),
    ],
    outputs=[
        _rt.Argument("values", "tensor", torch.Tensor, "Tensor(values_!) values", mutated=True),
    ],
    settled=("dtype",),
    axes=[
        _rt.Axis(
            "dtype",
            "module",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/mxfp4_dequantize.yaml:22",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/mxfp4_dequantize.yaml:23",
        ),
    ],
    library="mxfp4_dequantize-{dtype}-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPPqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
