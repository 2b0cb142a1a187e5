# Generated from specs/scale.yaml by build.py. Do not edit.
"""The binding of scale."""

import typing as _typing

import torch

import warpsmith._runtime as _rt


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
    x = _rt.expect("x", x, torch.Tensor)
    factor = _rt.expect("factor", factor, float)
    _rt.check_no_tangent(x)
    if out is None:
        return _call(x, factor)
    _rt.check_no_grad("out", x)
    _call_into(*_rt.expect_out("out", out, 1), x, factor)
    return out


def _describe(
    x: torch.Tensor,
    factor: float,
) -> _rt.Call:
    """Check the arguments, real or fake, and work out every size."""
    dtype = x.dtype
    OPERATOR.axes["dtype"].check(dtype, "the dtype of x")
    _rt.check_rank("x", x, "[rows..., K]", at_least=1)
    _rows_dims = x.shape[:-1]
    rows = _rt.product(_rows_dims)
    K = x.shape[-1]
    count = rows * K
    _rt.check_tensor("x", x, (*_rows_dims, K), dtype, x.device)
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


OPERATOR = _rt.Operator(
    name="scale",
    module=__name__,
    module_file=__file__,
    binding=scale,
    describe=_describe,
    layouts=_layouts,
    reference=".reference.forward",
    backward=".reference.backward",
    arguments=[
        _rt.Argument("x", "tensor", "Tensor x", align=16),
        _rt.Argument("factor", "float", "float factor=2.0", default=2.0),
    ],
    outputs=[
        _rt.Argument("y", "tensor", "Tensor(y_!) y", align=16, mutated=True),
    ],
    integers=("rows", "K", "count"),
    axes=[
        _rt.Axis(
            "dtype",
            "call",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/scale.yaml:17",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/scale.yaml:16",
        ),
    ],
    library="scale-warp{warp_size}",
)
_run: _typing.Callable[..., torch.Tensor] = _rt.register(OPERATOR)
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
