# Generated from specs/quantize_rows.yaml by build.py. Do not edit.
"""The binding of quantize_rows: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def quantize_rows(
    x: torch.Tensor,
    bits: int,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Pack each row into codes of 8, 4 or 2 bits, a float16 scale and a float16 bias.

    A row that float16 cannot describe, one with a NaN or an infinity included, decodes to NaN.

    Args:
        x: [rows..., D]. The values to quantise.
        bits: The size of a code.
        out: Where to write the result.

    Returns:
        packed: [rows..., code_bytes + 4] of torch.uint8.
    """
    _direct = x is not None and _rt.is_plain_call(x)
    if not _direct:
        _rt.expect("x", x, torch.Tensor)
    if _type(bits) is not int or not -(2**63) <= bits < 2**63:
        bits = _rt.expect("bits", bits, int)
    if out is None:
        _result: torch.Tensor = (_run if _direct else _call)(x, bits)
        return _result
    _targets = _rt.expect_out("out", out, 1)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, x, bits)
    return out


def _measure(
    x: torch.Tensor,
    bits: int,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = x.device
    dtype = x.dtype
    if dtype not in (torch.float32, torch.float16, torch.bfloat16):
        OPERATOR.axes["dtype"].check(dtype, "the dtype of x")
    if bits not in (8, 4, 2):
        OPERATOR.axes["bits"].check(bits, "bits")
    _shape = x.shape
    if _len(_shape) < 1:
        raise _rt.wrong_shape("x", x, "[rows..., D]")
    _rows_dims = _shape[:-1]
    rows = _rt.product(_rows_dims)
    D = _shape[-1]
    code_bytes = -(-(D * bits) // 8)
    if _type(code_bytes) is int and not -(2**63) <= code_bytes < 2**63:
        raise _rt.bad_size("code_bytes", code_bytes, -(2**63), "specs/quantize_rows.yaml:15")
    _size = code_bytes + 4
    if _size < 0 or (_type(_size) is int and _size >= 2**63):
        raise _rt.bad_size("code_bytes + 4, a dimension of packed,", _size, 0, "specs/quantize_rows.yaml:17")
    return (_device, dtype, _rows_dims, rows, D, code_bytes)


def _describe(
    x: torch.Tensor,
    bits: int,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, dtype, _rows_dims, rows, D, code_bytes) = _measure(x, bits, min, max)
    return _rt.Call(
        values={"dtype": dtype, "bits": bits, "rows": rows, "D": D, "code_bytes": code_bytes},
        outputs=[((*_rows_dims, code_bytes + 4), torch.uint8)],
    )


def _layouts(rows: _typing.Any, D: _typing.Any, dtype: _typing.Any, bits: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    _rows_dims = (rows,)
    return {
        "x": ((*_rows_dims, D), dtype),
    }


def _run(
    x: torch.Tensor,
    bits: int,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, dtype, _rows_dims, rows, D, code_bytes) = _measure(x, bits)
    _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), dtype, bits)
    _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (x, bits))
    if _plan is _rt.REFERENCE:
        return _rt.run_reference(OPERATOR, (x, bits))
    _kernel = _plan[0]
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((x, bits), _out)

    x, _x_strides = _rt.with_strides(OPERATOR.arguments[0], x, 2)
    packed = _out[0] if _out and _out[0] is not None else _kernel.allocate((*_rows_dims, code_bytes + 4), _rt.strides_of((*_rows_dims, code_bytes + 4)), torch.uint8)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            x.data_ptr(),
            packed.data_ptr(),
            *_x_strides,
            rows,
            D,
            code_bytes,
        ),
        (x,),
        (packed,),
    )
    return packed


OPERATOR = _rt.Operator(
    name="quantize_rows",
    module=__name__,
    module_file=__file__,
    binding=quantize_rows,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.packed.reference.quantize",
    arguments=[
        _rt.Argument("x", "tensor", torch.Tensor, "Tensor x", layout="rows"),
        _rt.Argument("bits", "axis", int, "int bits"),
    ],
    outputs=[
        _rt.Argument("packed", "tensor", torch.Tensor, "Tensor(packed_!) packed", mutated=True),
    ],
    settled=("dtype", "bits"),
    axes=[
        _rt.Axis(
            "dtype",
            "call",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/quantize_rows.yaml:20",
        ),
        _rt.Axis(
            "bits",
            "call",
            {8: "8", 4: "4", 2: "2"},
            "specs/quantize_rows.yaml:21",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/quantize_rows.yaml:19",
        ),
    ],
    library="quantize_rows-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPqqqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
