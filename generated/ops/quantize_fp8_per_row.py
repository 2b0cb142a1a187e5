# Generated from specs/quantize_fp8_per_row.yaml by build.py. Do not edit.
"""The binding of quantize_fp8_per_row."""

import typing as _typing

import torch

import warpsmith._runtime as _rt


def quantize_fp8_per_row(
    x: torch.Tensor,
    scale_ub: torch.Tensor | None = None,
    *,
    fp8_dtype: torch.dtype = torch.float8_e4m3fn,
    out: tuple[torch.Tensor, torch.Tensor] | None = None,
) -> tuple[torch.Tensor, torch.Tensor]:
    """Quantise each row to FP8, with a scale that takes its largest magnitude to the format's.

    Elements are divided by the scale, rounded to nearest even, and saturate.

    Args:
        x: [rows..., K]. The values to quantise.
        scale_ub: [1]. A limit on a row's largest magnitude.
        fp8_dtype: The format.
        out: Where to write the result.

    Returns:
        xq: [rows..., K] of fp8_dtype.
        scale: [rows...] of torch.float32.
    """
    x = _rt.expect("x", x, torch.Tensor)
    if scale_ub is not None:
        scale_ub = _rt.expect("scale_ub", scale_ub, torch.Tensor)
    fp8_dtype = _rt.expect("fp8_dtype", fp8_dtype, torch.dtype)
    if out is None:
        return (_run if _rt.is_plain_call(x, scale_ub) else _call)(x, scale_ub, fp8_dtype)
    _call_into(*_rt.expect_out("out", out, 2), x, scale_ub, fp8_dtype)
    return out


def _describe(
    x: torch.Tensor,
    scale_ub: torch.Tensor | None,
    fp8_dtype: torch.dtype,
) -> _rt.Call:
    """Check the arguments, real or fake, and work out every size."""
    OPERATOR.axes["fp8_dtype"].check(fp8_dtype, "fp8_dtype")
    dtype = x.dtype
    OPERATOR.axes["dtype"].check(dtype, "the dtype of x")
    _rt.check_rank("x", x, "[rows..., K]", at_least=1)
    _rows_dims = x.shape[:-1]
    rows = _rt.product(_rows_dims)
    K = x.shape[-1]
    scale_ub_rank = 0 if scale_ub is None else scale_ub.dim()
    lines = K * _rt.itemsize(dtype) // 16
    _rt.check_tensor("x", x, (*_rows_dims, K), dtype, x.device)
    _rt.check_tensor("scale_ub", scale_ub, (1,), torch.float32, x.device, broadcast=True)
    return _rt.Call(
        values={"fp8_dtype": fp8_dtype, "dtype": dtype, "rows": rows, "K": K, "scale_ub_rank": scale_ub_rank, "lines": lines},
        outputs=[((*_rows_dims, K), fp8_dtype), (_rows_dims, torch.float32)],
    )


def _layouts(rows: _typing.Any, K: _typing.Any, fp8_dtype: _typing.Any, dtype: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    _rows_dims = (rows,)
    return {
        "x": ((*_rows_dims, K), dtype),
        "scale_ub": ((1,), torch.float32),
    }


OPERATOR = _rt.Operator(
    name="quantize_fp8_per_row",
    module=__name__,
    module_file=__file__,
    binding=quantize_fp8_per_row,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._fp8.reference.quantize_per_row",
    arguments=[
        _rt.Argument("x", "tensor", "Tensor x", align=16),
        _rt.Argument("scale_ub", "tensor", "Tensor? scale_ub=None"),
        _rt.Argument("fp8_dtype", "axis", "ScalarType fp8_dtype=float8_e4m3fn", default=torch.float8_e4m3fn),
    ],
    outputs=[
        _rt.Argument("xq", "tensor", "Tensor(xq_!) xq", align=16, mutated=True),
        _rt.Argument("scale", "tensor", "Tensor(scale_!) scale", mutated=True),
    ],
    integers=("rows", "K", "scale_ub_rank", "lines"),
    axes=[
        _rt.Axis(
            "fp8_dtype",
            "module",
            {torch.float8_e4m3fn: "float8_e4m3fn", torch.float8_e4m3fnuz: "float8_e4m3fnuz"},
            "specs/quantize_fp8_per_row.yaml:23",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/quantize_fp8_per_row.yaml:24",
        ),
        _rt.Axis(
            "dtype",
            "call",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/quantize_fp8_per_row.yaml:25",
        ),
        _rt.Axis(
            "whole_lines",
            "call",
            {True: "true", False: "false"},
            "specs/quantize_fp8_per_row.yaml:26",
        ),
        _rt.Axis(
            "team",
            "call",
            {8: "8", 32: "32", 128: "128", 256: "256", 1024: "1024"},
            "specs/quantize_fp8_per_row.yaml:27",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {1024: "1KiB"},
            "specs/quantize_fp8_per_row.yaml:28",
        ),
    ],
    rules=[
        _rt.Rule(
            lambda whole_lines, K, dtype: not whole_lines or K * _rt.itemsize(dtype) % 16 == 0,
            "not whole_lines or K * itemsize(dtype) % 16 == 0",
            "a 16-byte access must not straddle two rows",
            "specs/quantize_fp8_per_row.yaml:30",
        ),
        _rt.Rule(
            lambda whole_lines, team: whole_lines or team == 256,
            "whole_lines or team == 256",
            "the slow path has one size",
            "specs/quantize_fp8_per_row.yaml:31",
        ),
        _rt.Rule(
            lambda whole_lines, team, lines: not whole_lines or team == 1024 or lines <= 4 * team,
            "not whole_lines or team == 1024 or lines <= 4 * team",
            "a thread holds four lines",
            "specs/quantize_fp8_per_row.yaml:32",
        ),
    ],
    library="quantize_fp8_per_row-{fp8_dtype}-warp{warp_size}",
)
_run: _typing.Callable[..., tuple[torch.Tensor, torch.Tensor]] = _rt.register(OPERATOR)
_call: _typing.Callable[..., tuple[torch.Tensor, torch.Tensor]] = _rt.overload(OPERATOR, "default")
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
