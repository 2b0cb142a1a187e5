# Generated from specs/mxfp4_mm.yaml by build.py. Do not edit.
"""The binding of mxfp4_mm: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def mxfp4_mm(
    x: torch.Tensor,
    N: int,
    panels: torch.Tensor,
    bias: torch.Tensor | None = None,
    wide_bias: torch.Tensor | None = None,
    offsets: torch.Tensor | None = None,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Dense or ragged rows times the panels of an MXFP4 weight, for ws.linear.

    Args:
        x: [M..., K].
        N:
        panels: [E..., ceil_div(N, panel_rows), ceil_div(K, panel_depth), panel_bytes].
        bias: [E..., N].
        wide_bias: [E..., N].
        offsets: [E].
        out: Where to write the result.

    Returns:
        y: [M..., N] of dtype.
    """
    _direct = x is not None and panels is not None and _rt.is_plain_call(x, panels, bias, wide_bias, offsets) and not _rt.is_tracked(x, panels, bias, wide_bias, offsets)
    if not _direct:
        _rt.expect("x", x, torch.Tensor)
        _rt.expect("panels", panels, torch.Tensor)
        _rt.expect_optional("bias", bias, torch.Tensor)
        _rt.expect_optional("wide_bias", wide_bias, torch.Tensor)
        _rt.expect_optional("offsets", offsets, torch.Tensor)
    if _type(N) is not int or not -(2**63) <= N < 2**63:
        N = _rt.expect("N", N, int)
    if out is None:
        _result: torch.Tensor = (_run if _direct else _call)(x, N, panels, bias, wide_bias, offsets)
        return _result
    _rt.check_no_grad("out", x, panels, bias, wide_bias, offsets)
    _targets = _rt.expect_out("out", out, 1)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, x, N, panels, bias, wide_bias, offsets)
    return out


