# Generated from specs/fp8_mm.yaml by build.py. Do not edit.
"""The binding of fp8_mm: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def fp8_mm(
    xq: torch.Tensor,
    wq: torch.Tensor,
    x_scale: torch.Tensor,
    w_scale: torch.Tensor,
    bias: torch.Tensor | None = None,
    wide_bias: torch.Tensor | None = None,
    offsets: torch.Tensor | None = None,
    *,
    x_blocks: bool = False,
    w_blocks: bool = False,
    accumulation: str = "promoted",
    out_dtype: torch.dtype = torch.bfloat16,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """An FP8 product of dense or ragged rows, for ws.fp8_mm, which reads from each scale's shape what it covers.

    Args:
        xq: [M..., K].
        wq: [E..., N, K].
        x_scale: [x_rows..., x_columns].
        w_scale: [w_scales...].
        bias: [E..., N].
        wide_bias: [E..., N].
        offsets: [E].
        x_blocks:
        w_blocks:
        accumulation:
        out_dtype:
        out: Where to write the result.

    Returns:
        y: [M..., N] of out_dtype.
    """
    _direct = xq is not None and wq is not None and x_scale is not None and w_scale is not None and _rt.is_plain_call(xq, wq, x_scale, w_scale, bias, wide_bias, offsets) and not _rt.is_tracked(xq, wq, x_scale, w_scale, bias, wide_bias, offsets)
    if not _direct:
        _rt.expect("xq", xq, torch.Tensor)
        _rt.expect("wq", wq, torch.Tensor)
        _rt.expect("x_scale", x_scale, torch.Tensor)
        _rt.expect("w_scale", w_scale, torch.Tensor)
        _rt.expect_optional("bias", bias, torch.Tensor)
        _rt.expect_optional("wide_bias", wide_bias, torch.Tensor)
        _rt.expect_optional("offsets", offsets, torch.Tensor)
    if _type(x_blocks) is not bool:
        x_blocks = _rt.expect("x_blocks", x_blocks, bool)
    if _type(w_blocks) is not bool:
        w_blocks = _rt.expect("w_blocks", w_blocks, bool)
    if _type(accumulation) is not str:
        accumulation = _rt.expect("accumulation", accumulation, str)
    if _type(out_dtype) is not torch.dtype:
        out_dtype = _rt.expect("out_dtype", out_dtype, torch.dtype)
    if out is None:
        _result: torch.Tensor = (_run if _direct else _call)(xq, wq, x_scale, w_scale, bias, wide_bias, offsets, x_blocks, w_blocks, accumulation, out_dtype)
        return _result
    _rt.check_no_grad("out", xq, wq, x_scale, w_scale, bias, wide_bias, offsets)
    _targets = _rt.expect_out("out", out, 1)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, xq, wq, x_scale, w_scale, bias, wide_bias, offsets, x_blocks, w_blocks, accumulation, out_dtype)
    return out


def _measure(
    xq: torch.Tensor,
    wq: torch.Tensor,
    x_scale: torch.Tensor,
    w_scale: torch.Tensor,
    bias: torch.Tensor | None,
    wide_bias: torch.Tensor | None,
    offsets: torch.Tensor | None,
    x_blocks: bool,
    w_blocks: bool,
    accumulation: str,
    out_dtype: torch.dtype,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = xq.device
    dtype = xq.dtype
    if dtype not in (torch.float8_e4m3fn, torch.float8_e4m3fnuz):
        OPERATOR.axes["dtype"].check(dtype, "the dtype of xq")
    if accumulation not in ("promoted", "fast", "block_scaled"):
        OPERATOR.axes["accumulation"].check(accumulation, "accumulation")
    if out_dtype not in (torch.bfloat16, torch.float16, torch.float32):
        OPERATOR.axes["out_dtype"].check(out_dtype, "out_dtype")
    _shape = xq.shape
    if _len(_shape) < 1:
        raise _rt.wrong_shape("xq", xq, "[M..., K]")
    _M_dims = _shape[:-1]
    M = _rt.product(_M_dims)
    K = _shape[-1]
    _shape = wq.shape
    if _len(_shape) < 2:
        raise _rt.wrong_shape("wq", wq, "[E..., N, K]")
    _E_dims = _shape[:-2]
    E = _rt.product(_E_dims)
    N = _shape[-2]
    _shape = x_scale.shape
    if _len(_shape) < 1:
        raise _rt.wrong_shape("x_scale", x_scale, "[x_rows..., x_columns]")
    _x_rows_dims = _shape[:-1]
    x_rows = _rt.product(_x_rows_dims)
    x_columns = _shape[-1]
    _shape = w_scale.shape
    if _len(_shape) < 0:
        raise _rt.wrong_shape("w_scale", w_scale, "[w_scales...]")
    _w_scales_dims = _shape
    w_scales = _rt.product(_w_scales_dims)
    offsets_rank = 0 if offsets is None else offsets.dim()
    k_blocks = -(-K // 128)
    n_blocks = -(-N // 128)
    straddled = 0 if K % 128 == 0 else 1 if K % 32 == 0 else 2
    if not (max(max(E, M), max(N, K)) < 1073741824):
        raise _rt.failed_check("each size must be below 2^30", "max(max(E, M), max(N, K)) < 1073741824", {"E": E, "M": M, "N": N, "K": K})
    if not (E >= 1 if offsets_rank == 1 else E == 1):
        raise _rt.failed_check("there must be one group, or with offsets at least one", "E >= 1 if offsets_rank == 1 else E == 1", {"offsets_rank": offsets_rank, "E": E})
    if not ((x_rows == M or x_rows == 1) and x_columns == (k_blocks if x_blocks else 1)):
        raise _rt.failed_check("x_scale covers blocks, the tensor or rows", "(x_rows == M or x_rows == 1) and x_columns == (k_blocks if x_blocks else 1)", {"x_rows": x_rows, "M": M, "x_columns": x_columns, "x_blocks": x_blocks, "k_blocks": k_blocks})
    if not (w_scales == E * n_blocks * k_blocks if w_blocks else w_scales == 1 or w_scales == E or w_scales == E * N):
        raise _rt.failed_check("w_scale covers blocks, the tensor, groups or rows", "w_scales == E * n_blocks * k_blocks if w_blocks else w_scales == 1 or w_scales == E or w_scales == E * N", {"w_blocks": w_blocks, "w_scales": w_scales, "E": E, "n_blocks": n_blocks, "k_blocks": k_blocks, "N": N})
    if not (accumulation == 'block_scaled' or not (x_blocks or w_blocks)):
        raise _rt.failed_check("block scales weigh each step", "accumulation == block_scaled or not (x_blocks or w_blocks)", {"accumulation": accumulation, "x_blocks": x_blocks, "w_blocks": w_blocks})
    if wq.dtype is not dtype or wq.device != _device or wq.shape != (*_E_dims, N, K):
        _rt.check_tensor("wq", wq, (*_E_dims, N, K), dtype, _device)
    if x_scale.dtype is not torch.float32 or x_scale.device != _device:
        _rt.check_tensor("x_scale", x_scale, (*_x_rows_dims, x_columns), torch.float32, _device)
    if w_scale.dtype is not torch.float32 or w_scale.device != _device:
        _rt.check_tensor("w_scale", w_scale, (*_w_scales_dims,), torch.float32, _device)
    if bias is not None and (bias.dtype is not out_dtype or bias.device != _device or bias.shape != (*_E_dims, N)):
        _rt.check_tensor("bias", bias, (*_E_dims, N), out_dtype, _device)
    if wide_bias is not None and (wide_bias.dtype is not torch.float32 or wide_bias.device != _device or wide_bias.shape != (*_E_dims, N)):
        _rt.check_tensor("wide_bias", wide_bias, (*_E_dims, N), torch.float32, _device)
    if offsets is not None and (offsets.dtype is not torch.int32 or offsets.device != _device or offsets.shape != (E,)):
        _rt.check_tensor("offsets", offsets, (E,), torch.int32, _device, broadcast=True)
    return (_device, dtype, _M_dims, _E_dims, _x_rows_dims, _w_scales_dims, M, K, E, N, x_rows, x_columns, w_scales, offsets_rank, k_blocks, n_blocks, straddled)


def _describe(
    xq: torch.Tensor,
    wq: torch.Tensor,
    x_scale: torch.Tensor,
    w_scale: torch.Tensor,
    bias: torch.Tensor | None,
    wide_bias: torch.Tensor | None,
    offsets: torch.Tensor | None,
    x_blocks: bool,
    w_blocks: bool,
    accumulation: str,
    out_dtype: torch.dtype,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, dtype, _M_dims, _E_dims, _x_rows_dims, _w_scales_dims, M, K, E, N, x_rows, x_columns, w_scales, offsets_rank, k_blocks, n_blocks, straddled) = _measure(xq, wq, x_scale, w_scale, bias, wide_bias, offsets, x_blocks, w_blocks, accumulation, out_dtype, min, max)
    return _rt.Call(
        values={"dtype": dtype, "accumulation": accumulation, "out_dtype": out_dtype, "x_blocks": x_blocks, "w_blocks": w_blocks, "M": M, "K": K, "E": E, "N": N, "x_rows": x_rows, "x_columns": x_columns, "w_scales": w_scales, "offsets_rank": offsets_rank, "k_blocks": k_blocks, "n_blocks": n_blocks, "straddled": straddled},
        outputs=[((*_M_dims, N), out_dtype)],
    )


def _layouts(M: _typing.Any, K: _typing.Any, E: _typing.Any, N: _typing.Any, x_rows: _typing.Any, x_columns: _typing.Any, w_scales: _typing.Any, dtype: _typing.Any, accumulation: _typing.Any, out_dtype: _typing.Any, x_blocks: _typing.Any, w_blocks: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    _M_dims = (M,)
    _E_dims = (E,)
    _x_rows_dims = (x_rows,)
    _w_scales_dims = (w_scales,)
    return {
        "xq": ((*_M_dims, K), dtype),
        "wq": ((*_E_dims, N, K), dtype),
        "x_scale": ((*_x_rows_dims, x_columns), torch.float32),
        "w_scale": ((*_w_scales_dims,), torch.float32),
        "bias": ((*_E_dims, N), out_dtype),
        "wide_bias": ((*_E_dims, N), torch.float32),
        "offsets": ((E,), torch.int32),
    }


def _run(
    xq: torch.Tensor,
    wq: torch.Tensor,
    x_scale: torch.Tensor,
    w_scale: torch.Tensor,
    bias: torch.Tensor | None,
    wide_bias: torch.Tensor | None,
    offsets: torch.Tensor | None,
    x_blocks: bool,
    w_blocks: bool,
    accumulation: str,
    out_dtype: torch.dtype,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, dtype, _M_dims, _E_dims, _x_rows_dims, _w_scales_dims, M, K, E, N, x_rows, x_columns, w_scales, offsets_rank, k_blocks, n_blocks, straddled) = _sizes = _measure(xq, wq, x_scale, w_scale, bias, wide_bias, offsets, x_blocks, w_blocks, accumulation, out_dtype)
    # Sizes that repeat exactly need neither buckets nor rules.
    _exact = (_sizes, _rt.overrides.current, _rt.raw_smem_limit(), x_blocks, w_blocks, accumulation, out_dtype)
    if (_is_told := _plan) or not (_kernel := _PLANS.chosen.get(_exact)):
        _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), dtype, accumulation, out_dtype, x_blocks, w_blocks, _rt.bucket(M), _rt.bucket(K), _rt.bucket(E), _rt.bucket(N), _rt.bucket(x_rows), _rt.bucket(x_columns), _rt.bucket(w_scales), _rt.bucket(offsets_rank), _rt.bucket(k_blocks), _rt.bucket(n_blocks), _rt.bucket(straddled))
        _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (xq, wq, x_scale, w_scale, bias, wide_bias, offsets, x_blocks, w_blocks, accumulation, out_dtype))
        if _plan is _rt.REFERENCE:
            return _rt.run_reference(OPERATOR, (xq, wq, x_scale, w_scale, bias, wide_bias, offsets, x_blocks, w_blocks, accumulation, out_dtype))
        for _kernel in _plan:
            (engine, splits, tile_m, tile_n) = _kernel.values
            if (
                (engine != 'wgmma' or (K % 16 == 0 and K > 0))
                and (splits == 1 or offsets_rank == 0)
                and (splits == 1 or (K >= 128 * splits and M * N <= 16777216))
                and (splits * (M // tile_m + E) * -(-N // tile_n) < 268435456)
            ):
                break
        else:
            _PLANS.refuse((xq, wq, x_scale, w_scale, bias, wide_bias, offsets, x_blocks, w_blocks, accumulation, out_dtype))
        if not _is_told:
            if len(_PLANS.chosen) >= _PLANS.limit:
                _PLANS.chosen.clear()
            _PLANS.chosen[_exact] = _kernel
    (engine, splits, tile_m, tile_n) = _kernel.values
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((xq, wq, x_scale, w_scale, bias, wide_bias, offsets, x_blocks, w_blocks, accumulation, out_dtype), _out)

    if not xq.is_contiguous() or xq.data_ptr() % 16:
        xq = _rt.dense_copy(xq)
    if not wq.is_contiguous() or wq.data_ptr() % 16:
        wq = _rt.dense_copy(wq)
    x_scale, _x_scale_strides = _rt.with_strides(OPERATOR.arguments[2], x_scale, 2)
    if not w_scale.is_contiguous():
        w_scale = _rt.dense_copy(w_scale)
    if bias is not None and (not bias.is_contiguous()):
        bias = _rt.dense_copy(bias)
    if wide_bias is not None and (not wide_bias.is_contiguous()):
        wide_bias = _rt.dense_copy(wide_bias)
    if offsets is not None and (not offsets.is_contiguous()):
        offsets = _rt.dense_copy(offsets)
    y = _out[0] if _out and _out[0] is not None else _kernel.allocate((*_M_dims, N), _rt.strides_of((*_M_dims, N)), out_dtype)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            xq.data_ptr(),
            wq.data_ptr(),
            x_scale.data_ptr(),
            w_scale.data_ptr(),
            0 if bias is None else bias.data_ptr(),
            0 if wide_bias is None else wide_bias.data_ptr(),
            0 if offsets is None else offsets.data_ptr(),
            y.data_ptr(),
            x_blocks,
            w_blocks,
            *_x_scale_strides,
            M,
            K,
            E,
            N,
            x_rows,
            x_columns,
            w_scales,
            offsets_rank,
            k_blocks,
            n_blocks,
            straddled,
        ),
        (xq, wq, x_scale, w_scale, bias, wide_bias, offsets),
        (y,),
    )
    return y


OPERATOR = _rt.Operator(
    name="fp8_mm",
    module=__name__,
    module_file=__file__,
    binding=fp8_mm,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.fp8.reference.matmul",
    cost="warpsmith._families.fp8.cost.ragged_microseconds",
    arguments=[
        _rt.Argument("xq", "tensor", torch.Tensor, "Tensor xq", align=16),
        _rt.Argument("wq", "tensor", torch.Tensor, "Tensor wq", align=16),
        _rt.Argument("x_scale", "tensor", torch.Tensor, "Tensor x_scale", layout="any"),
        _rt.Argument("w_scale", "tensor", torch.Tensor, "Tensor w_scale"),
        _rt.Argument("bias", "tensor", torch.Tensor, "Tensor? bias=None", optional=True),
        _rt.Argument("wide_bias", "tensor", torch.Tensor, "Tensor? wide_bias=None", optional=True),
        _rt.Argument("offsets", "tensor", torch.Tensor, "Tensor? offsets=None", optional=True),
        _rt.Argument("x_blocks", "bool", bool, "bool x_blocks=False", default=False),
        _rt.Argument("w_blocks", "bool", bool, "bool w_blocks=False", default=False),
        _rt.Argument("accumulation", "axis", str, "str accumulation=\"promoted\"", default="promoted"),
        _rt.Argument("out_dtype", "axis", torch.dtype, "ScalarType out_dtype=bfloat16", default=torch.bfloat16),
    ],
    outputs=[
        _rt.Argument("y", "tensor", torch.Tensor, "Tensor(y_!) y", align=16, mutated=True),
    ],
    settled=("dtype", "accumulation", "out_dtype"),
    variant_names=("engine", "splits", "tile_m", "tile_n"),
    axes=[
        _rt.Axis(
            "dtype",
            "module",
            {torch.float8_e4m3fn: "float8_e4m3fn", torch.float8_e4m3fnuz: "float8_e4m3fnuz"},
            "specs/fp8_mm.yaml:41",
        ),
        _rt.Axis(
            "accumulation",
            "module",
            {"promoted": "promoted", "fast": "fast", "block_scaled": "block_scaled"},
            "specs/fp8_mm.yaml:42",
        ),
        _rt.Axis(
            "out_dtype",
            "module",
            {torch.bfloat16: "bfloat16", torch.float16: "float16", torch.float32: "float32"},
            "specs/fp8_mm.yaml:43",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/fp8_mm.yaml:44",
        ),
        _rt.Axis(
            "splits",
            "call",
            {1: "1", 2: "2", 4: "4", 8: "8"},
            "specs/fp8_mm.yaml:45",
        ),
        _rt.Axis(
            "engine",
            "call",
            {"wgmma": "wgmma", "mma": "mma", "mma16": "mma16", "plain": "plain"},
            "specs/fp8_mm.yaml:47",
        ),
        _rt.Axis(
            "tile_m",
            "call",
            {128: "128", 64: "64", 16: "16"},
            "specs/fp8_mm.yaml:47",
        ),
        _rt.Axis(
            "tile_n",
            "call",
            {256: "256", 128: "128", 64: "64"},
            "specs/fp8_mm.yaml:47",
        ),
        _rt.Axis(
            "cluster_m",
            "call",
            {2: "2", 1: "1"},
            "specs/fp8_mm.yaml:47",
        ),
        _rt.Axis(
            "cluster_n",
            "call",
            {1: "1", 2: "2"},
            "specs/fp8_mm.yaml:47",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {232448: "227KiB", 98304: "96KiB", 49152: "48KiB", 24576: "24KiB"},
            "specs/fp8_mm.yaml:47",
        ),
    ],
    tiles=[
        {"engine": "wgmma", "tile_m": 128, "tile_n": 256, "cluster_m": 2, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 128, "tile_n": 256, "cluster_m": 1, "cluster_n": 2, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 128, "tile_n": 128, "cluster_m": 2, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 128, "tile_n": 128, "cluster_m": 1, "cluster_n": 2, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 64, "tile_n": 128, "cluster_m": 2, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 64, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 64, "tile_n": 64, "cluster_m": 2, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 64, "tile_n": 64, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "mma", "tile_m": 128, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 98304},
        {"engine": "mma", "tile_m": 128, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 49152},
        {"engine": "mma", "tile_m": 16, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 24576},
        {"engine": "mma16", "tile_m": 128, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 98304},
        {"engine": "mma16", "tile_m": 128, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 49152},
        {"engine": "mma16", "tile_m": 16, "tile_n": 128, "cluster_m": 1, "cluster_n": 1, "smem_tier": 24576},
        {"engine": "plain", "tile_m": 64, "tile_n": 64, "cluster_m": 1, "cluster_n": 1, "smem_tier": 24576},
    ],
    rules=[
        _rt.Rule(
            lambda engine, target, dtype: engine != 'wgmma' or ('wgmma' in target.features and dtype == torch.float8_e4m3fn),
            "engine != wgmma or (wgmma in target.features and dtype == float8_e4m3fn)",
            "only Hopper has wgmma, and only for the OCP format",
            "specs/fp8_mm.yaml:63",
        ),
        _rt.Rule(
            lambda engine, dtype, target: engine != 'mma' or ('fp8' if dtype == torch.float8_e4m3fn else 'fp8_fnuz') in target.features,
            "engine != mma or (fp8 if dtype == float8_e4m3fn else fp8_fnuz) in target.features",
            "the GPU needs a matrix instruction for this format",
            "specs/fp8_mm.yaml:65",
        ),
        _rt.Rule(
            lambda engine, target: engine != 'mma16' or target.backend == 'cuda',
            "engine != mma16 or target.backend == cuda",
            "the float16 instruction is NVIDIA's",
            "specs/fp8_mm.yaml:67",
        ),
        _rt.Rule(
            lambda engine, target: engine != 'plain' or target.backend == 'hip',
            "engine != plain or target.backend == hip",
            "every NVIDIA GPU has something faster",
            "specs/fp8_mm.yaml:68",
        ),
        _rt.Rule(
            lambda splits, tile_m, tile_n: splits == 1 or (tile_m <= 64 and tile_n <= 128),
            "splits == 1 or (tile_m <= 64 and tile_n <= 128)",
            "a product that needs large tiles has enough of them",
            "specs/fp8_mm.yaml:69",
        ),
        _rt.Rule(
            lambda splits, tile_n, cluster_m: splits == 1 or tile_n >= 64 * cluster_m,
            "splits == 1 or tile_n >= 64 * cluster_m",
            "the smallest pair is there to do without splits",
            "specs/fp8_mm.yaml:70",
        ),
        _rt.Rule(
            lambda engine, K: engine != 'wgmma' or (K % 16 == 0 and K > 0),
            "engine != wgmma or (K % 16 == 0 and K > 0)",
            "TMA needs rows that start on 16 bytes",
            "specs/fp8_mm.yaml:71",
        ),
        _rt.Rule(
            lambda splits, offsets_rank: splits == 1 or offsets_rank == 0,
            "splits == 1 or offsets_rank == 0",
            "the pass that adds the splits does not know a row's group",
            "specs/fp8_mm.yaml:72",
        ),
        _rt.Rule(
            lambda splits, K, M, N: splits == 1 or (K >= 128 * splits and M * N <= 16777216),
            "splits == 1 or (K >= step_bytes * splits and M * N <= 16777216)",
            "each split needs a step and scratch",
            "specs/fp8_mm.yaml:73",
        ),
        _rt.Rule(
            lambda splits, M, tile_m, E, N, tile_n: splits * (M // tile_m + E) * -(-N // tile_n) < 268435456,
            "splits * (M // tile_m + E) * ceil_div(N, tile_n) < 268435456",
            "tiles are counted in 32 bits",
            "specs/fp8_mm.yaml:74",
        ),
    ],
    library="fp8_mm-{dtype}-{accumulation}-{out_dtype}-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPPPPPPPqqqqqqqqqqqqqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
