# Generated from specs/mx4_dequantize.yaml by build.py. Do not edit.
"""The binding of mx4_dequantize."""

import typing as _typing

import torch

import warpsmith._runtime as _rt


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
    packed = _rt.expect("packed", packed, torch.Tensor)
    group_size = _rt.expect("group_size", group_size, int)
    dtype = _rt.expect("dtype", dtype, torch.dtype)
    if columns is not None:
        columns = _rt.expect("columns", columns, int)
    if out is None:
        return (_run if _rt.is_plain_call(packed) else _call)(packed, group_size, dtype, columns)
    _call_into(*_rt.expect_out("out", out, 1), packed, group_size, dtype, columns)
    return out


def _describe(
    packed: torch.Tensor,
    group_size: int,
    dtype: torch.dtype,
    columns: int | None,
) -> _rt.Call:
    """Check the arguments, real or fake, and work out every size."""
    OPERATOR.axes["dtype"].check(dtype, "dtype")
    OPERATOR.axes["group_size"].check(group_size, "group_size")
    _rt.check_rank("packed", packed, "[rows..., row_bytes]", at_least=1)
    _rows_dims = packed.shape[:-1]
    rows = _rt.product(_rows_dims)
    row_bytes = packed.shape[-1]
    groups = row_bytes // (group_size // 2 + 1)
    K = groups * group_size if columns is None else columns
    _rt.check(row_bytes % (group_size // 2 + 1) == 0, "the rows of packed must hold whole groups", "row_bytes % (group_size // 2 + 1) == 0", {"row_bytes": row_bytes, "group_size": group_size})
    _rt.check(columns is None or 0 <= columns <= groups * group_size, "columns must lie within a row", "columns is None or 0 <= columns <= groups * group_size", {"columns": columns, "groups": groups, "group_size": group_size})
    _rt.check_tensor("packed", packed, (*_rows_dims, row_bytes), torch.uint8, packed.device)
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


OPERATOR = _rt.Operator(
    name="mx4_dequantize",
    module=__name__,
    module_file=__file__,
    binding=mx4_dequantize,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._mx4.reference.dequantize_interleaved",
    arguments=[
        _rt.Argument("packed", "tensor", "Tensor packed"),
        _rt.Argument("group_size", "axis", "int group_size=32", default=32),
        _rt.Argument("dtype", "axis", "ScalarType dtype=float32", default=torch.float32),
        _rt.Argument("columns", "int", "SymInt? columns=None"),
    ],
    outputs=[
        _rt.Argument("values", "tensor", "Tensor(values_!) values", mutated=True),
    ],
    integers=("rows", "row_bytes", "groups", "K"),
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
_run: _typing.Callable[..., torch.Tensor] = _rt.register(OPERATOR)
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
