# Generated from specs/quantize_fp8_blocks.yaml by build.py. Do not edit.
"""The binding of quantize_fp8_blocks: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def quantize_fp8_blocks(
    x: torch.Tensor,
    *,
    block_rows: int = 1,
    fp8_dtype: torch.dtype = torch.float8_e4m3fn,
    out: tuple[torch.Tensor, torch.Tensor] | None = None,
) -> tuple[torch.Tensor, torch.Tensor]:
    """Quantise blocks of 1 or 128 rows and 128 columns to FP8, for ws.quantize_fp8_blocks.

    Args:
        x: [batches..., R, K].
        block_rows:
        fp8_dtype:
        out: Where to write the result.

    Returns:
        xq: [batches..., R, K] of fp8_dtype.
        scale: [batches..., down, across] of torch.float32.
    """
    _direct = x is not None and _rt.is_plain_call(x) and not _rt.is_tracked(x)
    if not _direct:
        _rt.expect("x", x, torch.Tensor)
    if _type(block_rows) is not int or not -(2**63) <= block_rows < 2**63:
        block_rows = _rt.expect("block_rows", block_rows, int)
    if _type(fp8_dtype) is not torch.dtype:
        fp8_dtype = _rt.expect("fp8_dtype", fp8_dtype, torch.dtype)
    if out is None:
        _result: tuple[torch.Tensor, torch.Tensor] = (_run if _direct else _call)(x, block_rows, fp8_dtype)
        return _result
    _rt.check_no_grad("out", x)
    _targets = _rt.expect_out("out", out, 2)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, x, block_rows, fp8_dtype)
    return out


def _measure(
    x: torch.Tensor,
    block_rows: int,
    fp8_dtype: torch.dtype,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = x.device
    if fp8_dtype not in (torch.float8_e4m3fn, torch.float8_e4m3fnuz):
        OPERATOR.axes["fp8_dtype"].check(fp8_dtype, "fp8_dtype")
    dtype = x.dtype
    if dtype not in (torch.float32, torch.float16, torch.bfloat16):
        OPERATOR.axes["dtype"].check(dtype, "the dtype of x")
    if block_rows not in (1, 128):
        OPERATOR.axes["block_rows"].check(block_rows, "block_rows")
    _shape = x.shape
    if _len(_shape) < 2:
        raise _rt.wrong_shape("x", x, "[batches..., R, K]")
    _batches_dims = _shape[:-2]
    batches = _rt.product(_batches_dims)
    R = _shape[-2]
    K = _shape[-1]
    down = -(-R // block_rows)
    across = -(-K // 128)
    if not (batches * down * across < (536870912 if block_rows == 1 else 8388608)):
        raise _rt.failed_check("there must be fewer than 2^29 blocks of one row, or 2^23 square ones", "batches * down * across < (536870912 if block_rows == 1 else 8388608)", {"batches": batches, "down": down, "across": across, "block_rows": block_rows})
    return (_device, dtype, _batches_dims, batches, R, K, down, across)


def _describe(
    x: torch.Tensor,
    block_rows: int,
    fp8_dtype: torch.dtype,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, dtype, _batches_dims, batches, R, K, down, across) = _measure(x, block_rows, fp8_dtype, min, max)
    return _rt.Call(
        values={"fp8_dtype": fp8_dtype, "dtype": dtype, "block_rows": block_rows, "batches": batches, "R": R, "K": K, "down": down, "across": across},
        outputs=[((*_batches_dims, R, K), fp8_dtype), ((*_batches_dims, down, across), torch.float32)],
    )


def _layouts(batches: _typing.Any, R: _typing.Any, K: _typing.Any, fp8_dtype: _typing.Any, dtype: _typing.Any, block_rows: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    _batches_dims = (batches,)
    return {
        "x": ((*_batches_dims, R, K), dtype),
    }


def _run(
    x: torch.Tensor,
    block_rows: int,
    fp8_dtype: torch.dtype,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, dtype, _batches_dims, batches, R, K, down, across) = _measure(x, block_rows, fp8_dtype)
    _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), fp8_dtype, dtype, block_rows, _rt.bucket(batches), _rt.bucket(R), _rt.bucket(K), _rt.bucket(down), _rt.bucket(across))
    _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (x, block_rows, fp8_dtype))
    if _plan is _rt.REFERENCE:
        return _rt.run_reference(OPERATOR, (x, block_rows, fp8_dtype))
    for _kernel in _plan:
        (whole_lines,) = _kernel.values
        if not whole_lines or K * _rt.itemsize(dtype) % 16 == 0:
            break
    else:
        _PLANS.refuse((x, block_rows, fp8_dtype))
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((x, block_rows, fp8_dtype), _out)

    x, _x_strides = _rt.with_strides(OPERATOR.arguments[0], x, 3)
    xq = _out[0] if _out and _out[0] is not None else _kernel.allocate((*_batches_dims, R, K), _rt.strides_of((*_batches_dims, R, K)), fp8_dtype)
    scale = _out[1] if _out and _out[1] is not None else _kernel.allocate((*_batches_dims, down, across), _rt.strides_of((*_batches_dims, down, across)), torch.float32)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            x.data_ptr(),
            xq.data_ptr(),
            scale.data_ptr(),
            *_x_strides,
            batches,
            R,
            K,
            down,
            across,
        ),
        (x,),
        (xq, scale),
    )
    return xq, scale


OPERATOR = _rt.Operator(
    name="quantize_fp8_blocks",
    module=__name__,
    module_file=__file__,
    binding=quantize_fp8_blocks,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.fp8.reference.quantize_in_blocks",
    arguments=[
        _rt.Argument("x", "tensor", torch.Tensor, "Tensor x", align=16, layout="rows"),
        _rt.Argument("block_rows", "axis", int, "int block_rows=1", default=1),
        _rt.Argument("fp8_dtype", "axis", torch.dtype, "ScalarType fp8_dtype=float8_e4m3fn", default=torch.float8_e4m3fn),
    ],
    outputs=[
        _rt.Argument("xq", "tensor", torch.Tensor, "Tensor(xq_!) xq", align=16, mutated=True),
        _rt.Argument("scale", "tensor", torch.Tensor, "Tensor(scale_!) scale", mutated=True),
    ],
    settled=("fp8_dtype", "dtype", "block_rows"),
    variant_names=("whole_lines",),
    axes=[
        _rt.Axis(
            "fp8_dtype",
            "module",
            {torch.float8_e4m3fn: "float8_e4m3fn", torch.float8_e4m3fnuz: "float8_e4m3fnuz"},
            "specs/quantize_fp8_blocks.yaml:26",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/quantize_fp8_blocks.yaml:27",
        ),
        _rt.Axis(
            "dtype",
            "call",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/quantize_fp8_blocks.yaml:28",
        ),
        _rt.Axis(
            "block_rows",
            "call",
            {1: "1", 128: "128"},
            "specs/quantize_fp8_blocks.yaml:29",
        ),
        _rt.Axis(
            "whole_lines",
            "call",
            {True: "true", False: "false"},
            "specs/quantize_fp8_blocks.yaml:30",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {1024: "1KiB"},
            "specs/quantize_fp8_blocks.yaml:31",
        ),
    ],
    rules=[
        _rt.Rule(
            lambda whole_lines, K, dtype: not whole_lines or K * _rt.itemsize(dtype) % 16 == 0,
            "not whole_lines or K * itemsize(dtype) % 16 == 0",
            "a 16-byte access must not straddle two rows",
            "specs/quantize_fp8_blocks.yaml:33",
        ),
    ],
    library="quantize_fp8_blocks-{fp8_dtype}-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPPqqqqqqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., tuple[torch.Tensor, torch.Tensor]] = _rt.overload(OPERATOR, "default")
