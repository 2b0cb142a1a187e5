# Generated from specs/scale.yaml by build.py. Do not edit.
"""The binding of scale: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._runtime as _rt

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def scale(
    x: torch.Tensor,
    factor: float = 2.0,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Multiply each element by a factor.

    Args:
        x: [rows..., K]. The values.
        factor: What to multiply them by.
        out: Where to write the result.

    Returns:
        y: [rows..., K] of dtype.
    """
    _direct = x is not None and _rt.is_plain_call(x) and not _rt.is_tracked(x)
    if not _direct:
        _rt.expect("x", x, torch.Tensor)
        _rt.check_no_tangent(x)
    if _type(factor) is not float:
        factor = _rt.expect("factor", factor, float)
    if out is None:
        _result: torch.Tensor = (_run if _direct else _call)(x, factor)
        return _result
    _rt.check_no_grad("out", x)
    _targets = _rt.expect_out("out", out, 1)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, x, factor)
    return out


def _measure(
    x: torch.Tensor,
    factor: float,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = x.device
    dtype = x.dtype
    if dtype not in (torch.float32, torch.float16, torch.bfloat16):
        OPERATOR.axes["dtype"].check(dtype, "the dtype of x")
    _shape = x.shape
    if _len(_shape) < 1:
        raise _rt.wrong_shape("x", x, "[rows..., K]")
    _rows_dims = _shape[:-1]
    rows = _rt.product(_rows_dims)
    K = _shape[-1]
    count = rows * K
    if _type(count) is int and not -(2**63) <= count < 2**63:
        raise _rt.bad_size("count", count, -(2**63), "specs/scale.yaml:13")
    return (_device, dtype, _rows_dims, rows, K, count)


def _describe(
    x: torch.Tensor,
    factor: float,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, dtype, _rows_dims, rows, K, count) = _measure(x, factor, min, max)
    return _rt.Call(
        values={"dtype": dtype, "rows": rows, "K": K, "count": count},
        outputs=[((*_rows_dims, K), dtype)],
    )


def _layouts(rows: _typing.Any, K: _typing.Any, dtype: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    _rows_dims = (rows,)
    return {
        "x": ((*_rows_dims, K), dtype),
    }


def _run(
    x: torch.Tensor,
    factor: float,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, dtype, _rows_dims, rows, K, count) = _measure(x, factor)
    _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), dtype)
    _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (x, factor))
    if _plan is _rt.REFERENCE:
        return _rt.run_reference(OPERATOR, (x, factor))
    _kernel = _plan[0]
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((x, factor), _out)

    if not x.is_contiguous() or x.data_ptr() % 16:
        x = _rt.dense_copy(x)
    y = _out[0] if _out and _out[0] is not None else _kernel.allocate((*_rows_dims, K), _rt.strides_of((*_rows_dims, K)), dtype)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            x.data_ptr(),
            y.data_ptr(),
            factor,
            rows,
            K,
            count,
        ),
        (x,),
        (y,),
    )
    return y


OPERATOR = _rt.Operator(
    name="scale",
    module=__name__,
    module_file=__file__,
    binding=scale,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference=".reference.forward",
    backward=".reference.backward",
    arguments=[
        _rt.Argument("x", "tensor", torch.Tensor, "Tensor x", align=16),
        _rt.Argument("factor", "float", float, "float factor=2.0", default=2.0),
    ],
    outputs=[
        _rt.Argument("y", "tensor", torch.Tensor, "Tensor(y_!) y", align=16, mutated=True),
    ],
    settled=("dtype",),
    axes=[
        _rt.Axis(
            "dtype",
            "call",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/scale.yaml:18",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/scale.yaml:17",
        ),
    ],
    library="scale-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPdqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
