# Generated from specs/mx4_quantize.yaml by build.py. Do not edit.
"""The binding of mx4_quantize."""

import typing as _typing

import torch

import warpsmith._runtime as _rt


def mx4_quantize(
    x: torch.Tensor,
    *,
    group_size: int = 32,
    scale_rule: str = "even",
    rounding: str = "nearest_away",
    generator: torch.Generator | None = None,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Quantise to MX4 in FBGEMM's wire format: each group's data bytes, then its scale byte.

    Groups run along the last dimension, and each row is zero-padded to whole groups.

    Args:
        x: [rows..., K]. The values to quantise.
        group_size: How many elements share a scale.
        scale_rule: How a group's largest magnitude picks its scale.
        rounding: How a scaled element picks its code.
        generator: The source of stochastic rounding's noise.
        out: Where to write the result.

    Returns:
        packed: [rows..., groups * (group_size // 2 + 1)] of torch.uint8.
    """
    x = _rt.expect("x", x, torch.Tensor)
    group_size = _rt.expect("group_size", group_size, int)
    scale_rule = _rt.expect("scale_rule", scale_rule, str)
    rounding = _rt.expect("rounding", rounding, str)
    if generator is not None:
        generator = _rt.expect("generator", generator, torch.Generator)
    _generator_seed = _rt.draw_seed("generator", generator, x.device) if rounding == 'stochastic' else None
    if out is None:
        return (_run if _rt.is_plain_call(x, _generator_seed) else _call)(x, group_size, scale_rule, rounding, _generator_seed)
    _call_into(*_rt.expect_out("out", out, 1), x, group_size, scale_rule, rounding, _generator_seed)
    return out


def _describe(
    x: torch.Tensor,
    group_size: int,
    scale_rule: str,
    rounding: str,
    generator: torch.Tensor | None,
) -> _rt.Call:
    """Check the arguments, real or fake, and work out every size."""
    dtype = x.dtype
    OPERATOR.axes["dtype"].check(dtype, "the dtype of x")
    OPERATOR.axes["rounding"].check(rounding, "rounding")
    OPERATOR.axes["group_size"].check(group_size, "group_size")
    OPERATOR.axes["scale_rule"].check(scale_rule, "scale_rule")
    _rt.check_rank("x", x, "[rows..., K]", at_least=1)
    _rows_dims = x.shape[:-1]
    rows = _rt.product(_rows_dims)
    K = x.shape[-1]
    groups = _rt.ceil_div(K, group_size)
    _rt.check_tensor("x", x, (*_rows_dims, K), dtype, x.device)
    _rt.check_seed("generator_seed", generator, x.device, needed=rounding == 'stochastic')
    return _rt.Call(
        values={"dtype": dtype, "rounding": rounding, "group_size": group_size, "scale_rule": scale_rule, "rows": rows, "K": K, "groups": groups},
        outputs=[((*_rows_dims, groups * (group_size // 2 + 1)), torch.uint8)],
    )


def _layouts(rows: _typing.Any, K: _typing.Any, dtype: _typing.Any, rounding: _typing.Any, group_size: _typing.Any, scale_rule: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    _rows_dims = (rows,)
    return {
        "x": ((*_rows_dims, K), dtype),
    }


OPERATOR = _rt.Operator(
    name="mx4_quantize",
    module=__name__,
    module_file=__file__,
    binding=mx4_quantize,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._mx4.reference.quantize_interleaved",
    arguments=[
        _rt.Argument("x", "tensor", "Tensor x"),
        _rt.Argument("group_size", "axis", "int group_size=32", default=32),
        _rt.Argument("scale_rule", "axis", "str scale_rule=\"even\"", default="even"),
        _rt.Argument("rounding", "axis", "str rounding=\"nearest_away\"", default="nearest_away"),
        _rt.Argument("generator", "seed", "Tensor? generator_seed=None"),
    ],
    outputs=[
        _rt.Argument("packed", "tensor", "Tensor(packed_!) packed", mutated=True),
    ],
    integers=("rows", "K", "groups"),
    axes=[
        _rt.Axis(
            "dtype",
            "module",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/mx4_quantize.yaml:24",
        ),
        _rt.Axis(
            "rounding",
            "module",
            {"nearest_away": "nearest_away", "nearest_even": "nearest_even", "stochastic": "stochastic"},
            "specs/mx4_quantize.yaml:25",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/mx4_quantize.yaml:26",
        ),
        _rt.Axis(
            "group_size",
            "call",
            {8: "8", 16: "16", 32: "32", 64: "64", 128: "128", 256: "256", 512: "512", 1024: "1024"},
            "specs/mx4_quantize.yaml:27",
        ),
        _rt.Axis(
            "scale_rule",
            "call",
            {"floor": "floor", "even": "even", "nearest": "nearest", "ceil": "ceil", "rceil": "rceil"},
            "specs/mx4_quantize.yaml:28",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {16384: "16KiB"},
            "specs/mx4_quantize.yaml:29",
        ),
    ],
    library="mx4_quantize-{dtype}-{rounding}-warp{warp_size}",
)
_run: _typing.Callable[..., torch.Tensor] = _rt.register(OPERATOR)
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
