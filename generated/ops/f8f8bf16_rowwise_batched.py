# Generated from specs/f8f8bf16_rowwise_batched.yaml by build.py. Do not edit.
"""The binding of f8f8bf16_rowwise_batched."""

import typing as _typing

import torch

import warpsmith._runtime as _rt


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
    xq = _rt.expect("xq", xq, torch.Tensor)
    wq = _rt.expect("wq", wq, torch.Tensor)
    x_scale = _rt.expect("x_scale", x_scale, torch.Tensor)
    w_scale = _rt.expect("w_scale", w_scale, torch.Tensor)
    if bias is not None:
        bias = _rt.expect("bias", bias, torch.Tensor)
    use_fast_accum = _rt.expect("use_fast_accum", use_fast_accum, bool)
    if valid_rows is not None:
        valid_rows = _rt.expect("valid_rows", valid_rows, torch.Tensor)
    if output is None:
        return (_run if _rt.is_plain_call(xq, wq, x_scale, w_scale, bias, valid_rows) else _call)(xq, wq, x_scale, w_scale, bias, use_fast_accum, valid_rows)
    _call_into(*_rt.expect_out("output", output, 1), xq, wq, x_scale, w_scale, bias, use_fast_accum, valid_rows)
    return output


def _describe(
    xq: torch.Tensor,
    wq: torch.Tensor,
    x_scale: torch.Tensor,
    w_scale: torch.Tensor,
    bias: torch.Tensor | None,
    use_fast_accum: bool,
    valid_rows: torch.Tensor | None,
) -> _rt.Call:
    """Check the arguments, real or fake, and work out every size."""
    dtype = xq.dtype
    OPERATOR.axes["dtype"].check(dtype, "the dtype of xq")
    OPERATOR.axes["use_fast_accum"].check(use_fast_accum, "use_fast_accum")
    bias_dtype = bias.dtype if bias is not None else torch.float32
    OPERATOR.axes["bias_dtype"].check(bias_dtype, "the dtype of bias")
    _rt.check_rank("xq", xq, "[B, M, K]", exactly=3)
    _rt.check_rank("wq", wq, "[B, N, K]", exactly=3)
    B = xq.shape[-3]
    M = xq.shape[-2]
    K = xq.shape[-1]
    N = wq.shape[-2]
    bias_rank = 0 if bias is None else bias.dim()
    _rt.check(torch.sym_max(torch.sym_max(B, M), torch.sym_max(N, K)) < 1073741824, "each size must be below 2^30", "max(max(B, M), max(N, K)) < 1073741824", {"B": B, "M": M, "N": N, "K": K})
    _rt.check_tensor("xq", xq, (B, M, K), dtype, xq.device)
    _rt.check_tensor("wq", wq, (B, N, K), dtype, xq.device)
    _rt.check_tensor("x_scale", x_scale, (B, M), torch.float32, xq.device)
    _rt.check_tensor("w_scale", w_scale, (B, N), torch.float32, xq.device)
    _rt.check_tensor("bias", bias, (B, N), bias_dtype, xq.device, broadcast=True)
    _rt.check_tensor("valid_rows", valid_rows, (B,), torch.int32, xq.device)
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


