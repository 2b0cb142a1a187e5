# Generated from specs/quantize_fp8_per_row.yaml by build.py. Do not edit.
"""The binding of quantize_fp8_per_row: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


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
    _direct = x is not None and _rt.is_plain_call(x, scale_ub) and not _rt.is_tracked(x, scale_ub)
    if not _direct:
        _rt.expect("x", x, torch.Tensor)
        _rt.expect_optional("scale_ub", scale_ub, torch.Tensor)
    if _type(fp8_dtype) is not torch.dtype:
        fp8_dtype = _rt.expect("fp8_dtype", fp8_dtype, torch.dtype)
    if out is None:
        _result: tuple[torch.Tensor, torch.Tensor] = (_run if _direct else _call)(x, scale_ub, fp8_dtype)
        return _result
    _rt.check_no_grad("out", x, scale_ub)
    _targets = _rt.expect_out("out", out, 2)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, x, scale_ub, fp8_dtype)
    return out


def _measure(
    x: torch.Tensor,
    scale_ub: torch.Tensor | None,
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
    _shape = x.shape
    if _len(_shape) < 1:
        raise _rt.wrong_shape("x", x, "[rows..., K]")
    _rows_dims = _shape[:-1]
    rows = _rt.product(_rows_dims)
    K = _shape[-1]
    scale_ub_rank = 0 if scale_ub is None else scale_ub.dim()
    lines = K * _rt.itemsize(dtype) // 16
    if _type(lines) is int and not -(2**63) <= lines < 2**63:
        raise _rt.bad_size("lines", lines, -(2**63), "specs/quantize_fp8_per_row.yaml:18")
    if scale_ub is not None and (scale_ub.dtype is not torch.float32 or scale_ub.device != _device or scale_ub.shape != (1,)):
        _rt.check_tensor("scale_ub", scale_ub, (1,), torch.float32, _device, broadcast=True)
    return (_device, dtype, _rows_dims, rows, K, scale_ub_rank, lines)


def _describe(
    x: torch.Tensor,
    scale_ub: torch.Tensor | None,
    fp8_dtype: torch.dtype,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, dtype, _rows_dims, rows, K, scale_ub_rank, lines) = _measure(x, scale_ub, fp8_dtype, min, max)
    return _rt.Call(
        values={"fp8_dtype": fp8_dtype, "dtype": dtype, "rows": rows, "K": K, "scale_ub_rank": scale_ub_rank, "lines": lines},
        outputs=[((*_rows_dims, K), fp8_dtype), ((*_rows_dims,), torch.float32)],
    )


def _layouts(rows: _typing.Any, K: _typing.Any, fp8_dtype: _typing.Any, dtype: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    _rows_dims = (rows,)
    return {
        "x": ((*_rows_dims, K), dtype),
        "scale_ub": ((1,), torch.float32),
    }


def _run(
    x: torch.Tensor,
    scale_ub: torch.Tensor | None,
    fp8_dtype: torch.dtype,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, dtype, _rows_dims, rows, K, scale_ub_rank, lines) = _sizes = _measure(x, scale_ub, fp8_dtype)
    # Sizes that repeat exactly need neither buckets nor rules.
    _exact = (_sizes, _rt.overrides.current, _rt.raw_smem_limit(), fp8_dtype)
    if (_is_told := _plan) or not (_kernel := _PLANS.chosen.get(_exact)):
        _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), fp8_dtype, dtype, _rt.bucket(rows), _rt.bucket(K), _rt.bucket(scale_ub_rank), _rt.bucket(lines))
        _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (x, scale_ub, fp8_dtype))
        if _plan is _rt.REFERENCE:
            return _rt.run_reference(OPERATOR, (x, scale_ub, fp8_dtype))
        for _kernel in _plan:
            (team, whole_lines) = _kernel.values
            if (
                (not whole_lines or K * _rt.itemsize(dtype) % 16 == 0)
                and (not whole_lines or team == 1024 or lines <= 4 * team)
            ):
                break
        else:
            _PLANS.refuse((x, scale_ub, fp8_dtype))
        if not _is_told:
            if len(_PLANS.chosen) >= _PLANS.limit:
                _PLANS.chosen.clear()
            _PLANS.chosen[_exact] = _kernel
    (team, whole_lines) = _kernel.values
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((x, scale_ub, fp8_dtype), _out)

    if not x.is_contiguous() or x.data_ptr() % 16:
        x = _rt.dense_copy(x)
    if scale_ub is not None and (not scale_ub.is_contiguous()):
        scale_ub = _rt.dense_copy(scale_ub)
    xq = _out[0] if _out and _out[0] is not None else _kernel.allocate((*_rows_dims, K), _rt.strides_of((*_rows_dims, K)), fp8_dtype)
    scale = _out[1] if _out and _out[1] is not None else _kernel.allocate((*_rows_dims,), _rt.strides_of((*_rows_dims,)), torch.float32)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            x.data_ptr(),
            0 if scale_ub is None else scale_ub.data_ptr(),
            xq.data_ptr(),
            scale.data_ptr(),
            rows,
            K,
            scale_ub_rank,
            lines,
        ),
        (x, scale_ub),
        (xq, scale),
    )
    return xq, scale


OPERATOR = _rt.Operator(
    name="quantize_fp8_per_row",
    module=__name__,
    module_file=__file__,
    binding=quantize_fp8_per_row,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.fp8.reference.quantize_per_row",
    arguments=[
        _rt.Argument("x", "tensor", torch.Tensor, "Tensor x", align=16),
        _rt.Argument("scale_ub", "tensor", torch.Tensor, "Tensor? scale_ub=None", optional=True),
        _rt.Argument("fp8_dtype", "axis", torch.dtype, "ScalarType fp8_dtype=float8_e4m3fn", default=torch.float8_e4m3fn),
    ],
    outputs=[
        _rt.Argument("xq", "tensor", torch.Tensor, "Tensor(xq_!) xq", align=16, mutated=True),
        _rt.Argument("scale", "tensor", torch.Tensor, "Tensor(scale_!) scale", mutated=True),
    ],
    settled=("fp8_dtype", "dtype"),
    variant_names=("team", "whole_lines"),
    axes=[
        _rt.Axis(
            "fp8_dtype",
            "module",
            {torch.float8_e4m3fn: "float8_e4m3fn", torch.float8_e4m3fnuz: "float8_e4m3fnuz"},
            "specs/quantize_fp8_per_row.yaml:24",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/quantize_fp8_per_row.yaml:25",
        ),
        _rt.Axis(
            "dtype",
            "call",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/quantize_fp8_per_row.yaml:26",
        ),
        _rt.Axis(
            "whole_lines",
            "call",
            {True: "true", False: "false"},
            "specs/quantize_fp8_per_row.yaml:27",
        ),
        _rt.Axis(
            "team",
            "call",
            {8: "8", 32: "32", 128: "128", 256: "256", 1024: "1024"},
            "specs/quantize_fp8_per_row.yaml:28",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {1024: "1KiB"},
            "specs/quantize_fp8_per_row.yaml:29",
        ),
    ],
    rules=[
        _rt.Rule(
            lambda whole_lines, K, dtype: not whole_lines or K * _rt.itemsize(dtype) % 16 == 0,
            "not whole_lines or K * itemsize(dtype) % 16 == 0",
            "a 16-byte access must not straddle two rows",
            "specs/quantize_fp8_per_row.yaml:31",
        ),
        _rt.Rule(
            lambda whole_lines, team: whole_lines or team == 256,
            "whole_lines or team == 256",
            "the slow path has one size",
            "specs/quantize_fp8_per_row.yaml:32",
        ),
        _rt.Rule(
            lambda whole_lines, team, lines: not whole_lines or team == 1024 or lines <= 4 * team,
            "not whole_lines or team == 1024 or lines <= held_pieces * team",
            "the team must hold its row",
            "specs/quantize_fp8_per_row.yaml:33",
        ),
    ],
    library="quantize_fp8_per_row-{fp8_dtype}-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPPPqqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., tuple[torch.Tensor, torch.Tensor]] = _rt.overload(OPERATOR, "default")
