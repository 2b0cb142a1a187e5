# Generated from specs/f8f8bf16_rowwise_batched.yaml by build.py. Do not edit.
"""The binding of f8f8bf16_rowwise_batched: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def f8f8bf16_rowwise_batched(
    xq: torch.Tensor,
    wq: torch.Tensor,
    x_scale: torch.Tensor,
    w_scale: torch.Tensor,
    bias: torch.Tensor | None = None,
    use_fast_accum: bool = True,
    output: torch.Tensor | None = None,
    *,
    valid_rows: torch.Tensor | None = None,
) -> torch.Tensor:
    """A batch of FP8 matrix products with a scale for each row of both operands, rounded once to bfloat16.

    y[b, m, n] = x_scale[b, m] * w_scale[b, n] * sum(xq[b, m] * wq[b, n]) + bias[b, n]

    Args:
        xq: [B, M, K]. The activations.
        wq: [B, N, K]. The weights.
        x_scale: [B, M].
        w_scale: [B, N].
        bias: [B, N]. Or [N], for all batches.
        use_fast_accum: Leave the whole sum to Hopper's FP8 units, which keep about 14 bits.
        valid_rows: [B]. Rows from this count on come out as zeros.
        output: Where to write the result.

    Returns:
        y: [B, M, N] of torch.bfloat16.
    """
    _direct = xq is not None and wq is not None and x_scale is not None and w_scale is not None and _rt.is_plain_call(xq, wq, x_scale, w_scale, bias, valid_rows) and not _rt.is_tracked(xq, wq, x_scale, w_scale, bias, valid_rows)
    if not _direct:
        _rt.expect("xq", xq, torch.Tensor)
        _rt.expect("wq", wq, torch.Tensor)
        _rt.expect("x_scale", x_scale, torch.Tensor)
        _rt.expect("w_scale", w_scale, torch.Tensor)
        _rt.expect_optional("bias", bias, torch.Tensor)
        _rt.expect_optional("valid_rows", valid_rows, torch.Tensor)
    if _type(use_fast_accum) is not bool:
        use_fast_accum = _rt.expect("use_fast_accum", use_fast_accum, bool)
    if output is None:
        _result: torch.Tensor = (_run if _direct else _call)(xq, wq, x_scale, w_scale, bias, use_fast_accum, valid_rows)
        return _result
    _rt.check_no_grad("output", xq, wq, x_scale, w_scale, bias, valid_rows)
    _targets = _rt.expect_out("output", output, 1)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, xq, wq, x_scale, w_scale, bias, use_fast_accum, valid_rows)
    return output


def _measure(
    xq: torch.Tensor,
    wq: torch.Tensor,
    x_scale: torch.Tensor,
    w_scale: torch.Tensor,
    bias: torch.Tensor | None,
    use_fast_accum: bool,
    valid_rows: torch.Tensor | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = xq.device
    dtype = xq.dtype
    if dtype not in (torch.float8_e4m3fn, torch.float8_e4m3fnuz):
        OPERATOR.axes["dtype"].check(dtype, "the dtype of xq")
    if use_fast_accum not in (True, False):
        OPERATOR.axes["use_fast_accum"].check(use_fast_accum, "use_fast_accum")
    bias_dtype = bias.dtype if bias is not None else torch.float32
    if bias_dtype not in (torch.float32, torch.bfloat16):
        OPERATOR.axes["bias_dtype"].check(bias_dtype, "the dtype of bias")
    _shape = xq.shape
    if _len(_shape) != 3:
        raise _rt.wrong_shape("xq", xq, "[B, M, K]")
    B = _shape[-3]
    M = _shape[-2]
    K = _shape[-1]
    _shape = wq.shape
    if _len(_shape) != 3:
        raise _rt.wrong_shape("wq", wq, "[B, N, K]")
    N = _shape[-2]
    bias_rank = 0 if bias is None else bias.dim()
    if not (max(max(B, M), max(N, K)) < 1073741824):
        raise _rt.failed_check("each size must be below 2^30", "max(max(B, M), max(N, K)) < 1073741824", {"B": B, "M": M, "N": N, "K": K})
    if wq.dtype is not dtype or wq.device != _device or wq.shape != (B, N, K):
        _rt.check_tensor("wq", wq, (B, N, K), dtype, _device)
    if x_scale.dtype is not torch.float32 or x_scale.device != _device or x_scale.shape != (B, M):
        _rt.check_tensor("x_scale", x_scale, (B, M), torch.float32, _device)
    if w_scale.dtype is not torch.float32 or w_scale.device != _device or w_scale.shape != (B, N):
        _rt.check_tensor("w_scale", w_scale, (B, N), torch.float32, _device)
    if bias is not None and (bias.device != _device or bias.shape != (B, N)):
        _rt.check_tensor("bias", bias, (B, N), bias_dtype, _device, broadcast=True)
    if valid_rows is not None and (valid_rows.dtype is not torch.int32 or valid_rows.device != _device or valid_rows.shape != (B,)):
        _rt.check_tensor("valid_rows", valid_rows, (B,), torch.int32, _device)
    return (_device, dtype, bias_dtype, B, M, K, N, bias_rank)


def _describe(
    xq: torch.Tensor,
    wq: torch.Tensor,
    x_scale: torch.Tensor,
    w_scale: torch.Tensor,
    bias: torch.Tensor | None,
    use_fast_accum: bool,
    valid_rows: torch.Tensor | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, dtype, bias_dtype, B, M, K, N, bias_rank) = _measure(xq, wq, x_scale, w_scale, bias, use_fast_accum, valid_rows, min, max)
    return _rt.Call(
        values={"dtype": dtype, "use_fast_accum": use_fast_accum, "bias_dtype": bias_dtype, "B": B, "M": M, "K": K, "N": N, "bias_rank": bias_rank},
        outputs=[((B, M, N), torch.bfloat16)],
    )


def _layouts(B: _typing.Any, M: _typing.Any, K: _typing.Any, N: _typing.Any, dtype: _typing.Any, use_fast_accum: _typing.Any, bias_dtype: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    return {
        "xq": ((B, M, K), dtype),
        "wq": ((B, N, K), dtype),
        "x_scale": ((B, M), torch.float32),
        "w_scale": ((B, N), torch.float32),
        "bias": ((B, N), bias_dtype),
        "valid_rows": ((B,), torch.int32),
    }


def _run(
    xq: torch.Tensor,
    wq: torch.Tensor,
    x_scale: torch.Tensor,
    w_scale: torch.Tensor,
    bias: torch.Tensor | None,
    use_fast_accum: bool,
    valid_rows: torch.Tensor | None,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, dtype, bias_dtype, B, M, K, N, bias_rank) = _sizes = _measure(xq, wq, x_scale, w_scale, bias, use_fast_accum, valid_rows)
    # Sizes that repeat exactly need neither buckets nor rules.
    _exact = (_sizes, _rt.overrides.current, _rt.raw_smem_limit(), use_fast_accum)
    if (_is_told := _plan) or not (_kernel := _PLANS.chosen.get(_exact)):
        _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), dtype, use_fast_accum, bias_dtype, _rt.bucket(B), _rt.bucket(M), _rt.bucket(K), _rt.bucket(N), _rt.bucket(bias_rank))
        _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (xq, wq, x_scale, w_scale, bias, use_fast_accum, valid_rows))
        if _plan is _rt.REFERENCE:
            return _rt.run_reference(OPERATOR, (xq, wq, x_scale, w_scale, bias, use_fast_accum, valid_rows))
        for _kernel in _plan:
            (engine, splits, tile_m, tile_n) = _kernel.values
            if (
                (engine != 'wgmma' or (K % 16 == 0 and K > 0))
                and (splits == 1 or (K >= 128 * splits and B * M * N <= 16777216))
                and (B * splits * -(-M // tile_m) * -(-N // tile_n) < 268435456)
            ):
                break
        else:
            _PLANS.refuse((xq, wq, x_scale, w_scale, bias, use_fast_accum, valid_rows))
        if not _is_told:
            if len(_PLANS.chosen) >= _PLANS.limit:
                _PLANS.chosen.clear()
            _PLANS.chosen[_exact] = _kernel
    (engine, splits, tile_m, tile_n) = _kernel.values
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((xq, wq, x_scale, w_scale, bias, use_fast_accum, valid_rows), _out)

    if not xq.is_contiguous() or xq.data_ptr() % 16:
        xq = _rt.dense_copy(xq)
    if not wq.is_contiguous() or wq.data_ptr() % 16:
        wq = _rt.dense_copy(wq)
    if not x_scale.is_contiguous():
        x_scale = _rt.dense_copy(x_scale)
    if not w_scale.is_contiguous():
        w_scale = _rt.dense_copy(w_scale)
    if bias is not None and (not bias.is_contiguous()):
        bias = _rt.dense_copy(bias)
    if valid_rows is not None and (not valid_rows.is_contiguous()):
        valid_rows = _rt.dense_copy(valid_rows)
    y = _out[0] if _out and _out[0] is not None else _kernel.allocate((B, M, N), ((M or 1) * (N or 1), (N or 1), 1), torch.bfloat16)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            xq.data_ptr(),
            wq.data_ptr(),
            x_scale.data_ptr(),
            w_scale.data_ptr(),
            0 if bias is None else bias.data_ptr(),
            0 if valid_rows is None else valid_rows.data_ptr(),
            y.data_ptr(),
            B,
            M,
            K,
            N,
            bias_rank,
        ),
        (xq, wq, x_scale, w_scale, bias, valid_rows),
        (y,),
    )
    return y


OPERATOR = _rt.Operator(
    name="f8f8bf16_rowwise_batched",
    module=__name__,
    module_file=__file__,
    binding=f8f8bf16_rowwise_batched,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.fp8.reference.rowwise_batched",
    cost="warpsmith._families.fp8.cost.microseconds",
    out="output",
    arguments=[
        _rt.Argument("xq", "tensor", torch.Tensor, "Tensor xq", align=16),
        _rt.Argument("wq", "tensor", torch.Tensor, "Tensor wq", align=16),
        _rt.Argument("x_scale", "tensor", torch.Tensor, "Tensor x_scale"),
        _rt.Argument("w_scale", "tensor", torch.Tensor, "Tensor w_scale"),
        _rt.Argument("bias", "tensor", torch.Tensor, "Tensor? bias=None", optional=True),
        _rt.Argument("use_fast_accum", "axis", bool, "bool use_fast_accum=True", default=True),
        _rt.Argument("valid_rows", "tensor", torch.Tensor, "Tensor? valid_rows=None", optional=True),
    ],
    outputs=[
        _rt.Argument("y", "tensor", torch.Tensor, "Tensor(y_!) y", align=16, mutated=True),
    ],
    settled=("dtype", "use_fast_accum", "bias_dtype"),
    variant_names=("engine", "splits", "tile_m", "tile_n"),
    axes=[
        _rt.Axis(
            "dtype",
            "module",
            {torch.float8_e4m3fn: "float8_e4m3fn", torch.float8_e4m3fnuz: "float8_e4m3fnuz"},
            "specs/f8f8bf16_rowwise_batched.yaml:29",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/f8f8bf16_rowwise_batched.yaml:30",
        ),
        _rt.Axis(
            "use_fast_accum",
            "call",
            {True: "true", False: "false"},
            "specs/f8f8bf16_rowwise_batched.yaml:31",
        ),
        _rt.Axis(
            "bias_dtype",
            "call",
            {torch.float32: "float32", torch.bfloat16: "bfloat16"},
            "specs/f8f8bf16_rowwise_batched.yaml:32",
        ),
        _rt.Axis(
            "splits",
            "call",
            {1: "1", 2: "2", 4: "4", 8: "8"},
            "specs/f8f8bf16_rowwise_batched.yaml:33",
        ),
        _rt.Axis(
            "engine",
            "call",
            {"wgmma": "wgmma", "mma": "mma", "mma16": "mma16", "plain": "plain"},
            "specs/f8f8bf16_rowwise_batched.yaml:35",
        ),
        _rt.Axis(
            "tile_m",
            "call",
            {128: "128", 64: "64", 16: "16"},
            "specs/f8f8bf16_rowwise_batched.yaml:35",
        ),
        _rt.Axis(
            "tile_n",
            "call",
            {256: "256", 128: "128", 64: "64"},
            "specs/f8f8bf16_rowwise_batched.yaml:35",
        ),
        _rt.Axis(
            "stages",
            "call",
            {4: "4", 6: "6", 5: "5", 12: "12", 1: "1"},
            "specs/f8f8bf16_rowwise_batched.yaml:35",
        ),
        _rt.Axis(
            "cluster_m",
            "call",
            {2: "2", 1: "1"},
            "specs/f8f8bf16_rowwise_batched.yaml:35",
        ),
        _rt.Axis(
            "cluster_n",
            "call",
            {1: "1", 2: "2"},
            "specs/f8f8bf16_rowwise_batched.yaml:35",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {232448: "227KiB", 147456: "144KiB", 49152: "48KiB", 24576: "24KiB"},
            "specs/f8f8bf16_rowwise_batched.yaml:35",
        ),
    ],
    tiles=[
        {"engine": "wgmma", "tile_m": 128, "tile_n": 256, "stages": 4, "cluster_m": 2, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 128, "tile_n": 256, "stages": 4, "cluster_m": 1, "cluster_n": 2, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 128, "tile_n": 128, "stages": 6, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 64, "tile_n": 128, "stages": 5, "cluster_m": 1, "cluster_n": 1, "smem_tier": 147456},
        {"engine": "wgmma", "tile_m": 64, "tile_n": 64, "stages": 12, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "mma", "tile_m": 128, "tile_n": 128, "stages": 1, "cluster_m": 1, "cluster_n": 1, "smem_tier": 49152},
        {"engine": "mma", "tile_m": 16, "tile_n": 128, "stages": 1, "cluster_m": 1, "cluster_n": 1, "smem_tier": 24576},
        {"engine": "mma16", "tile_m": 128, "tile_n": 128, "stages": 1, "cluster_m": 1, "cluster_n": 1, "smem_tier": 49152},
        {"engine": "mma16", "tile_m": 16, "tile_n": 128, "stages": 1, "cluster_m": 1, "cluster_n": 1, "smem_tier": 24576},
        {"engine": "plain", "tile_m": 64, "tile_n": 64, "stages": 1, "cluster_m": 1, "cluster_n": 1, "smem_tier": 24576},
    ],
    rules=[
        _rt.Rule(
            lambda engine, target, dtype: engine != 'wgmma' or ('wgmma' in target.features and dtype == torch.float8_e4m3fn),
            "engine != wgmma or (wgmma in target.features and dtype == float8_e4m3fn)",
            "only Hopper has wgmma, and only for the OCP format",
            "specs/f8f8bf16_rowwise_batched.yaml:46",
        ),
        _rt.Rule(
            lambda engine, dtype, target: engine != 'mma' or ('fp8' if dtype == torch.float8_e4m3fn else 'fp8_fnuz') in target.features,
            "engine != mma or (fp8 if dtype == float8_e4m3fn else fp8_fnuz) in target.features",
            "the GPU needs a matrix instruction for this format",
            "specs/f8f8bf16_rowwise_batched.yaml:48",
        ),
        _rt.Rule(
            lambda engine, target: engine != 'mma16' or target.backend == 'cuda',
            "engine != mma16 or target.backend == cuda",
            "the float16 instruction is NVIDIA's",
            "specs/f8f8bf16_rowwise_batched.yaml:50",
        ),
        _rt.Rule(
            lambda engine, target: engine != 'plain' or target.backend == 'hip',
            "engine != plain or target.backend == hip",
            "every NVIDIA GPU has something faster",
            "specs/f8f8bf16_rowwise_batched.yaml:51",
        ),
        _rt.Rule(
            lambda splits, tile_m, tile_n: splits == 1 or (tile_m <= 64 and tile_n <= 128),
            "splits == 1 or (tile_m <= 64 and tile_n <= 128)",
            "a product that needs large tiles has enough of them",
            "specs/f8f8bf16_rowwise_batched.yaml:52",
        ),
        _rt.Rule(
            lambda engine, K: engine != 'wgmma' or (K % 16 == 0 and K > 0),
            "engine != wgmma or (K % 16 == 0 and K > 0)",
            "TMA needs rows that start on 16 bytes",
            "specs/f8f8bf16_rowwise_batched.yaml:53",
        ),
        _rt.Rule(
            lambda splits, K, B, M, N: splits == 1 or (K >= 128 * splits and B * M * N <= 16777216),
            "splits == 1 or (K >= step_bytes * splits and B * M * N <= 16777216)",
            "each split needs a step and scratch",
            "specs/f8f8bf16_rowwise_batched.yaml:54",
        ),
        _rt.Rule(
            lambda B, splits, M, tile_m, N, tile_n: B * splits * -(-M // tile_m) * -(-N // tile_n) < 268435456,
            "B * splits * ceil_div(M, tile_m) * ceil_div(N, tile_n) < 268435456",
            "tiles are counted in 32 bits",
            "specs/f8f8bf16_rowwise_batched.yaml:55",
        ),
    ],
    library="f8f8bf16_rowwise_batched-{dtype}-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPPPPPPqqqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
