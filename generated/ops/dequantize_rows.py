# Generated from specs/dequantize_rows.yaml by build.py. Do not edit.
"""The binding of dequantize_rows: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def dequantize_rows(
    packed: torch.Tensor,
    bits: int,
    *,
    dtype: torch.dtype = torch.float32,
    columns: int | None = None,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Decode the rows that quantize_rows packed.

    Args:
        packed: [rows..., code_bytes + 4]. Each row's codes, scale and bias.
        bits: The size of a code.
        dtype: The type of the result.
        columns: How many elements of each row to keep; by default all that its bytes hold.
        out: Where to write the result.

    Returns:
        values: [rows..., D] of dtype.
    """
    _direct = packed is not None and _rt.is_plain_call(packed) and not _rt.is_tracked(packed)
    if not _direct:
        _rt.expect("packed", packed, torch.Tensor)
    if _type(bits) is not int or not -(2**63) <= bits < 2**63:
        bits = _rt.expect("bits", bits, int)
    if _type(dtype) is not torch.dtype:
        dtype = _rt.expect("dtype", dtype, torch.dtype)
    if columns is not None and (_type(columns) is not int or not -(2**63) <= columns < 2**63):
        columns = _rt.expect("columns", columns, int)
    if out is None:
        _result: torch.Tensor = (_run if _direct else _call)(packed, bits, dtype, columns)
        return _result
    _rt.check_no_grad("out", packed)
    _targets = _rt.expect_out("out", out, 1)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, packed, bits, dtype, columns)
    return out


def _measure(
    packed: torch.Tensor,
    bits: int,
    dtype: torch.dtype,
    columns: int | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = packed.device
    if dtype not in (torch.float32, torch.float16, torch.bfloat16):
        OPERATOR.axes["dtype"].check(dtype, "dtype")
    if bits not in (8, 4, 2):
        OPERATOR.axes["bits"].check(bits, "bits")
    _shape = packed.shape
    if _len(_shape) < 1:
        raise _rt.wrong_shape("packed", packed, "[rows..., code_bytes + 4]")
    _rows_dims = _shape[:-1]
    rows = _rt.product(_rows_dims)
    _dimension = packed.shape[-1]
    code_bytes = _dimension - 4
    if code_bytes < 0 or _dimension != code_bytes + 4:
        raise _rt.wrong_shape("packed", packed, "[rows..., code_bytes + 4]")
    D = code_bytes * 8 // bits if columns is None else columns
    if _type(D) is int and not -(2**63) <= D < 2**63:
        raise _rt.bad_size("D", D, -(2**63), "specs/dequantize_rows.yaml:15")
    if not (columns is None or 0 <= columns <= code_bytes * 8 // bits):
        raise _rt.failed_check("columns must lie within a row", "columns is None or 0 <= columns <= code_bytes * 8 // bits", {"columns": columns, "code_bytes": code_bytes, "bits": bits})
    if packed.dtype is not torch.uint8 or packed.shape != (*_rows_dims, code_bytes + 4):
        _rt.check_tensor("packed", packed, (*_rows_dims, code_bytes + 4), torch.uint8, _device)
    _size = D
    if _size < 0 or (_type(_size) is int and _size >= 2**63):
        raise _rt.bad_size("D, a dimension of values,", _size, 0, "specs/dequantize_rows.yaml:19")
    return (_device, _rows_dims, rows, code_bytes, D)


def _describe(
    packed: torch.Tensor,
    bits: int,
    dtype: torch.dtype,
    columns: int | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, _rows_dims, rows, code_bytes, D) = _measure(packed, bits, dtype, columns, min, max)
    return _rt.Call(
        values={"dtype": dtype, "bits": bits, "columns": columns, "rows": rows, "code_bytes": code_bytes, "D": D},
        outputs=[((*_rows_dims, D), dtype)],
    )


def _layouts(rows: _typing.Any, code_bytes: _typing.Any, dtype: _typing.Any, bits: _typing.Any, columns: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    _rows_dims = (rows,)
    return {
        "packed": ((*_rows_dims, code_bytes + 4), torch.uint8),
    }


def _run(
    packed: torch.Tensor,
    bits: int,
    dtype: torch.dtype,
    columns: int | None,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, _rows_dims, rows, code_bytes, D) = _measure(packed, bits, dtype, columns)
    _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), dtype, bits)
    _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (packed, bits, dtype, columns))
    if _plan is _rt.REFERENCE:
        return _rt.run_reference(OPERATOR, (packed, bits, dtype, columns))
    _kernel = _plan[0]
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((packed, bits, dtype, columns), _out)

    if not packed.is_contiguous():
        packed = _rt.dense_copy(packed)
    values = _out[0] if _out and _out[0] is not None else _kernel.allocate((*_rows_dims, D), _rt.strides_of((*_rows_dims, D)), dtype)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            packed.data_ptr(),
            values.data_ptr(),
            rows,
            code_bytes,
            D,
        ),
        (packed,),
        (values,),
    )
    return values


OPERATOR = _rt.Operator(
    name="dequantize_rows",
    module=__name__,
    module_file=__file__,
    binding=dequantize_rows,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.packed.reference.dequantize",
    arguments=[
        _rt.Argument("packed", "tensor", torch.Tensor, "Tensor packed"),
        _rt.Argument("bits", "axis", int, "int bits"),
        _rt.Argument("dtype", "axis", torch.dtype, "ScalarType dtype=float32", default=torch.float32),
        _rt.Argument("columns", "int", int, "SymInt? columns=None", optional=True),
    ],
    outputs=[
        _rt.Argument("values", "tensor", torch.Tensor, "Tensor(values_!) values", mutated=True),
    ],
    settled=("dtype", "bits"),
    axes=[
        _rt.Axis(
            "dtype",
            "call",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/dequantize_rows.yaml:22",
        ),
        _rt.Axis(
            "bits",
            "call",
            {8: "8", 4: "4", 2: "2"},
            "specs/dequantize_rows.yaml:23",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/dequantize_rows.yaml:21",
        ),
    ],
    library="dequantize_rows-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
