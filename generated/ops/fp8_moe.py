# Generated from specs/fp8_moe.yaml by build.py. Do not edit.
"""The binding of fp8_moe: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

from ..shared import moe as _moe_shared

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def fp8_moe(
    x: torch.Tensor,
    top_k: int,
    up: torch.Tensor,
    down: torch.Tensor,
    up_scale: torch.Tensor,
    down_scale: torch.Tensor,
    layer: _moe_shared.Layer,
    accumulation: str,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """A mixture-of-experts layer on FP8 weights, for ws.moe.

    Args:
        x: [tokens, H].
        top_k:
        up: [E, 2 * inner, H].
        down: [E, H, inner].
        up_scale: [up_scales...].
        down_scale: [down_scales...].
        layer: All but x and the weights. A pair of narrow and wide arguments stands in for an axis, to keep variants few.
        accumulation:
        out: Where to write the result.

    Returns:
        y: [tokens, H] of dtype.
    """
    (ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias, gpt_oss) = layer if _type(layer) is _moe_shared.Layer else _rt.expect("layer", layer, _moe_shared.Layer)
    _direct = x is not None and up is not None and down is not None and up_scale is not None and down_scale is not None and _rt.is_plain_call(x, up, down, up_scale, down_scale, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias) and not _rt.is_tracked(x, up, down, up_scale, down_scale, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias)
    if not _direct:
        _rt.expect("x", x, torch.Tensor)
        _rt.expect("up", up, torch.Tensor)
        _rt.expect("down", down, torch.Tensor)
        _rt.expect("up_scale", up_scale, torch.Tensor)
        _rt.expect("down_scale", down_scale, torch.Tensor)
        _rt.expect_optional("ids", ids, torch.Tensor)
        _rt.expect_optional("wide_ids", wide_ids, torch.Tensor)
        _rt.expect_optional("gates", gates, torch.Tensor)
        _rt.expect_optional("wide_gates", wide_gates, torch.Tensor)
        _rt.expect_optional("up_bias", up_bias, torch.Tensor)
        _rt.expect_optional("wide_up_bias", wide_up_bias, torch.Tensor)
        _rt.expect_optional("down_bias", down_bias, torch.Tensor)
        _rt.expect_optional("wide_down_bias", wide_down_bias, torch.Tensor)
    if _type(top_k) is not int or not -(2**63) <= top_k < 2**63:
        top_k = _rt.expect("top_k", top_k, int)
    if _type(gpt_oss) is not bool:
        gpt_oss = _rt.expect("gpt_oss", gpt_oss, bool)
    if _type(accumulation) is not str:
        accumulation = _rt.expect("accumulation", accumulation, str)
    if out is None:
        _result: torch.Tensor = (_run if _direct else _call)(x, top_k, up, down, up_scale, down_scale, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias, gpt_oss, accumulation)
        return _result
    _rt.check_no_grad("out", x, up, down, up_scale, down_scale, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias)
    _targets = _rt.expect_out("out", out, 1)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, x, top_k, up, down, up_scale, down_scale, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias, gpt_oss, accumulation)
    return out


def _measure(
    x: torch.Tensor,
    top_k: int,
    up: torch.Tensor,
    down: torch.Tensor,
    up_scale: torch.Tensor,
    down_scale: torch.Tensor,
    ids: torch.Tensor | None,
    wide_ids: torch.Tensor | None,
    gates: torch.Tensor | None,
    wide_gates: torch.Tensor | None,
    up_bias: torch.Tensor | None,
    wide_up_bias: torch.Tensor | None,
    down_bias: torch.Tensor | None,
    wide_down_bias: torch.Tensor | None,
    gpt_oss: bool,
    accumulation: str,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = x.device
    dtype = x.dtype
    if dtype not in (torch.bfloat16, torch.float16):
        OPERATOR.axes["dtype"].check(dtype, "the dtype of x")
    fp8_dtype = up.dtype
    if fp8_dtype not in (torch.float8_e4m3fn, torch.float8_e4m3fnuz):
        OPERATOR.axes["fp8_dtype"].check(fp8_dtype, "the dtype of up")
    if accumulation not in ("promoted", "block_scaled"):
        OPERATOR.axes["accumulation"].check(accumulation, "accumulation")
    _shape = x.shape
    if _len(_shape) != 2:
        raise _rt.wrong_shape("x", x, "[tokens, H]")
    tokens = _shape[-2]
    H = _shape[-1]
    _shape = up.shape
    if _len(_shape) != 3:
        raise _rt.wrong_shape("up", up, "[E, 2 * inner, H]")
    E = _shape[-3]
    _shape = down.shape
    if _len(_shape) != 3:
        raise _rt.wrong_shape("down", down, "[E, H, inner]")
    inner = _shape[-1]
    _shape = up_scale.shape
    if _len(_shape) < 0:
        raise _rt.wrong_shape("up_scale", up_scale, "[up_scales...]")
    _up_scales_dims = _shape
    up_scales = _rt.product(_up_scales_dims)
    _shape = down_scale.shape
    if _len(_shape) < 0:
        raise _rt.wrong_shape("down_scale", down_scale, "[down_scales...]")
    _down_scales_dims = _shape
    down_scales = _rt.product(_down_scales_dims)
    slots = tokens * top_k
    if _type(slots) is int and not -(2**63) <= slots < 2**63:
        raise _rt.bad_size("slots", slots, -(2**63), "specs/shared/moe.yaml:20")
    if not (1 <= E <= 65536):
        raise _rt.failed_check("a layer has 1 to 65536 experts", "1 <= E <= 65536", {"E": E})
    if not (max(tokens, slots) < 16777216):
        raise _rt.failed_check("tokens times k must be below 2^24", "max(tokens, slots) < 16777216", {"tokens": tokens, "slots": slots})
    if not (max(H, inner) < 268435456 and max(tokens, slots) * max(H, 2 * inner) < 17179869184):
        raise _rt.failed_check("the layer is too large", "max(H, inner) < 268435456 and max(tokens, slots) * max(H, 2 * inner) < 17179869184", {"H": H, "inner": inner, "tokens": tokens, "slots": slots})
    if not (up_scales == E * -(-(2 * inner) // 128) * -(-H // 128) if accumulation == 'block_scaled' else up_scales == 1 or up_scales == E or up_scales == E * 2 * inner):
        raise _rt.failed_check("up_scale covers blocks, the tensor, experts or rows", "up_scales == E * ceil_div(2 * inner, scale_block) * ceil_div(H, scale_block) if accumulation == block_scaled else up_scales == 1 or up_scales == E or up_scales == E * 2 * inner", {"accumulation": accumulation, "up_scales": up_scales, "E": E, "inner": inner, "H": H})
    if not (down_scales == E * -(-H // 128) * -(-inner // 128) if accumulation == 'block_scaled' else down_scales == 1 or down_scales == E or down_scales == E * H):
        raise _rt.failed_check("down_scale covers blocks, the tensor, experts or rows", "down_scales == E * ceil_div(H, scale_block) * ceil_div(inner, scale_block) if accumulation == block_scaled else down_scales == 1 or down_scales == E or down_scales == E * H", {"accumulation": accumulation, "down_scales": down_scales, "E": E, "H": H, "inner": inner})
    if up.device != _device or up.shape != (E, 2 * inner, H):
        _rt.check_tensor("up", up, (E, 2 * inner, H), fp8_dtype, _device)
    if down.dtype is not fp8_dtype or down.device != _device or down.shape != (E, H, inner):
        _rt.check_tensor("down", down, (E, H, inner), fp8_dtype, _device)
    if up_scale.dtype is not torch.float32 or up_scale.device != _device:
        _rt.check_tensor("up_scale", up_scale, (*_up_scales_dims,), torch.float32, _device)
    if down_scale.dtype is not torch.float32 or down_scale.device != _device:
        _rt.check_tensor("down_scale", down_scale, (*_down_scales_dims,), torch.float32, _device)
    if ids is not None and (ids.dtype is not torch.int32 or ids.device != _device or ids.shape != (tokens, top_k)):
        _rt.check_tensor("ids", ids, (tokens, top_k), torch.int32, _device)
    if wide_ids is not None and (wide_ids.dtype is not torch.int64 or wide_ids.device != _device or wide_ids.shape != (tokens, top_k)):
        _rt.check_tensor("wide_ids", wide_ids, (tokens, top_k), torch.int64, _device)
    if gates is not None and (gates.dtype is not dtype or gates.device != _device or gates.shape != (tokens, top_k)):
        _rt.check_tensor("gates", gates, (tokens, top_k), dtype, _device)
    if wide_gates is not None and (wide_gates.dtype is not torch.float32 or wide_gates.device != _device or wide_gates.shape != (tokens, top_k)):
        _rt.check_tensor("wide_gates", wide_gates, (tokens, top_k), torch.float32, _device)
    if up_bias is not None and (up_bias.dtype is not dtype or up_bias.device != _device or up_bias.shape != (E, 2 * inner)):
        _rt.check_tensor("up_bias", up_bias, (E, 2 * inner), dtype, _device)
    if wide_up_bias is not None and (wide_up_bias.dtype is not torch.float32 or wide_up_bias.device != _device or wide_up_bias.shape != (E, 2 * inner)):
        _rt.check_tensor("wide_up_bias", wide_up_bias, (E, 2 * inner), torch.float32, _device)
    if down_bias is not None and (down_bias.dtype is not dtype or down_bias.device != _device or down_bias.shape != (E, H)):
        _rt.check_tensor("down_bias", down_bias, (E, H), dtype, _device)
    if wide_down_bias is not None and (wide_down_bias.dtype is not torch.float32 or wide_down_bias.device != _device or wide_down_bias.shape != (E, H)):
        _rt.check_tensor("wide_down_bias", wide_down_bias, (E, H), torch.float32, _device)
    return (_device, dtype, fp8_dtype, _up_scales_dims, _down_scales_dims, tokens, H, E, inner, up_scales, down_scales, slots)


def _describe(
    x: torch.Tensor,
    top_k: int,
    up: torch.Tensor,
    down: torch.Tensor,
    up_scale: torch.Tensor,
    down_scale: torch.Tensor,
    ids: torch.Tensor | None,
    wide_ids: torch.Tensor | None,
    gates: torch.Tensor | None,
    wide_gates: torch.Tensor | None,
    up_bias: torch.Tensor | None,
    wide_up_bias: torch.Tensor | None,
    down_bias: torch.Tensor | None,
    wide_down_bias: torch.Tensor | None,
    gpt_oss: bool,
    accumulation: str,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, dtype, fp8_dtype, _up_scales_dims, _down_scales_dims, tokens, H, E, inner, up_scales, down_scales, slots) = _measure(x, top_k, up, down, up_scale, down_scale, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias, gpt_oss, accumulation, min, max)
    return _rt.Call(
        values={"dtype": dtype, "fp8_dtype": fp8_dtype, "accumulation": accumulation, "top_k": top_k, "gpt_oss": gpt_oss, "tokens": tokens, "H": H, "E": E, "inner": inner, "up_scales": up_scales, "down_scales": down_scales, "slots": slots},
        outputs=[((tokens, H), dtype)],
    )


def _layouts(tokens: _typing.Any, H: _typing.Any, E: _typing.Any, inner: _typing.Any, up_scales: _typing.Any, down_scales: _typing.Any, dtype: _typing.Any, fp8_dtype: _typing.Any, accumulation: _typing.Any, top_k: _typing.Any, gpt_oss: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    _up_scales_dims = (up_scales,)
    _down_scales_dims = (down_scales,)
    return {
        "x": ((tokens, H), dtype),
        "up": ((E, 2 * inner, H), fp8_dtype),
        "down": ((E, H, inner), fp8_dtype),
        "up_scale": ((*_up_scales_dims,), torch.float32),
        "down_scale": ((*_down_scales_dims,), torch.float32),
        "ids": ((tokens, top_k), torch.int32),
        "wide_ids": ((tokens, top_k), torch.int64),
        "gates": ((tokens, top_k), dtype),
        "wide_gates": ((tokens, top_k), torch.float32),
        "up_bias": ((E, 2 * inner), dtype),
        "wide_up_bias": ((E, 2 * inner), torch.float32),
        "down_bias": ((E, H), dtype),
        "wide_down_bias": ((E, H), torch.float32),
    }


def _run(
    x: torch.Tensor,
    top_k: int,
    up: torch.Tensor,
    down: torch.Tensor,
    up_scale: torch.Tensor,
    down_scale: torch.Tensor,
    ids: torch.Tensor | None,
    wide_ids: torch.Tensor | None,
    gates: torch.Tensor | None,
    wide_gates: torch.Tensor | None,
    up_bias: torch.Tensor | None,
    wide_up_bias: torch.Tensor | None,
    down_bias: torch.Tensor | None,
    wide_down_bias: torch.Tensor | None,
    gpt_oss: bool,
    accumulation: str,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, dtype, fp8_dtype, _up_scales_dims, _down_scales_dims, tokens, H, E, inner, up_scales, down_scales, slots) = _sizes = _measure(x, top_k, up, down, up_scale, down_scale, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias, gpt_oss, accumulation)
    # Sizes that repeat exactly need neither buckets nor rules.
    _exact = (_sizes, _rt.overrides.current, _rt.raw_smem_limit(), top_k, gpt_oss, accumulation)
    if (_is_told := _plan) or not (_kernel := _PLANS.chosen.get(_exact)):
        _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), dtype, fp8_dtype, accumulation, _rt.bucket(top_k), gpt_oss, _rt.bucket(tokens), _rt.bucket(H), _rt.bucket(E), _rt.bucket(inner), _rt.bucket(up_scales), _rt.bucket(down_scales), _rt.bucket(slots))
        _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (x, top_k, up, down, up_scale, down_scale, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias, gpt_oss, accumulation))
        if _plan is _rt.REFERENCE:
            return _rt.run_reference(OPERATOR, (x, top_k, up, down, up_scale, down_scale, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias, gpt_oss, accumulation))
        for _kernel in _plan:
            (engine, tile_m, tile_n) = _kernel.values
            if (
                (engine != 'wgmma' or (H % 16 == 0 and inner % 16 == 0 and (inner > 0)))
                and ((slots // tile_m + E) * -(-max(H, 2 * inner) // tile_n) < 268435456)
            ):
                break
        else:
            _PLANS.refuse((x, top_k, up, down, up_scale, down_scale, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias, gpt_oss, accumulation))
        if not _is_told:
            if len(_PLANS.chosen) >= _PLANS.limit:
                _PLANS.chosen.clear()
            _PLANS.chosen[_exact] = _kernel
    (engine, tile_m, tile_n) = _kernel.values
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((x, top_k, up, down, up_scale, down_scale, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias, gpt_oss, accumulation), _out)

    if not x.is_contiguous() or x.data_ptr() % 16:
        x = _rt.dense_copy(x)
    if not up.is_contiguous() or up.data_ptr() % 16:
        up = _rt.dense_copy(up)
    if not down.is_contiguous() or down.data_ptr() % 16:
        down = _rt.dense_copy(down)
    if not up_scale.is_contiguous():
        up_scale = _rt.dense_copy(up_scale)
    if not down_scale.is_contiguous():
        down_scale = _rt.dense_copy(down_scale)
    if ids is not None and (not ids.is_contiguous()):
        ids = _rt.dense_copy(ids)
    if wide_ids is not None and (not wide_ids.is_contiguous()):
        wide_ids = _rt.dense_copy(wide_ids)
    if gates is not None and (not gates.is_contiguous()):
        gates = _rt.dense_copy(gates)
    if wide_gates is not None and (not wide_gates.is_contiguous()):
        wide_gates = _rt.dense_copy(wide_gates)
    if up_bias is not None and (not up_bias.is_contiguous()):
        up_bias = _rt.dense_copy(up_bias)
    if wide_up_bias is not None and (not wide_up_bias.is_contiguous()):
        wide_up_bias = _rt.dense_copy(wide_up_bias)
    if down_bias is not None and (not down_bias.is_contiguous()):
        down_bias = _rt.dense_copy(down_bias)
    if wide_down_bias is not None and (not wide_down_bias.is_contiguous()):
        wide_down_bias = _rt.dense_copy(wide_down_bias)
    y = _out[0] if _out and _out[0] is not None else _kernel.allocate((tokens, H), ((H or 1), 1), dtype)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            0 if ids is None else ids.data_ptr(),
            0 if wide_ids is None else wide_ids.data_ptr(),
            0 if gates is None else gates.data_ptr(),
            0 if wide_gates is None else wide_gates.data_ptr(),
            0 if up_bias is None else up_bias.data_ptr(),
            0 if wide_up_bias is None else wide_up_bias.data_ptr(),
            0 if down_bias is None else down_bias.data_ptr(),
            0 if wide_down_bias is None else wide_down_bias.data_ptr(),
            gpt_oss,
            x.data_ptr(),
            up.data_ptr(),
            down.data_ptr(),
            up_scale.data_ptr(),
            down_scale.data_ptr(),
            y.data_ptr(),
            top_k,
            tokens,
            H,
            E,
            inner,
            up_scales,
            down_scales,
            slots,
        ),
        (x, up, down, up_scale, down_scale, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias),
        (y,),
    )
    return y


OPERATOR = _rt.Operator(
    name="fp8_moe",
    module=__name__,
    module_file=__file__,
    binding=fp8_moe,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.moe.reference.fp8_layer",
    cost="warpsmith._families.moe.cost.fp8_microseconds",
    arguments=[
        _rt.Argument("x", "tensor", torch.Tensor, "Tensor x", align=16),
        _rt.Argument("top_k", "int", int, "SymInt top_k"),
        _rt.Argument("up", "tensor", torch.Tensor, "Tensor up", align=16),
        _rt.Argument("down", "tensor", torch.Tensor, "Tensor down", align=16),
        _rt.Argument("up_scale", "tensor", torch.Tensor, "Tensor up_scale"),
        _rt.Argument("down_scale", "tensor", torch.Tensor, "Tensor down_scale"),
        _rt.Argument("ids", "tensor", torch.Tensor, "Tensor? ids", optional=True),
        _rt.Argument("wide_ids", "tensor", torch.Tensor, "Tensor? wide_ids", optional=True),
        _rt.Argument("gates", "tensor", torch.Tensor, "Tensor? gates", optional=True),
        _rt.Argument("wide_gates", "tensor", torch.Tensor, "Tensor? wide_gates", optional=True),
        _rt.Argument("up_bias", "tensor", torch.Tensor, "Tensor? up_bias", optional=True),
        _rt.Argument("wide_up_bias", "tensor", torch.Tensor, "Tensor? wide_up_bias", optional=True),
        _rt.Argument("down_bias", "tensor", torch.Tensor, "Tensor? down_bias", optional=True),
        _rt.Argument("wide_down_bias", "tensor", torch.Tensor, "Tensor? wide_down_bias", optional=True),
        _rt.Argument("gpt_oss", "bool", bool, "bool gpt_oss", default=False),
        _rt.Argument("accumulation", "axis", str, "str accumulation"),
    ],
    outputs=[
        _rt.Argument("y", "tensor", torch.Tensor, "Tensor(y_!) y", align=16, mutated=True),
    ],
    groups=[
        _rt.Group("layer", _moe_shared.Layer, 6),
    ],
    settled=("dtype", "fp8_dtype", "accumulation"),
    variant_names=("engine", "tile_m", "tile_n"),
    axes=[
        _rt.Axis(
            "dtype",
            "module",
            {torch.bfloat16: "bfloat16", torch.float16: "float16"},
            "specs/shared/moe.yaml:26",
        ),
        _rt.Axis(
            "fp8_dtype",
            "module",
            {torch.float8_e4m3fn: "float8_e4m3fn", torch.float8_e4m3fnuz: "float8_e4m3fnuz"},
            "specs/fp8_moe.yaml:33",
        ),
        _rt.Axis(
            "accumulation",
            "module",
            {"promoted": "promoted", "block_scaled": "block_scaled"},
            "specs/fp8_moe.yaml:34",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/fp8_moe.yaml:35",
        ),
        _rt.Axis(
            "engine",
            "call",
            {"wgmma": "wgmma", "mma": "mma", "mma16": "mma16", "plain": "plain"},
            "specs/fp8_moe.yaml:37",
        ),
        _rt.Axis(
            "tile_m",
            "call",
            {128: "128", 64: "64", 16: "16"},
            "specs/fp8_moe.yaml:37",
        ),
        _rt.Axis(
            "tile_n",
            "call",
            {256: "256", 128: "128", 64: "64"},
            "specs/fp8_moe.yaml:37",
        ),
        _rt.Axis(
            "cluster_m",
            "call",
            {1: "1"},
            "specs/fp8_moe.yaml:37",
        ),
        _rt.Axis(
            "cluster_n",
            "call",
            {2: "2", 1: "1"},
            "specs/fp8_moe.yaml:37",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {232448: "227KiB", 114688: "112KiB", 49152: "48KiB", 24576: "24KiB"},
            "specs/fp8_moe.yaml:37",
        ),
    ],
    tiles=[
        {"engine": "wgmma", "tile_m": 128, "tile_n": 256, "cluster_m": 1, "cluster_n": 2, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 128, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 64, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 64, "tile_n": 64, "cluster_m": 1, "cluster_n": 1, "smem_tier": 114688},
        {"engine": "mma", "tile_m": 128, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 49152},
        {"engine": "mma", "tile_m": 16, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 24576},
        {"engine": "mma16", "tile_m": 128, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 49152},
        {"engine": "mma16", "tile_m": 16, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 24576},
        {"engine": "plain", "tile_m": 64, "tile_n": 64, "cluster_m": 1, "cluster_n": 1, "smem_tier": 24576},
    ],
    rules=[
        _rt.Rule(
            lambda engine, target, fp8_dtype: engine != 'wgmma' or ('wgmma' in target.features and fp8_dtype == torch.float8_e4m3fn),
            "engine != wgmma or (wgmma in target.features and fp8_dtype == float8_e4m3fn)",
            "only Hopper has wgmma, and only for the OCP format",
            "specs/fp8_moe.yaml:47",
        ),
        _rt.Rule(
            lambda engine, fp8_dtype, target: engine == 'wgmma' or (engine == 'mma') == (('fp8' if fp8_dtype == torch.float8_e4m3fn else 'fp8_fnuz') in target.features),
            "engine == wgmma or (engine == mma) == ((fp8 if fp8_dtype == float8_e4m3fn else fp8_fnuz) in target.features)",
            "the GPU's own instruction for this format comes first",
            "specs/fp8_moe.yaml:49",
        ),
        _rt.Rule(
            lambda engine, target: engine != 'mma16' or target.backend == 'cuda',
            "engine != mma16 or target.backend == cuda",
            "the float16 instruction is NVIDIA's",
            "specs/fp8_moe.yaml:51",
        ),
        _rt.Rule(
            lambda engine, target: engine != 'plain' or target.backend == 'hip',
            "engine != plain or target.backend == hip",
            "every NVIDIA GPU has something faster",
            "specs/fp8_moe.yaml:52",
        ),
        _rt.Rule(
            lambda engine, H, inner: engine != 'wgmma' or (H % 16 == 0 and inner % 16 == 0 and (inner > 0)),
            "engine != wgmma or (H % 16 == 0 and inner % 16 == 0 and inner > 0)",
            "TMA needs rows that start on 16 bytes",
            "specs/fp8_moe.yaml:53",
        ),
        _rt.Rule(
            lambda slots, tile_m, E, H, inner, tile_n: (slots // tile_m + E) * -(-max(H, 2 * inner) // tile_n) < 268435456,
            "(slots // tile_m + E) * ceil_div(max(H, 2 * inner), tile_n) < 268435456",
            "tiles are counted in 32 bits",
            "specs/fp8_moe.yaml:54",
        ),
    ],
    library="fp8_moe-{dtype}-{fp8_dtype}-{accumulation}-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPPPPPPPqPPPPPPqqqqqqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