OPERATOR = _rt.Operator(
    name="f8f8bf16_rowwise_batched",
    module=__name__,
    module_file=__file__,
    binding=f8f8bf16_rowwise_batched,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._fp8.reference.rowwise_batched",
    cost="warpsmith._fp8.cost.microseconds",
    out="output",
    arguments=[
        _rt.Argument("xq", "tensor", "Tensor xq", align=16),
        _rt.Argument("wq", "tensor", "Tensor wq", align=16),
        _rt.Argument("x_scale", "tensor", "Tensor x_scale"),
        _rt.Argument("w_scale", "tensor", "Tensor w_scale"),
        _rt.Argument("bias", "tensor", "Tensor? bias=None"),
        _rt.Argument("use_fast_accum", "axis", "bool use_fast_accum=True", default=True),
        _rt.Argument("valid_rows", "tensor", "Tensor? valid_rows=None"),
    ],
    outputs=[
        _rt.Argument("y", "tensor", "Tensor(y_!) y", align=16, mutated=True),
    ],
    workspaces=lambda B, M, N, splits: [
        ((splits, B, M, N), torch.float32) if splits > 1 else None,  # partials
    ],
    integers=("B", "M", "K", "N", "bias_rank"),
    axes=[
        _rt.Axis(
            "dtype",
            "module",
            {torch.float8_e4m3fn: "float8_e4m3fn", torch.float8_e4m3fnuz: "float8_e4m3fnuz"},
            "specs/f8f8bf16_rowwise_batched.yaml:30",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/f8f8bf16_rowwise_batched.yaml:31",
        ),
        _rt.Axis(
            "use_fast_accum",
            "call",
            {True: "true", False: "false"},
            "specs/f8f8bf16_rowwise_batched.yaml:32",
        ),
        _rt.Axis(
            "bias_dtype",
            "call",
            {torch.float32: "float32", torch.bfloat16: "bfloat16"},
            "specs/f8f8bf16_rowwise_batched.yaml:33",
        ),
        _rt.Axis(
            "splits",
            "call",
            {1: "1", 2: "2", 4: "4", 8: "8"},
            "specs/f8f8bf16_rowwise_batched.yaml:34",
        ),
        _rt.Axis(
            "engine",
            "call",
            {"wgmma": "wgmma", "mma": "mma", "mma16": "mma16", "plain": "plain"},
            "specs/f8f8bf16_rowwise_batched.yaml:36",
        ),
        _rt.Axis(
            "tile_m",
            "call",
            {128: "128", 64: "64", 16: "16"},
            "specs/f8f8bf16_rowwise_batched.yaml:36",
        ),
        _rt.Axis(
            "tile_n",
            "call",
            {256: "256", 128: "128", 64: "64"},
            "specs/f8f8bf16_rowwise_batched.yaml:36",
        ),
        _rt.Axis(
            "stages",
            "call",
            {4: "4", 6: "6", 5: "5", 12: "12", 1: "1"},
            "specs/f8f8bf16_rowwise_batched.yaml:36",
        ),
        _rt.Axis(
            "cluster_m",
            "call",
            {2: "2", 1: "1"},
            "specs/f8f8bf16_rowwise_batched.yaml:36",
        ),
        _rt.Axis(
            "cluster_n",
            "call",
            {1: "1", 2: "2"},
            "specs/f8f8bf16_rowwise_batched.yaml:36",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {232448: "227KiB", 147456: "144KiB", 49152: "48KiB", 24576: "24KiB"},
            "specs/f8f8bf16_rowwise_batched.yaml:36",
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
            "specs/f8f8bf16_rowwise_batched.yaml:47",
        ),
        _rt.Rule(
            lambda engine, dtype, target: engine != 'mma' or ('fp8' if dtype == torch.float8_e4m3fn else 'fp8_fnuz') in target.features,
            "engine != mma or (fp8 if dtype == float8_e4m3fn else fp8_fnuz) in target.features",
            "the GPU needs a matrix instruction for this format",
            "specs/f8f8bf16_rowwise_batched.yaml:49",
        ),
        _rt.Rule(
            lambda engine, target: engine != 'mma16' or target.backend == 'cuda',
            "engine != mma16 or target.backend == cuda",
            "the float16 instruction is NVIDIA's",
            "specs/f8f8bf16_rowwise_batched.yaml:51",
        ),
        _rt.Rule(
            lambda engine, target: engine != 'plain' or target.backend == 'hip',
            "engine != plain or target.backend == hip",
            "every NVIDIA GPU has something faster",
            "specs/f8f8bf16_rowwise_batched.yaml:52",
        ),
        _rt.Rule(
            lambda splits, tile_m, tile_n: splits == 1 or (tile_m <= 64 and tile_n <= 128),
            "splits == 1 or (tile_m <= 64 and tile_n <= 128)",
            "a product that needs large tiles has enough of them",
            "specs/f8f8bf16_rowwise_batched.yaml:53",
        ),
        _rt.Rule(
            lambda engine, K: engine != 'wgmma' or (K % 16 == 0 and K > 0),
            "engine != wgmma or (K % 16 == 0 and K > 0)",
            "the copy engine needs rows that start on 16 bytes",
            "specs/f8f8bf16_rowwise_batched.yaml:54",
        ),
        _rt.Rule(
            lambda splits, K, B, M, N: splits == 1 or (K >= 128 * splits and B * M * N <= 16777216),
            "splits == 1 or (K >= 128 * splits and B * M * N <= 16777216)",
            "each split needs a step and a workspace",
            "specs/f8f8bf16_rowwise_batched.yaml:55",
        ),
        _rt.Rule(
            lambda B, splits, M, tile_m, N, tile_n: B * splits * _rt.ceil_div(M, tile_m) * _rt.ceil_div(N, tile_n) < 268435456,
            "B * splits * ceil_div(M, tile_m) * ceil_div(N, tile_n) < 268435456",
            "tiles are counted in 32 bits",
            "specs/f8f8bf16_rowwise_batched.yaml:56",
        ),
    ],
    library="f8f8bf16_rowwise_batched-{dtype}-warp{warp_size}",
)
_run: _typing.Callable[..., torch.Tensor] = _rt.register(OPERATOR)
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
