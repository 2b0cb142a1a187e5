# Generated from specs/mxfp4_quantize.yaml by build.py. Do not edit.
"""The binding of mxfp4_quantize."""

import typing as _typing

import torch

import warpsmith._runtime as _rt


def mxfp4_quantize(
    x: torch.Tensor,
    *,
    scale_rule: str = "floor",
    rounding: str = "nearest_even",
    generator: torch.Generator | None = None,
    out: tuple[torch.Tensor, torch.Tensor] | None = None,
) -> tuple[torch.Tensor, torch.Tensor]:
    """Quantise to OCP MXFP4 as PyTorch and torchao hold it: groups of 32, with data and scales apart.

    Groups run along the last dimension, and each row is zero-padded to whole groups.

    Args:
        x: [rows..., K]. The values to quantise.
        scale_rule: How a group's largest magnitude picks its scale.
        rounding: How a scaled element picks its code.
        generator: The source of stochastic rounding's noise.
        out: Where to write the result.

    Returns:
        data: [rows..., groups * 16] of torch.float4_e2m1fn_x2.
        scales: [rows..., groups] of torch.float8_e8m0fnu.
    """
    x = _rt.expect("x", x, torch.Tensor)
    scale_rule = _rt.expect("scale_rule", scale_rule, str)
    rounding = _rt.expect("rounding", rounding, str)
    if generator is not None:
        generator = _rt.expect("generator", generator, torch.Generator)
    _generator_seed = _rt.draw_seed("generator", generator, x.device) if rounding == 'stochastic' else None
    if out is None:
        return (_run if _rt.is_plain_call(x, _generator_seed) else _call)(x, scale_rule, rounding, _generator_seed)
    _call_into(*_rt.expect_out("out", out, 2), x, scale_rule, rounding, _generator_seed)
    return out


def _describe(
    x: torch.Tensor,
    scale_rule: str,
    rounding: str,
    generator: torch.Tensor | None,
) -> _rt.Call:
    """Check the arguments, real or fake, and work out every size."""
    dtype = x.dtype
    OPERATOR.axes["dtype"].check(dtype, "the dtype of x")
    OPERATOR.axes["scale_rule"].check(scale_rule, "scale_rule")
    OPERATOR.axes["rounding"].check(rounding, "rounding")
    _rt.check_rank("x", x, "[rows..., K]", at_least=1)
    _rows_dims = x.shape[:-1]
    rows = _rt.product(_rows_dims)
    K = x.shape[-1]
    groups = _rt.ceil_div(K, 32)
    _rt.check_tensor("x", x, (*_rows_dims, K), dtype, x.device)
    _rt.check_seed("generator_seed", generator, x.device, needed=rounding == 'stochastic')
    return _rt.Call(
        values={"dtype": dtype, "scale_rule": scale_rule, "rounding": rounding, "rows": rows, "K": K, "groups": groups},
        outputs=[((*_rows_dims, groups * 16), torch.float4_e2m1fn_x2), ((*_rows_dims, groups), torch.float8_e8m0fnu)],
    )


def _layouts(rows: _typing.Any, K: _typing.Any, dtype: _typing.Any, scale_rule: _typing.Any, rounding: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    _rows_dims = (rows,)
    return {
        "x": ((*_rows_dims, K), dtype),
    }


OPERATOR = _rt.Operator(
    name="mxfp4_quantize",
    module=__name__,
    module_file=__file__,
    binding=mxfp4_quantize,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._mx4.reference.quantize_planar",
    arguments=[
        _rt.Argument("x", "tensor", "Tensor x"),
        _rt.Argument("scale_rule", "axis", "str scale_rule=\"floor\"", default="floor"),
        _rt.Argument("rounding", "axis", "str rounding=\"nearest_even\"", default="nearest_even"),
        _rt.Argument("generator", "seed", "Tensor? generator_seed=None"),
    ],
    outputs=[
        _rt.Argument("data", "tensor", "Tensor(data_!) data", align=16, mutated=True),
        _rt.Argument("scales", "tensor", "Tensor(scales_!) scales", mutated=True),
    ],
    integers=("rows", "K", "groups"),
    axes=[
        _rt.Axis(
            "dtype",
            "module",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/mxfp4_quantize.yaml:24",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/mxfp4_quantize.yaml:25",
        ),
        _rt.Axis(
            "scale_rule",
            "call",
            {"floor": "floor", "even": "even", "nearest": "nearest", "ceil": "ceil", "rceil": "rceil"},
            "specs/mxfp4_quantize.yaml:26",
        ),
        _rt.Axis(
            "rounding",
            "call",
            {"nearest_away": "nearest_away", "nearest_even": "nearest_even", "stochastic": "stochastic"},
            "specs/mxfp4_quantize.yaml:27",
        ),
    ],
    library="mxfp4_quantize-{dtype}-warp{warp_size}",
)
_run: _typing.Callable[..., tuple[torch.Tensor, torch.Tensor]] = _rt.register(OPERATOR)
_call: _typing.Callable[..., tuple[torch.Tensor, torch.Tensor]] = _rt.overload(OPERATOR, "default")
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
