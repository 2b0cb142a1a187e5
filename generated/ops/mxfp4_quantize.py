# Generated from specs/mxfp4_quantize.yaml by build.py. Do not edit.
"""The binding of mxfp4_quantize: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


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
    _direct = x is not None and _rt.is_plain_call(x) and not _rt.is_tracked(x)
    if not _direct:
        _rt.expect("x", x, torch.Tensor)
    if _type(scale_rule) is not str:
        scale_rule = _rt.expect("scale_rule", scale_rule, str)
    if _type(rounding) is not str:
        rounding = _rt.expect("rounding", rounding, str)
    if generator is not None and (_type(generator) is not torch.Generator):
        generator = _rt.expect("generator", generator, torch.Generator)
    _generator_seed = _rt.draw_seed("generator", generator, x.device) if rounding == 'stochastic' else None
    if out is None:
        _result: tuple[torch.Tensor, torch.Tensor] = (_run if _direct else _call)(x, scale_rule, rounding, _generator_seed)
        return _result
    _rt.check_no_grad("out", x)
    _targets = _rt.expect_out("out", out, 2)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, x, scale_rule, rounding, _generator_seed)
    return out


def _measure(
    x: torch.Tensor,
    scale_rule: str,
    rounding: str,
    generator: torch.Tensor | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = x.device
    dtype = x.dtype
    if dtype not in (torch.float32, torch.float16, torch.bfloat16):
        OPERATOR.axes["dtype"].check(dtype, "the dtype of x")
    if scale_rule not in ("floor", "even", "nearest", "ceil", "rceil"):
        OPERATOR.axes["scale_rule"].check(scale_rule, "scale_rule")
    if rounding not in ("nearest_away", "nearest_even", "stochastic"):
        OPERATOR.axes["rounding"].check(rounding, "rounding")
    _shape = x.shape
    if _len(_shape) < 1:
        raise _rt.wrong_shape("x", x, "[rows..., K]")
    _rows_dims = _shape[:-1]
    rows = _rt.product(_rows_dims)
    K = _shape[-1]
    groups = -(-K // 32)
    _rt.check_seed("generator_seed", generator, _device, needed=rounding == 'stochastic')
    _size = groups * 16
    if _size < 0 or (_type(_size) is int and _size >= 2**63):
        raise _rt.bad_size("groups * 16, a dimension of data,", _size, 0, "specs/mxfp4_quantize.yaml:20")
    return (_device, dtype, _rows_dims, rows, K, groups)


def _describe(
    x: torch.Tensor,
    scale_rule: str,
    rounding: str,
    generator: torch.Tensor | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, dtype, _rows_dims, rows, K, groups) = _measure(x, scale_rule, rounding, generator, min, max)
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


def _run(
    x: torch.Tensor,
    scale_rule: str,
    rounding: str,
    generator: torch.Tensor | None,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, dtype, _rows_dims, rows, K, groups) = _measure(x, scale_rule, rounding, generator)
    _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), dtype, scale_rule, rounding)
    _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (x, scale_rule, rounding, generator))
    if _plan is _rt.REFERENCE:
        return _rt.run_reference(OPERATOR, (x, scale_rule, rounding, generator))
    _kernel = _plan[0]
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((x, scale_rule, rounding, generator), _out)

    if not x.is_contiguous():
        x = _rt.dense_copy(x)
    if generator is not None and (not generator.is_contiguous()):
        generator = _rt.dense_copy(generator)
    data = _out[0] if _out and _out[0] is not None else _kernel.allocate((*_rows_dims, groups * 16), _rt.strides_of((*_rows_dims, groups * 16)), torch.float4_e2m1fn_x2)
    scales = _out[1] if _out and _out[1] is not None else _kernel.allocate((*_rows_dims, groups), _rt.strides_of((*_rows_dims, groups)), torch.float8_e8m0fnu)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            x.data_ptr(),
            0 if generator is None else generator.data_ptr(),
            data.data_ptr(),
            scales.data_ptr(),
            rows,
            K,
            groups,
        ),
        (x, generator),
        (data, scales),
    )
    return data, scales


OPERATOR = _rt.Operator(
    name="mxfp4_quantize",
    module=__name__,
    module_file=__file__,
    binding=mxfp4_quantize,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.mx4.reference.quantize_planar",
    arguments=[
        _rt.Argument("x", "tensor", torch.Tensor, "Tensor x"),
        _rt.Argument("scale_rule", "axis", str, "str scale_rule=\"floor\"", default="floor"),
        _rt.Argument("rounding", "axis", str, "str rounding=\"nearest_even\"", default="nearest_even"),
        _rt.Argument("generator", "seed", torch.Generator, "Tensor? generator_seed=None", optional=True),
    ],
    outputs=[
        _rt.Argument("data", "tensor", torch.Tensor, "Tensor(data_!) data", align=16, mutated=True),
        _rt.Argument("scales", "tensor", torch.Tensor, "Tensor(scales_!) scales", mutated=True),
    ],
    settled=("dtype", "scale_rule", "rounding"),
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
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPPPqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., tuple[torch.Tensor, torch.Tensor]] = _rt.overload(OPERATOR, "default")
