# Generated from specs/mx4_quantize.yaml by build.py. Do not edit.
"""The binding of mx4_quantize: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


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
    _direct = x is not None and _rt.is_plain_call(x)
    if not _direct:
        _rt.expect("x", x, torch.Tensor)
    if _type(group_size) is not int or not -(2**63) <= group_size < 2**63:
        group_size = _rt.expect("group_size", group_size, int)
    if _type(scale_rule) is not str:
        scale_rule = _rt.expect("scale_rule", scale_rule, str)
    if _type(rounding) is not str:
        rounding = _rt.expect("rounding", rounding, str)
    if generator is not None and (_type(generator) is not torch.Generator):
        generator = _rt.expect("generator", generator, torch.Generator)
    _generator_seed = _rt.draw_seed("generator", generator, x.device) if rounding == 'stochastic' else None
    if out is None:
        _result: torch.Tensor = (_run if _direct else _call)(x, group_size, scale_rule, rounding, _generator_seed)
        return _result
    _targets = _rt.expect_out("out", out, 1)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, x, group_size, scale_rule, rounding, _generator_seed)
    return out


def _measure(
    x: torch.Tensor,
    group_size: int,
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
    if rounding not in ("nearest_away", "nearest_even", "stochastic"):
        OPERATOR.axes["rounding"].check(rounding, "rounding")
    if group_size not in (8, 16, 32, 64, 128, 256, 512, 1024):
        OPERATOR.axes["group_size"].check(group_size, "group_size")
    if scale_rule not in ("floor", "even", "nearest", "ceil", "rceil"):
        OPERATOR.axes["scale_rule"].check(scale_rule, "scale_rule")
    _shape = x.shape
    if _len(_shape) < 1:
        raise _rt.wrong_shape("x", x, "[rows..., K]")
    _rows_dims = _shape[:-1]
    rows = _rt.product(_rows_dims)
    K = _shape[-1]
    groups = -(-K // group_size)
    _rt.check_seed("generator_seed", generator, _device, needed=rounding == 'stochastic')
    _size = groups * (group_size // 2 + 1)
    if _size < 0 or (_type(_size) is int and _size >= 2**63):
        raise _rt.bad_size("groups * (group_size // 2 + 1), a dimension of packed,", _size, 0, "specs/mx4_quantize.yaml:21")
    return (_device, dtype, _rows_dims, rows, K, groups)


def _describe(
    x: torch.Tensor,
    group_size: int,
    scale_rule: str,
    rounding: str,
    generator: torch.Tensor | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, dtype, _rows_dims, rows, K, groups) = _measure(x, group_size, scale_rule, rounding, generator, min, max)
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


def _run(
    x: torch.Tensor,
    group_size: int,
    scale_rule: str,
    rounding: str,
    generator: torch.Tensor | None,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, dtype, _rows_dims, rows, K, groups) = _measure(x, group_size, scale_rule, rounding, generator)
    _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), dtype, rounding, group_size, scale_rule)
    _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (x, group_size, scale_rule, rounding, generator))
    if _plan is _rt.REFERENCE:
        return _rt.run_reference(OPERATOR, (x, group_size, scale_rule, rounding, generator))
    _kernel = _plan[0]
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((x, group_size, scale_rule, rounding, generator), _out)

    if not x.is_contiguous():
        x = _rt.dense_copy(x)
    if generator is not None and (not generator.is_contiguous()):
        generator = _rt.dense_copy(generator)
    packed = _out[0] if _out and _out[0] is not None else _kernel.allocate((*_rows_dims, groups * (group_size // 2 + 1)), _rt.strides_of((*_rows_dims, groups * (group_size // 2 + 1))), torch.uint8)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            x.data_ptr(),
            0 if generator is None else generator.data_ptr(),
            packed.data_ptr(),
            rows,
            K,
            groups,
        ),
        (x, generator),
        (packed,),
    )
    return packed


OPERATOR = _rt.Operator(
    name="mx4_quantize",
    module=__name__,
    module_file=__file__,
    binding=mx4_quantize,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.mx4.reference.quantize_interleaved",
    arguments=[
        _rt.Argument("x", "tensor", torch.Tensor, "Tensor x"),
        _rt.Argument("group_size", "axis", int, "int group_size=32", default=32),
        _rt.Argument("scale_rule", "axis", str, "str scale_rule=\"even\"", default="even"),
        _rt.Argument("rounding", "axis", str, "str rounding=\"nearest_away\"", default="nearest_away"),
        _rt.Argument("generator", "seed", torch.Generator, "Tensor? generator_seed=None", optional=True),
    ],
    outputs=[
        _rt.Argument("packed", "tensor", torch.Tensor, "Tensor(packed_!) packed", mutated=True),
    ],
    settled=("dtype", "rounding", "group_size", "scale_rule"),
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
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPPqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
