# Generated from specs/mxfp4_dequantize.yaml by build.py. Do not edit.
"""The binding of mxfp4_dequantize."""

import typing as _typing

import torch

import warpsmith._runtime as _rt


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
    data = _rt.expect("data", data, torch.Tensor)
    scales = _rt.expect("scales", scales, torch.Tensor)
    dtype = _rt.expect("dtype", dtype, torch.dtype)
    if columns is not None:
        columns = _rt.expect("columns", columns, int)
    if out is None:
        return (_run if _rt.is_plain_call(data, scales) else _call)(data, scales, dtype, columns)
    _call_into(*_rt.expect_out("out", out, 1), data, scales, dtype, columns)
    return out


def _describe(
    data: torch.Tensor,
    scales: torch.Tensor,
    dtype: torch.dtype,
    columns: int | None,
) -> _rt.Call:
    """Check the arguments, real or fake, and work out every size."""
    OPERATOR.axes["dtype"].check(dtype, "dtype")
    _rt.check_rank("data", data, "[rows..., groups * 16]", at_least=1)
    _rt.check_rank("scales", scales, "[rows..., groups]", at_least=1)
    _rows_dims = data.shape[:-1]
    rows = _rt.product(_rows_dims)
    groups = scales.shape[-1]
    K = groups * 32 if columns is None else columns
    _rt.check(columns is None or 0 <= columns <= groups * 32, "columns must lie within a row", "columns is None or 0 <= columns <= groups * 32", {"columns": columns, "groups": groups})
    _rt.check_tensor("data", data, (*_rows_dims, groups * 16), torch.float4_e2m1fn_x2, data.device)
    _rt.check_tensor("scales", scales, (*_rows_dims, groups), torch.float8_e8m0fnu, data.device)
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


OPERATOR = _rt.Operator(
    name="mxfp4_dequantize",
    module=__name__,
    module_file=__file__,
    binding=mxfp4_dequantize,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._mx4.reference.dequantize_planar",
    arguments=[
        _rt.Argument("data", "tensor", "Tensor data", align=16),
        _rt.Argument("scales", "tensor", "Tensor scales"),
        _rt.Argument("dtype", "axis", "ScalarType dtype=float32", default=torch.float32),
        _rt.Argument("columns", "int", "SymInt? columns=None"),
    ],
    outputs=[
        _rt.Argument("values", "tensor", "Tensor(values_!) values", mutated=True),
    ],
    integers=("rows", "groups", "K"),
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
_run: _typing.Callable[..., torch.Tensor] = _rt.register(OPERATOR)
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
