# Generated from specs/tf32_mm.yaml by build.py. Do not edit.
"""The binding of tf32_mm: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def tf32_mm(
    a: torch.Tensor,
    b: torch.Tensor,
    bias: torch.Tensor | None = None,
    *,
    transpose_a: bool = False,
    transpose_b: bool = False,
    precision: str = "tf32",
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """A float32 matrix product on TF32 units, for ws.mm, which picks the precision and the layouts.

    Args:
        a: [a_rows, a_columns].
        b: [b_rows, b_columns].
        bias: [N].
        transpose_a:
        transpose_b:
        precision:
        out: Where to write the result.

    Returns:
        c: [M, N] of torch.float32.
    """
    _direct = a is not None and b is not None and _rt.is_plain_call(a, b, bias) and not _rt.is_tracked(a, b, bias)
    if not _direct:
        _rt.expect("a", a, torch.Tensor)
        _rt.expect("b", b, torch.Tensor)
        _rt.expect_optional("bias", bias, torch.Tensor)
    if _type(transpose_a) is not bool:
        transpose_a = _rt.expect("transpose_a", transpose_a, bool)
    if _type(transpose_b) is not bool:
        transpose_b = _rt.expect("transpose_b", transpose_b, bool)
    if _type(precision) is not str:
        precision = _rt.expect("precision", precision, str)
    if out is None:
        _result: torch.Tensor = (_run if _direct else _call)(a, b, bias, transpose_a, transpose_b, precision)
        return _result
    _rt.check_no_grad("out", a, b, bias)
    _targets = _rt.expect_out("out", out, 1)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, a, b, bias, transpose_a, transpose_b, precision)
    return out


def _measure(
    a: torch.Tensor,
    b: torch.Tensor,
    bias: torch.Tensor | None,
    transpose_a: bool,
    transpose_b: bool,
    precision: str,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = a.device
    if precision not in ("tf32", "tf32x3"):
        OPERATOR.axes["precision"].check(precision, "precision")
    _shape = a.shape
    if _len(_shape) != 2:
        raise _rt.wrong_shape("a", a, "[a_rows, a_columns]")
    a_rows = _shape[-2]
    a_columns = _shape[-1]
    _shape = b.shape
    if _len(_shape) != 2:
        raise _rt.wrong_shape("b", b, "[b_rows, b_columns]")
    b_rows = _shape[-2]
    b_columns = _shape[-1]
    M = a_columns if transpose_a else a_rows
    K = a_rows if transpose_a else a_columns
    N = b_rows if transpose_b else b_columns
    straddled = 0 if K % 32 == 0 else 1 if K % 8 == 0 else 2
    a_copies = 1 if transpose_a or K % 4 != 0 else 0
    b_copies = 2 if precision == 'tf32x3' else 1 if not transpose_b or K % 4 != 0 else 0
    swapped_copies = 2 if precision == 'tf32x3' else a_copies
    if not (K == (b_columns if transpose_b else b_rows)):
        raise _rt.failed_check("the inner sizes must agree", "K == (b_columns if transpose_b else b_rows)", {"K": K, "transpose_b": transpose_b, "b_columns": b_columns, "b_rows": b_rows})
    if not (M < 1073741824 and N < 1073741824 and (K < 1073741824)):
        raise _rt.failed_check("each size must be below 2^30", "M < 1073741824 and N < 1073741824 and K < 1073741824", {"M": M, "N": N, "K": K})
    if a.dtype is not torch.float32:
        _rt.check_tensor("a", a, (a_rows, a_columns), torch.float32, _device)
    if b.dtype is not torch.float32 or b.device != _device:
        _rt.check_tensor("b", b, (b_rows, b_columns), torch.float32, _device)
    if bias is not None and (bias.dtype is not torch.float32 or bias.device != _device or bias.shape != (N,)):
        _rt.check_tensor("bias", bias, (N,), torch.float32, _device)
    return (_device, a_rows, a_columns, b_rows, b_columns, M, K, N, straddled, a_copies, b_copies, swapped_copies)


def _describe(
    a: torch.Tensor,
    b: torch.Tensor,
    bias: torch.Tensor | None,
    transpose_a: bool,
    transpose_b: bool,
    precision: str,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, a_rows, a_columns, b_rows, b_columns, M, K, N, straddled, a_copies, b_copies, swapped_copies) = _measure(a, b, bias, transpose_a, transpose_b, precision, min, max)
    return _rt.Call(
        values={"precision": precision, "transpose_a": transpose_a, "transpose_b": transpose_b, "a_rows": a_rows, "a_columns": a_columns, "b_rows": b_rows, "b_columns": b_columns, "M": M, "K": K, "N": N, "straddled": straddled, "a_copies": a_copies, "b_copies": b_copies, "swapped_copies": swapped_copies},
        outputs=[((M, N), torch.float32)],
    )


def _layouts(a_rows: _typing.Any, a_columns: _typing.Any, b_rows: _typing.Any, b_columns: _typing.Any, precision: _typing.Any, transpose_a: _typing.Any, transpose_b: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    N = b_rows if transpose_b else b_columns
    return {
        "a": ((a_rows, a_columns), torch.float32),
        "b": ((b_rows, b_columns), torch.float32),
        "bias": ((N,), torch.float32),
    }


def _run(
    a: torch.Tensor,
    b: torch.Tensor,
    bias: torch.Tensor | None,
    transpose_a: bool,
    transpose_b: bool,
    precision: str,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, a_rows, a_columns, b_rows, b_columns, M, K, N, straddled, a_copies, b_copies, swapped_copies) = _sizes = _measure(a, b, bias, transpose_a, transpose_b, precision)
    # Sizes that repeat exactly need neither buckets nor rules.
    _exact = (_sizes, _rt.overrides.current, _rt.raw_smem_limit(), transpose_a, transpose_b, precision)
    if (_is_told := _plan) or not (_kernel := _PLANS.chosen.get(_exact)):
        _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), precision, transpose_a, transpose_b, _rt.bucket(a_rows), _rt.bucket(a_columns), _rt.bucket(b_rows), _rt.bucket(b_columns), _rt.bucket(M), _rt.bucket(K), _rt.bucket(N), _rt.bucket(straddled), _rt.bucket(a_copies), _rt.bucket(b_copies), _rt.bucket(swapped_copies))
        _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (a, b, bias, transpose_a, transpose_b, precision))
        if _plan is _rt.REFERENCE:
            return _rt.run_reference(OPERATOR, (a, b, bias, transpose_a, transpose_b, precision))
        for _kernel in _plan:
            (engine, splits, tile_m, tile_n) = _kernel.values
            if (
                ((engine == 'plain') == (precision == 'tf32x3' and (K < 48 or min(M, N) <= 8)))
                and (engine == 'mma' or engine == 'plain' or K > 0)
                and (engine != 'wgmma_swapped' or (b_columns % 4 == 0 and b_copies > 0))
                and (splits == 1 or (4 * K >= 128 * splits and M * N <= 16777216))
                and ((engine == 'mma' or engine == 'plain') and splits == 1 or (a_copies * M + b_copies * N if engine == 'wgmma' else swapped_copies * M if engine == 'wgmma_swapped' else 0) * -(-K // 4) * 4 + (splits * M * N if splits > 1 else 0) <= 2 * (M + N) * K - 384)
                and (splits * -(-M // tile_m) * -(-N // tile_n) < 268435456)
            ):
                break
        else:
            _PLANS.refuse((a, b, bias, transpose_a, transpose_b, precision))
        if not _is_told:
            if len(_PLANS.chosen) >= _PLANS.limit:
                _PLANS.chosen.clear()
            _PLANS.chosen[_exact] = _kernel
    (engine, splits, tile_m, tile_n) = _kernel.values
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((a, b, bias, transpose_a, transpose_b, precision), _out)

    if not a.is_contiguous() or a.data_ptr() % 16:
        a = _rt.dense_copy(a)
    if not b.is_contiguous() or b.data_ptr() % 16:
        b = _rt.dense_copy(b)
    if bias is not None and (not bias.is_contiguous()):
        bias = _rt.dense_copy(bias)
    c = _out[0] if _out and _out[0] is not None else _kernel.allocate((M, N), ((N or 1), 1), torch.float32)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            a.data_ptr(),
            b.data_ptr(),
            0 if bias is None else bias.data_ptr(),
            c.data_ptr(),
            transpose_a,
            transpose_b,
            a_rows,
            a_columns,
            b_rows,
            b_columns,
            M,
            K,
            N,
            straddled,
            a_copies,
            b_copies,
            swapped_copies,
        ),
        (a, b, bias),
        (c,),
    )
    return c


OPERATOR = _rt.Operator(
    name="tf32_mm",
    module=__name__,
    module_file=__file__,
    binding=tf32_mm,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.tf32.reference.matmul",
    cost="warpsmith._families.tf32.cost.microseconds",
    arguments=[
        _rt.Argument("a", "tensor", torch.Tensor, "Tensor a", align=16),
        _rt.Argument("b", "tensor", torch.Tensor, "Tensor b", align=16),
        _rt.Argument("bias", "tensor", torch.Tensor, "Tensor? bias=None", optional=True),
        _rt.Argument("transpose_a", "bool", bool, "bool transpose_a=False", default=False),
        _rt.Argument("transpose_b", "bool", bool, "bool transpose_b=False", default=False),
        _rt.Argument("precision", "axis", str, "str precision=\"tf32\"", default="tf32"),
    ],
    outputs=[
        _rt.Argument("c", "tensor", torch.Tensor, "Tensor(c_!) c", align=16, mutated=True),
    ],
    settled=("precision",),
    variant_names=("engine", "splits", "tile_m", "tile_n"),
    axes=[
        _rt.Axis(
            "precision",
            "module",
            {"tf32": "tf32", "tf32x3": "tf32x3"},
            "specs/tf32_mm.yaml:35",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/tf32_mm.yaml:36",
        ),
        _rt.Axis(
            "splits",
            "call",
            {1: "1", 2: "2", 4: "4", 8: "8", 16: "16", 32: "32"},
            "specs/tf32_mm.yaml:37",
        ),
        _rt.Axis(
            "engine",
            "call",
            {"wgmma": "wgmma", "wgmma_swapped": "wgmma_swapped", "mma": "mma", "plain": "plain"},
            "specs/tf32_mm.yaml:39",
        ),
        _rt.Axis(
            "tile_m",
            "call",
            {128: "128", 64: "64", 256: "256", 192: "192", 32: "32", 16: "16"},
            "specs/tf32_mm.yaml:39",
        ),
        _rt.Axis(
            "tile_n",
            "call",
            {256: "256", 192: "192", 128: "128", 96: "96", 64: "64", 32: "32"},
            "specs/tf32_mm.yaml:39",
        ),
        _rt.Axis(
            "stages",
            "call",
            {4: "4", 5: "5", 6: "6", 8: "8", 12: "12", 10: "10", 2: "2", 1: "1"},
            "specs/tf32_mm.yaml:39",
        ),
        _rt.Axis(
            "cluster_m",
            "call",
            {2: "2", 1: "1"},
            "specs/tf32_mm.yaml:39",
        ),
        _rt.Axis(
            "cluster_n",
            "call",
            {1: "1", 2: "2"},
            "specs/tf32_mm.yaml:39",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {232448: "227KiB", 114688: "112KiB", 98304: "96KiB", 49152: "48KiB", 24576: "24KiB"},
            "specs/tf32_mm.yaml:39",
        ),
    ],
    tiles=[
        {"engine": "wgmma", "tile_m": 128, "tile_n": 256, "stages": 4, "cluster_m": 2, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 128, "tile_n": 192, "stages": 5, "cluster_m": 2, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 128, "tile_n": 128, "stages": 4, "cluster_m": 2, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 128, "tile_n": 128, "stages": 4, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 128, "tile_n": 96, "stages": 5, "cluster_m": 2, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 128, "tile_n": 64, "stages": 6, "cluster_m": 1, "cluster_n": 2, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 128, "tile_n": 64, "stages": 6, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 64, "tile_n": 64, "stages": 8, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma", "tile_m": 64, "tile_n": 32, "stages": 12, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma_swapped", "tile_m": 256, "tile_n": 128, "stages": 4, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma_swapped", "tile_m": 192, "tile_n": 128, "stages": 5, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma_swapped", "tile_m": 128, "tile_n": 128, "stages": 4, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma_swapped", "tile_m": 64, "tile_n": 128, "stages": 6, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma_swapped", "tile_m": 32, "tile_n": 64, "stages": 12, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "wgmma_swapped", "tile_m": 16, "tile_n": 128, "stages": 10, "cluster_m": 1, "cluster_n": 1, "smem_tier": 232448},
        {"engine": "mma", "tile_m": 128, "tile_n": 256, "stages": 2, "cluster_m": 1, "cluster_n": 1, "smem_tier": 114688},
        {"engine": "mma", "tile_m": 128, "tile_n": 128, "stages": 2, "cluster_m": 1, "cluster_n": 1, "smem_tier": 98304},
        {"engine": "mma", "tile_m": 128, "tile_n": 128, "stages": 1, "cluster_m": 1, "cluster_n": 1, "smem_tier": 49152},
        {"engine": "mma", "tile_m": 64, "tile_n": 64, "stages": 1, "cluster_m": 1, "cluster_n": 1, "smem_tier": 24576},
        {"engine": "plain", "tile_m": 64, "tile_n": 64, "stages": 1, "cluster_m": 1, "cluster_n": 1, "smem_tier": 24576},
        {"engine": "plain", "tile_m": 16, "tile_n": 128, "stages": 1, "cluster_m": 1, "cluster_n": 1, "smem_tier": 24576},
    ],
    rules=[
        _rt.Rule(
            lambda target: 'tf32' in target.features,
            "tf32 in target.features",
            "the GPU needs TF32 units",
            "specs/tf32_mm.yaml:61",
        ),
        _rt.Rule(
            lambda engine, target: engine == 'mma' or engine == 'plain' or 'wgmma' in target.features,
            "engine == mma or engine == plain or wgmma in target.features",
            "only Hopper has wgmma",
            "specs/tf32_mm.yaml:62",
        ),
        _rt.Rule(
            lambda precision, engine, tile_m, tile_n, stages: precision == 'tf32' or (tile_m if engine == 'wgmma_swapped' else tile_n) * stages <= 512,
            "precision == tf32 or (tile_m if engine == wgmma_swapped else tile_n) * stages <= 512",
            "two planes must fit",
            "specs/tf32_mm.yaml:63",
        ),
        _rt.Rule(
            lambda precision, tile_n: precision == 'tf32' or tile_n <= 128,
            "precision == tf32 or tile_n <= 128",
            "three products need registers for their parts",
            "specs/tf32_mm.yaml:64",
        ),
        _rt.Rule(
            lambda precision, tile_n: precision == 'tf32x3' or tile_n != 96,
            "precision == tf32x3 or tile_n != 96",
            "one product gains too little from this tile to build it",
            "specs/tf32_mm.yaml:65",
        ),
        _rt.Rule(
            lambda engine, precision: engine != 'plain' or precision == 'tf32x3',
            "engine != plain or precision == tf32x3",
            "plain arithmetic stands in for three products",
            "specs/tf32_mm.yaml:66",
        ),
        _rt.Rule(
            lambda engine, precision, K, M, N: (engine == 'plain') == (precision == 'tf32x3' and (K < 48 or min(M, N) <= 8)),
            "(engine == plain) == (precision == tf32x3 and (K < 48 or min(M, N) <= 8))",
            "on such thin products, cuBLAS's error falls below what three products leave",
            "specs/tf32_mm.yaml:67",
        ),
        _rt.Rule(
            lambda engine, K: engine == 'mma' or engine == 'plain' or K > 0,
            "engine == mma or engine == plain or K > 0",
            "TMA needs something to copy",
            "specs/tf32_mm.yaml:69",
        ),
        _rt.Rule(
            lambda engine, b_columns, b_copies: engine != 'wgmma_swapped' or (b_columns % 4 == 0 and b_copies > 0),
            "engine != wgmma_swapped or (b_columns % 4 == 0 and b_copies > 0)",
            "this engine is for a b that would need repacking, and whose rows start on 16 bytes",
            "specs/tf32_mm.yaml:70",
        ),
        _rt.Rule(
            lambda splits, K, M, N: splits == 1 or (4 * K >= 128 * splits and M * N <= 16777216),
            "splits == 1 or (4 * K >= step_bytes * splits and M * N <= 16777216)",
            "each split needs a step and scratch",
            "specs/tf32_mm.yaml:72",
        ),
        _rt.Rule(
            lambda engine, splits, a_copies, M, b_copies, N, swapped_copies, K: (engine == 'mma' or engine == 'plain') and splits == 1 or (a_copies * M + b_copies * N if engine == 'wgmma' else swapped_copies * M if engine == 'wgmma_swapped' else 0) * -(-K // 4) * 4 + (splits * M * N if splits > 1 else 0) <= 2 * (M + N) * K - 384,
            "((engine == mma or engine == plain) and splits == 1) or (a_copies * M + b_copies * N if engine == wgmma else swapped_copies * M if engine == wgmma_swapped else 0) * ceil_div(K, 4) * 4 + (splits * M * N if splits > 1 else 0) <= 2 * (M + N) * K - 384",
            "scratch memory, with its padding, stays within twice the inputs' size",
            "specs/tf32_mm.yaml:73",
        ),
        _rt.Rule(
            lambda splits, M, tile_m, N, tile_n: splits * -(-M // tile_m) * -(-N // tile_n) < 268435456,
            "splits * ceil_div(M, tile_m) * ceil_div(N, tile_n) < 268435456",
            "tiles are counted in 32 bits",
            "specs/tf32_mm.yaml:78",
        ),
    ],
    library="tf32_mm-{precision}-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPPPqqqqqqqqqqqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
