# Generated from specs/mxfp4_moe.yaml by build.py. Do not edit.
"""The binding of mxfp4_moe: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

from ..shared import moe as _moe_shared

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def mxfp4_moe(
    x: torch.Tensor,
    top_k: int,
    inner: int,
    up: torch.Tensor,
    down: torch.Tensor,
    layer: _moe_shared.Layer,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """A mixture-of-experts layer on the panels of MXFP4 weights, for ws.moe.

    Args:
        x: [tokens, H].
        top_k:
        inner:
        up: [E, ceil_div(2 * inner, panel_rows), ceil_div(H, panel_depth), panel_bytes].
        down: [E, ceil_div(H, panel_rows), ceil_div(inner, panel_depth), panel_bytes].
        layer: All but x and the weights. A pair of narrow and wide arguments stands in for an axis, to keep variants few.
        out: Where to write the result.

    Returns:
        y: [tokens, H] of dtype.
    """
    (ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias, gpt_oss) = layer if _type(layer) is _moe_shared.Layer else _rt.expect("layer", layer, _moe_shared.Layer)
    _direct = x is not None and up is not None and down is not None and _rt.is_plain_call(x, up, down, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias) and not _rt.is_tracked(x, up, down, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias)
    if not _direct:
        _rt.expect("x", x, torch.Tensor)
        _rt.expect("up", up, torch.Tensor)
        _rt.expect("down", down, torch.Tensor)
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
    if _type(inner) is not int or not -(2**63) <= inner < 2**63:
        inner = _rt.expect("inner", inner, int)
    if _type(gpt_oss) is not bool:
        gpt_oss = _rt.expect("gpt_oss", gpt_oss, bool)
    if out is None:
        _result: torch.Tensor = (_run if _direct else _call)(x, top_k, inner, up, down, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias, gpt_oss)
        return _result
    _rt.check_no_grad("out", x, up, down, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias)
    _targets = _rt.expect_out("out", out, 1)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, x, top_k, inner, up, down, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias, gpt_oss)
    return out


def _measure(
    x: torch.Tensor,
    top_k: int,
    inner: int,
    up: torch.Tensor,
    down: torch.Tensor,
    ids: torch.Tensor | None,
    wide_ids: torch.Tensor | None,
    gates: torch.Tensor | None,
    wide_gates: torch.Tensor | None,
    up_bias: torch.Tensor | None,
    wide_up_bias: torch.Tensor | None,
    down_bias: torch.Tensor | None,
    wide_down_bias: torch.Tensor | None,
    gpt_oss: bool,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = x.device
    dtype = x.dtype
    if dtype not in (torch.bfloat16, torch.float16):
        OPERATOR.axes["dtype"].check(dtype, "the dtype of x")
    _shape = x.shape
    if _len(_shape) != 2:
        raise _rt.wrong_shape("x", x, "[tokens, H]")
    tokens = _shape[-2]
    H = _shape[-1]
    _shape = up.shape
    if _len(_shape) != 4:
        raise _rt.wrong_shape("up", up, "[E, ceil_div(2 * inner, panel_rows), ceil_div(H, panel_depth), panel_bytes]")
    E = _shape[-4]
    slots = tokens * top_k
    if _type(slots) is int and not -(2**63) <= slots < 2**63:
        raise _rt.bad_size("slots", slots, -(2**63), "specs/shared/moe.yaml:20")
    if not (1 <= E <= 65536):
        raise _rt.failed_check("a layer has 1 to 65536 experts", "1 <= E <= 65536", {"E": E})
    if not (max(tokens, slots) < 16777216):
        raise _rt.failed_check("tokens times k must be below 2^24", "max(tokens, slots) < 16777216", {"tokens": tokens, "slots": slots})
    if not (max(H, inner) < 268435456 and max(tokens, slots) * max(H, 2 * inner) < 17179869184):
        raise _rt.failed_check("the layer is too large", "max(H, inner) < 268435456 and max(tokens, slots) * max(H, 2 * inner) < 17179869184", {"H": H, "inner": inner, "tokens": tokens, "slots": slots})
    if not (H % 32 == 0 and inner % 32 == 0):
        raise _rt.failed_check("a row is whole groups", "H % scale_group == 0 and inner % scale_group == 0", {"H": H, "inner": inner})
    if up.dtype is not torch.uint8 or up.device != _device or up.shape != (E, -(-(2 * inner) // 64), -(-H // 128), 4352):
        _rt.check_tensor("up", up, (E, -(-(2 * inner) // 64), -(-H // 128), 4352), torch.uint8, _device)
    if down.dtype is not torch.uint8 or down.device != _device or down.shape != (E, -(-H // 64), -(-inner // 128), 4352):
        _rt.check_tensor("down", down, (E, -(-H // 64), -(-inner // 128), 4352), torch.uint8, _device)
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
    return (_device, dtype, tokens, H, E, slots)


def _describe(
    x: torch.Tensor,
    top_k: int,
    inner: int,
    up: torch.Tensor,
    down: torch.Tensor,
    ids: torch.Tensor | None,
    wide_ids: torch.Tensor | None,
    gates: torch.Tensor | None,
    wide_gates: torch.Tensor | None,
    up_bias: torch.Tensor | None,
    wide_up_bias: torch.Tensor | None,
    down_bias: torch.Tensor | None,
    wide_down_bias: torch.Tensor | None,
    gpt_oss: bool,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, dtype, tokens, H, E, slots) = _measure(x, top_k, inner, up, down, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias, gpt_oss, min, max)
    return _rt.Call(
        values={"dtype": dtype, "top_k": top_k, "inner": inner, "gpt_oss": gpt_oss, "tokens": tokens, "H": H, "E": E, "slots": slots},
        outputs=[((tokens, H), dtype)],
    )


def _layouts(tokens: _typing.Any, H: _typing.Any, E: _typing.Any, dtype: _typing.Any, top_k: _typing.Any, inner: _typing.Any, gpt_oss: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    return {
        "x": ((tokens, H), dtype),
        "up": ((E, -(-(2 * inner) // 64), -(-H // 128), 4352), torch.uint8),
        "down": ((E, -(-H // 64), -(-inner // 128), 4352), torch.uint8),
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
    inner: int,
    up: torch.Tensor,
    down: torch.Tensor,
    ids: torch.Tensor | None,
    wide_ids: torch.Tensor | None,
    gates: torch.Tensor | None,
    wide_gates: torch.Tensor | None,
    up_bias: torch.Tensor | None,
    wide_up_bias: torch.Tensor | None,
    down_bias: torch.Tensor | None,
    wide_down_bias: torch.Tensor | None,
    gpt_oss: bool,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, dtype, tokens, H, E, slots) = _sizes = _measure(x, top_k, inner, up, down, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias, gpt_oss)
    # Sizes that repeat exactly need neither buckets nor rules.
    _exact = (_sizes, _rt.overrides.current, _rt.raw_smem_limit(), top_k, inner, gpt_oss)
    if (_is_told := _plan) or not (_kernel := _PLANS.chosen.get(_exact)):
        _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), dtype, _rt.bucket(top_k), _rt.bucket(inner), gpt_oss, _rt.bucket(tokens), _rt.bucket(H), _rt.bucket(E), _rt.bucket(slots))
        _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (x, top_k, inner, up, down, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias, gpt_oss))
        if _plan is _rt.REFERENCE:
            return _rt.run_reference(OPERATOR, (x, top_k, inner, up, down, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias, gpt_oss))
        for _kernel in _plan:
            (engine, tile_m, tile_n) = _kernel.values
            if (
                (engine != 'wgmma_swapped' or inner > 0)
                and ((slots // tile_m + E) * -(-max(H, 2 * inner) // tile_n) < 268435456)
            ):
                break
        else:
            _PLANS.refuse((x, top_k, inner, up, down, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias, gpt_oss))
        if not _is_told:
            if len(_PLANS.chosen) >= _PLANS.limit:
                _PLANS.chosen.clear()
            _PLANS.chosen[_exact] = _kernel
    (engine, tile_m, tile_n) = _kernel.values
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((x, top_k, inner, up, down, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias, gpt_oss), _out)

    if not x.is_contiguous() or x.data_ptr() % 16:
        x = _rt.dense_copy(x)
    if not up.is_contiguous() or up.data_ptr() % 16:
        up = _rt.dense_copy(up)
    if not down.is_contiguous() or down.data_ptr() % 16:
        down = _rt.dense_copy(down)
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
            y.data_ptr(),
            top_k,
            inner,
            tokens,
            H,
            E,
            slots,
        ),
        (x, up, down, ids, wide_ids, gates, wide_gates, up_bias, wide_up_bias, down_bias, wide_down_bias),
        (y,),
    )
    return y


OPERATOR = _rt.Operator(
    name="mxfp4_moe",
    module=__name__,
    module_file=__file__,
    binding=mxfp4_moe,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.moe.reference.mxfp4_layer",
    cost="warpsmith._families.moe.cost.mxfp4_microseconds",
    arguments=[
        _rt.Argument("x", "tensor", torch.Tensor, "Tensor x", align=16),
        _rt.Argument("top_k", "int", int, "SymInt top_k"),
        _rt.Argument("inner", "int", int, "SymInt inner"),
        _rt.Argument("up", "tensor", torch.Tensor, "Tensor up", align=16),
        _rt.Argument("down", "tensor", torch.Tensor, "Tensor down", align=16),
        _rt.Argument("ids", "tensor", torch.Tensor, "Tensor? ids", optional=True),
        _rt.Argument("wide_ids", "tensor", torch.Tensor, "Tensor? wide_ids", optional=True),
        _rt.Argument("gates", "tensor", torch.Tensor, "Tensor? gates", optional=True),
        _rt.Argument("wide_gates", "tensor", torch.Tensor, "Tensor? wide_gates", optional=True),
        _rt.Argument("up_bias", "tensor", torch.Tensor, "Tensor? up_bias", optional=True),
        _rt.Argument("wide_up_bias", "tensor", torch.Tensor, "Tensor? wide_up_bias", optional=True),
        _rt.Argument("down_bias", "tensor", torch.Tensor, "Tensor? down_bias", optional=True),
        _rt.Argument("wide_down_bias", "tensor", torch.Tensor, "Tensor? wide_down_bias", optional=True),
        _rt.Argument("gpt_oss", "bool", bool, "bool gpt_oss", default=False),
    ],
    outputs=[
        _rt.Argument("y", "tensor", torch.Tensor, "Tensor(y_!) y", align=16, mutated=True),
    ],
    groups=[
        _rt.Group("layer", _moe_shared.Layer, 5),
    ],
    settled=("dtype",),
    variant_names=("engine", "tile_m", "tile_n"),
    axes=[
        _rt.Axis(
            "dtype",
            "module",
            {torch.bfloat16: "bfloat16", torch.float16: "float16"},
            "specs/shared/moe.yaml:26",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/mxfp4_moe.yaml:24",
        ),
        _rt.Axis(
            "engine",
            "call",
            {"wgmma_swapped": "wgmma_swapped", "mma": "mma", "plain": "plain"},
            "specs/mxfp4_moe.yaml:26",
        ),
        _rt.Axis(
            "tile_m",
            "call",
            {128: "128", 64: "64", 16: "16"},
            "specs/mxfp4_moe.yaml:26",
        ),
        _rt.Axis(
            "tile_n",
            "call",
            {256: "256", 128: "128", 64: "64"},
            "specs/mxfp4_moe.yaml:26",
        ),
        _rt.Axis(
            "cluster_m",
            "call",
            {1: "1"},
            "specs/mxfp4_moe.yaml:26",
        ),
        _rt.Axis(
            "cluster_n",
            "call",
            {1: "1"},
            "specs/mxfp4_moe.yaml:26",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {232448: "227KiB", 114688: "112KiB", 75776: "74KiB", 98304: "96KiB", 49152: "48KiB", 24576: "24KiB"},
            "specs/mxfp4_moe.yaml:26",
        ),
    ],
    tiles=[
        {"engine": "wgmma_swapped", "tile_m": 128, "tile_n": 256, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma_swapped", "tile_m": 64, "tile_n": 256, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma_swapped", "tile_m": 16, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 114688},
        {"engine": "wgmma_swapped", "tile_m": 16, "tile_n": 64, "cluster_m": 1, "cluster_n": 1, "smem_tier": 75776},
        {"engine": "mma", "tile_m": 128, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 98304},
        {"engine": "mma", "tile_m": 128, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 49152},
        {"engine": "mma", "tile_m": 16, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 24576},
        {"engine": "plain", "tile_m": 64, "tile_n": 64, "cluster_m": 1, "cluster_n": 1, "smem_tier": 24576},
    ],
    rules=[
        _rt.Rule(
            lambda engine, target: engine != 'wgmma_swapped' or 'wgmma' in target.features,
            "engine != wgmma_swapped or wgmma in target.features",
            "only Hopper has wgmma",
            "specs/mxfp4_moe.yaml:35",
        ),
        _rt.Rule(
            lambda engine, target, dtype: engine == 'wgmma_swapped' or (engine == 'mma') == ('tf32' in target.features or (dtype == torch.bfloat16 and 'fp8' in target.features)),
            "engine == wgmma_swapped or (engine == mma) == (tf32 in target.features or (dtype == bfloat16 and fp8 in target.features))",
            "as for mxfp4_mm",
            "specs/mxfp4_moe.yaml:36",
        ),
        _rt.Rule(
            lambda smem_tier, target: smem_tier != 49152 or target.smem_per_block < 98304,
            "smem_tier != 48KiB or target.smem_per_block < 96KiB",
            "two stages hide the decoding",
            "specs/mxfp4_moe.yaml:40",
        ),
        _rt.Rule(
            lambda engine, inner: engine != 'wgmma_swapped' or inner > 0,
            "engine != wgmma_swapped or inner > 0",
            "TMA needs something to copy",
            "specs/mxfp4_moe.yaml:41",
        ),
        _rt.Rule(
            lambda slots, tile_m, E, H, inner, tile_n: (slots // tile_m + E) * -(-max(H, 2 * inner) // tile_n) < 268435456,
            "(slots // tile_m + E) * ceil_div(max(H, 2 * inner), tile_n) < 268435456",
            "tiles are counted in 32 bits",
            "specs/mxfp4_moe.yaml:42",
        ),
    ],
    library="mxfp4_moe-{dtype}-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPPPPPPPqPPPPqqqqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