def _measure(
    x: torch.Tensor,
    N: int,
    panels: torch.Tensor,
    bias: torch.Tensor | None,
    wide_bias: torch.Tensor | None,
    offsets: torch.Tensor | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = x.device
    dtype = x.dtype
    if dtype not in (torch.bfloat16, torch.float16):
        OPERATOR.axes["dtype"].check(dtype, "the dtype of x")
    _shape = x.shape
    if _len(_shape) < 1:
        raise _rt.wrong_shape("x", x, "[M..., K]")
    _M_dims = _shape[:-1]
    M = _rt.product(_M_dims)
    K = _shape[-1]
    _shape = panels.shape
    if _len(_shape) < 3:
        raise _rt.wrong_shape("panels", panels, "[E..., ceil_div(N, panel_rows), ceil_div(K, panel_depth), panel_bytes]")
    _E_dims = _shape[:-3]
    E = _rt.product(_E_dims)
    offsets_rank = 0 if offsets is None else offsets.dim()
    if not (max(max(E, M), max(N, K)) < 1073741824):
        raise _rt.failed_check("each size must be below 2^30", "max(max(E, M), max(N, K)) < 1073741824", {"E": E, "M": M, "N": N, "K": K})
    if not (K % 32 == 0):
        raise _rt.failed_check("a row is whole groups", "K % scale_group == 0", {"K": K})
    if not (E >= 1 if offsets_rank == 1 else E == 1):
        raise _rt.failed_check("there must be one group, or with offsets at least one", "E >= 1 if offsets_rank == 1 else E == 1", {"offsets_rank": offsets_rank, "E": E})
    if panels.dtype is not torch.uint8 or panels.device != _device or panels.shape != (*_E_dims, -(-N // 64), -(-K // 128), 4352):
        _rt.check_tensor("panels", panels, (*_E_dims, -(-N // 64), -(-K // 128), 4352), torch.uint8, _device)
    if bias is not None and (bias.dtype is not dtype or bias.device != _device or bias.shape != (*_E_dims, N)):
        _rt.check_tensor("bias", bias, (*_E_dims, N), dtype, _device)
    if wide_bias is not None and (wide_bias.dtype is not torch.float32 or wide_bias.device != _device or wide_bias.shape != (*_E_dims, N)):
        _rt.check_tensor("wide_bias", wide_bias, (*_E_dims, N), torch.float32, _device)
    if offsets is not None and (offsets.dtype is not torch.int32 or offsets.device != _device or offsets.shape != (E,)):
        _rt.check_tensor("offsets", offsets, (E,), torch.int32, _device, broadcast=True)
    _size = N
    if _size < 0 or (_type(_size) is int and _size >= 2**63):
        raise _rt.bad_size("N, a dimension of y,", _size, 0, "specs/mxfp4_mm.yaml:23")
    return (_device, dtype, _M_dims, _E_dims, M, K, E, offsets_rank)


def _describe(
    x: torch.Tensor,
    N: int,
    panels: torch.Tensor,
    bias: torch.Tensor | None,
    wide_bias: torch.Tensor | None,
    offsets: torch.Tensor | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, dtype, _M_dims, _E_dims, M, K, E, offsets_rank) = _measure(x, N, panels, bias, wide_bias, offsets, min, max)
    return _rt.Call(
        values={"dtype": dtype, "N": N, "M": M, "K": K, "E": E, "offsets_rank": offsets_rank},
        outputs=[((*_M_dims, N), dtype)],
    )


def _layouts(M: _typing.Any, K: _typing.Any, E: _typing.Any, dtype: _typing.Any, N: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    _M_dims = (M,)
    _E_dims = (E,)
    return {
        "x": ((*_M_dims, K), dtype),
        "panels": ((*_E_dims, -(-N // 64), -(-K // 128), 4352), torch.uint8),
        "bias": ((*_E_dims, N), dtype),
        "wide_bias": ((*_E_dims, N), torch.float32),
        "offsets": ((E,), torch.int32),
    }


def _run(
    x: torch.Tensor,
    N: int,
    panels: torch.Tensor,
    bias: torch.Tensor | None,
    wide_bias: torch.Tensor | None,
    offsets: torch.Tensor | None,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, dtype, _M_dims, _E_dims, M, K, E, offsets_rank) = _sizes = _measure(x, N, panels, bias, wide_bias, offsets)
    # Sizes that repeat exactly need neither buckets nor rules.
    _exact = (_sizes, _rt.overrides.current, _rt.raw_smem_limit(), N)
    if (_is_told := _plan) or not (_kernel := _PLANS.chosen.get(_exact)):
        _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), dtype, _rt.bucket(N), _rt.bucket(M), _rt.bucket(K), _rt.bucket(E), _rt.bucket(offsets_rank))
        _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (x, N, panels, bias, wide_bias, offsets))
        if _plan is _rt.REFERENCE:
            return _rt.run_reference(OPERATOR, (x, N, panels, bias, wide_bias, offsets))
        for _kernel in _plan:
            (engine, splits, tile_m, tile_n) = _kernel.values
            if (
                (engine != 'wgmma_swapped' or K > 0)
                and (splits == 1 or offsets_rank == 0)
                and (splits == 1 or (K >= 128 * splits and M * N <= 16777216))
                and (splits * (M // tile_m + E) * -(-N // tile_n) < 268435456)
            ):
                break
        else:
            _PLANS.refuse((x, N, panels, bias, wide_bias, offsets))
        if not _is_told:
            if len(_PLANS.chosen) >= _PLANS.limit:
                _PLANS.chosen.clear()
            _PLANS.chosen[_exact] = _kernel
    (engine, splits, tile_m, tile_n) = _kernel.values
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((x, N, panels, bias, wide_bias, offsets), _out)

    if not x.is_contiguous() or x.data_ptr() % 16:
        x = _rt.dense_copy(x)
    if not panels.is_contiguous() or panels.data_ptr() % 16:
        panels = _rt.dense_copy(panels)
    if bias is not None and (not bias.is_contiguous()):
        bias = _rt.dense_copy(bias)
    if wide_bias is not None and (not wide_bias.is_contiguous()):
        wide_bias = _rt.dense_copy(wide_bias)
    if offsets is not None and (not offsets.is_contiguous()):
        offsets = _rt.dense_copy(offsets)
    y = _out[0] if _out and _out[0] is not None else _kernel.allocate((*_M_dims, N), _rt.strides_of((*_M_dims, N)), dtype)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            x.data_ptr(),
            panels.data_ptr(),
            0 if bias is None else bias.data_ptr(),
            0 if wide_bias is None else wide_bias.data_ptr(),
            0 if offsets is None else offsets.data_ptr(),
            y.data_ptr(),
            N,
            M,
            K,
            E,
            offsets_rank,
        ),
        (x, panels, bias, wide_bias, offsets),
        (y,),
    )
    return y


OPERATOR = _rt.Operator(
    name="mxfp4_mm",
    module=__name__,
    module_file=__file__,
    binding=mxfp4_mm,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.mx4.reference.matmul",
    cost="warpsmith._families.mx4.cost.microseconds",
    arguments=[
        _rt.Argument("x", "tensor", torch.Tensor, "Tensor x", align=16),
        _rt.Argument("N", "int", int, "SymInt N"),
        _rt.Argument("panels", "tensor", torch.Tensor, "Tensor panels", align=16),
        _rt.Argument("bias", "tensor", torch.Tensor, "Tensor? bias=None", optional=True),
        _rt.Argument("wide_bias", "tensor", torch.Tensor, "Tensor? wide_bias=None", optional=True),
        _rt.Argument("offsets", "tensor", torch.Tensor, "Tensor? offsets=None", optional=True),
    ],
    outputs=[
        _rt.Argument("y", "tensor", torch.Tensor, "Tensor(y_!) y", align=16, mutated=True),
    ],
    settled=("dtype",),
    variant_names=("engine", "splits", "tile_m", "tile_n"),
    axes=[
        _rt.Axis(
            "dtype",
            "module",
            {torch.bfloat16: "bfloat16", torch.float16: "float16"},
            "specs/mxfp4_mm.yaml:26",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/mxfp4_mm.yaml:27",
        ),
        _rt.Axis(
            "splits",
            "call",
            {1: "1", 2: "2", 4: "4", 8: "8"},
            "specs/mxfp4_mm.yaml:28",
        ),
        _rt.Axis(
            "engine",
            "call",
            {"wgmma_swapped": "wgmma_swapped", "mma": "mma", "plain": "plain"},
            "specs/mxfp4_mm.yaml:30",
        ),
        _rt.Axis(
            "tile_m",
            "call",
            {128: "128", 64: "64", 16: "16"},
            "specs/mxfp4_mm.yaml:30",
        ),
        _rt.Axis(
            "tile_n",
            "call",
            {256: "256", 128: "128", 64: "64"},
            "specs/mxfp4_mm.yaml:30",
        ),
        _rt.Axis(
            "cluster_m",
            "call",
            {1: "1"},
            "specs/mxfp4_mm.yaml:30",
        ),
        _rt.Axis(
            "cluster_n",
            "call",
            {1: "1"},
            "specs/mxfp4_mm.yaml:30",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {232448: "227KiB", 114688: "112KiB", 75776: "74KiB", 98304: "96KiB", 49152: "48KiB", 24576: "24KiB"},
            "specs/mxfp4_mm.yaml:30",
        ),
    ],
    tiles=[
        {"engine": "wgmma_swapped", "tile_m": 128, "tile_n": 256, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma_swapped", "tile_m": 128, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma_swapped", "tile_m": 64, "tile_n": 256, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma_swapped", "tile_m": 64, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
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
            "specs/mxfp4_mm.yaml:41",
        ),
        _rt.Rule(
            lambda engine, target, dtype: engine == 'wgmma_swapped' or (engine == 'mma') == ('tf32' in target.features or (dtype == torch.bfloat16 and 'fp8' in target.features)),
            "engine == wgmma_swapped or (engine == mma) == (tf32 in target.features or (dtype == bfloat16 and fp8 in target.features))",
            "float16 needs TF32 units, and AMD's bfloat16 units flush denormals on GPUs that have no FP8 ones",
            "specs/mxfp4_mm.yaml:42",
        ),
        _rt.Rule(
            lambda splits, tile_m, tile_n: splits == 1 or tile_m == 16 or (tile_m == 64 and tile_n == 128),
            "splits == 1 or tile_m == 16 or (tile_m == 64 and tile_n == 128)",
            "a product that needs large tiles has enough of them",
            "specs/mxfp4_mm.yaml:46",
        ),
        _rt.Rule(
            lambda smem_tier, target: smem_tier != 49152 or target.smem_per_block < 98304,
            "smem_tier != 48KiB or target.smem_per_block < 96KiB",
            "two stages hide the decoding",
            "specs/mxfp4_mm.yaml:47",
        ),
        _rt.Rule(
            lambda engine, K: engine != 'wgmma_swapped' or K > 0,
            "engine != wgmma_swapped or K > 0",
            "TMA needs something to copy",
            "specs/mxfp4_mm.yaml:48",
        ),
        _rt.Rule(
            lambda splits, offsets_rank: splits == 1 or offsets_rank == 0,
            "splits == 1 or offsets_rank == 0",
            "the pass that adds the splits does not know a row's group",
            "specs/mxfp4_mm.yaml:49",
        ),
        _rt.Rule(
            lambda splits, K, M, N: splits == 1 or (K >= 128 * splits and M * N <= 16777216),
            "splits == 1 or (K >= panel_depth * splits and M * N <= 16777216)",
            "each split needs a step and scratch",
            "specs/mxfp4_mm.yaml:50",
        ),
        _rt.Rule(
            lambda splits, M, tile_m, E, N, tile_n: splits * (M // tile_m + E) * -(-N // tile_n) < 268435456,
            "splits * (M // tile_m + E) * ceil_div(N, tile_n) < 268435456",
            "tiles are counted in 32 bits",
            "specs/mxfp4_mm.yaml:51",
        ),
    ],
    library="mxfp4_mm-{dtype}-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPPPPPqqqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
