# Generated from specs/every_primitive.yaml by build.py. Do not edit.
"""The binding of every_primitive: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._runtime as _rt

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def every_primitive(
    x: torch.Tensor,
    type: int = 1,
    len: torch.Tensor | None = None,
    *,
    range: float = 0.5,
    generator: torch.Generator | None = None,
    out: tuple[torch.Tensor, torch.Tensor] | None = None,
) -> tuple[torch.Tensor, torch.Tensor]:
    """Copy x, and count the primitives that gave a wrong answer.

    Args:
        x: [rows..., K].
        type:
        len: [1].
        range:
        generator:
        out: Where to write the result.

    Returns:
        y: [rows..., K] of dtype.
        failures: [1] of torch.int32.
    """
    _direct = x is not None and _rt.is_plain_call(x, len)
    if not _direct:
        _rt.expect("x", x, torch.Tensor)
        _rt.expect_optional("len", len, torch.Tensor)
    if _type(type) is not int or not -(2**63) <= type < 2**63:
        type = _rt.expect("type", type, int)
    if _type(range) is not float:
        range = _rt.expect("range", range, float)
    if generator is not None and (_type(generator) is not torch.Generator):
        generator = _rt.expect("generator", generator, torch.Generator)
    _generator_seed = _rt.draw_seed("generator", generator, x.device) if type > 0 else None
    if out is None:
        _result: tuple[torch.Tensor, torch.Tensor] = (_run if _direct else _call)(x, type, len, range, _generator_seed)
        return _result
    _targets = _rt.expect_out("out", out, 2)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, x, type, len, range, _generator_seed)
    return out


def _measure(
    x: torch.Tensor,
    type: int,
    len: torch.Tensor | None,
    range: float,
    generator: torch.Tensor | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = x.device
    dtype = x.dtype
    if dtype not in (torch.float32, torch.bfloat16):
        OPERATOR.axes["dtype"].check(dtype, "the dtype of x")
    _shape = x.shape
    if _len(_shape) < 1:
        raise _rt.wrong_shape("x", x, "[rows..., K]")
    _rows_dims = _shape[:-1]
    rows = _rt.product(_rows_dims)
    K = _shape[-1]
    len_rank = 0 if len is None else len.dim()
    count = rows * K
    if _type(count) is int and not -(2**63) <= count < 2**63:
        raise _rt.bad_size("count", count, -(2**63), "specs/every_primitive.yaml:17")
    if not (type >= 0):
        raise _rt.failed_check("type cannot be negative", "type >= 0", {"type": type})
    if len is not None and (len.dtype is not torch.int32 or len.device != _device or len.shape != (1,)):
        _rt.check_tensor("len", len, (1,), torch.int32, _device, broadcast=True)
    _rt.check_seed("generator_seed", generator, _device, needed=type > 0)
    return (_device, dtype, _rows_dims, rows, K, len_rank, count)


def _describe(
    x: torch.Tensor,
    type: int,
    len: torch.Tensor | None,
    range: float,
    generator: torch.Tensor | None,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, dtype, _rows_dims, rows, K, len_rank, count) = _measure(x, type, len, range, generator, min, max)
    return _rt.Call(
        values={"dtype": dtype, "type": type, "rows": rows, "K": K, "len_rank": len_rank, "count": count},
        outputs=[((*_rows_dims, K), dtype), ((1,), torch.int32)],
    )


def _layouts(rows: _typing.Any, K: _typing.Any, dtype: _typing.Any, type: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    _rows_dims = (rows,)
    return {
        "x": ((*_rows_dims, K), dtype),
        "len": ((1,), torch.int32),
    }


def _run(
    x: torch.Tensor,
    type: int,
    len: torch.Tensor | None,
    range: float,
    generator: torch.Tensor | None,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, dtype, _rows_dims, rows, K, len_rank, count) = _measure(x, type, len, range, generator)
    _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), dtype, _rt.bucket(type), _rt.bucket(rows), _rt.bucket(K), _rt.bucket(len_rank), _rt.bucket(count))
    _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (x, type, len, range, generator))
    if _plan is _rt.REFERENCE:
        return _rt.run_reference(OPERATOR, (x, type, len, range, generator))
    for _kernel in _plan:
        (threads,) = _kernel.values
        if threads == 64 or K > 3:
            break
    else:
        _PLANS.refuse((x, type, len, range, generator))
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((x, type, len, range, generator), _out)

    _given = (len,)
    if not x.is_contiguous() or x.data_ptr() % 16:
        x = _rt.dense_copy(x)
    if len is not None and (not len.is_contiguous() or len.data_ptr() % 16):
        len = _rt.writable_copy("len", len)
    if generator is not None and (not generator.is_contiguous()):
        generator = _rt.dense_copy(generator)
    y = _out[0] if _out and _out[0] is not None else _kernel.allocate((*_rows_dims, K), _rt.strides_of((*_rows_dims, K)), dtype)
    failures = _out[1] if _out and _out[1] is not None else _kernel.allocate((1,), (1,), torch.int32)
    staged = _kernel.allocate((count,), (1,), dtype)
    words = _kernel.allocate((threads,), (1,), torch.int32) if threads > 0 else None
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            x.data_ptr(),
            0 if len is None else len.data_ptr(),
            0 if generator is None else generator.data_ptr(),
            y.data_ptr(),
            failures.data_ptr(),
            staged.data_ptr(),
            0 if words is None else words.data_ptr(),
            range,
            type,
            rows,
            K,
            len_rank,
            count,
            *_kernel.branches,
        ),
        (x, len, generator),
        (y, failures, staged, words),
    )
    _rt.finish_writes(_given, (len,))
    return y, failures


OPERATOR = _rt.Operator(
    name="every_primitive",
    module=__name__,
    module_file=__file__,
    binding=every_primitive,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference=".reference.forward",
    cost=".reference.cost",
    arguments=[
        _rt.Argument("x", "tensor", torch.Tensor, "Tensor x", align=16),
        _rt.Argument("type", "int", int, "SymInt type=1", default=1),
        _rt.Argument("len", "tensor", torch.Tensor, "Tensor(len_!)? len=None", optional=True, align=16, mutated=True),
        _rt.Argument("range", "float", float, "float range=0.5", default=0.5),
        _rt.Argument("generator", "seed", torch.Generator, "Tensor? generator_seed=None", optional=True),
    ],
    outputs=[
        _rt.Argument("y", "tensor", torch.Tensor, "Tensor(y_!) y", align=16, mutated=True),
        _rt.Argument("failures", "tensor", torch.Tensor, "Tensor(failures_!) failures", mutated=True),
    ],
    workspaces=[
        _rt.Argument("staged", "tensor", torch.Tensor, "", mutated=True),
        _rt.Argument("words", "tensor", torch.Tensor, "", mutated=True),
    ],
    settled=("dtype",),
    variant_names=("threads",),
    axes=[
        _rt.Axis(
            "dtype",
            "call",
            {torch.float32: "float32", torch.bfloat16: "bfloat16"},
            "specs/every_primitive.yaml:28",
        ),
        _rt.Axis(
            "branch",
            "device",
            {"either": "either"},
            "specs/every_primitive.yaml:29",
            fallback="either",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/every_primitive.yaml:27",
        ),
        _rt.Axis(
            "threads",
            "call",
            {64: "64", 128: "128"},
            "specs/every_primitive.yaml:31",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {8192: "8KiB"},
            "specs/every_primitive.yaml:31",
        ),
    ],
    tiles=[
        {"threads": 64, "smem_tier": 8192},
        {"threads": 128, "smem_tier": 8192},
    ],
    rules=[
        _rt.Rule(
            lambda threads, target: threads >= target.warp_size,
            "threads >= target.warp_size",
            "a block is whole warps",
            "specs/every_primitive.yaml:34",
        ),
        _rt.Rule(
            lambda threads, K: threads == 64 or K > 3,
            "threads == 64 or K > 3",
            "a short row needs few threads",
            "specs/every_primitive.yaml:35",
        ),
    ],
    library="every_primitive-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPPPPPPdqqqqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call_default, _call_pure = _rt.overload(OPERATOR, "default"), _rt.overload(OPERATOR, "pure")


def _call(x: _typing.Any, type: _typing.Any, len: _typing.Any, range: _typing.Any, _generator_seed: _typing.Any) -> tuple[torch.Tensor, torch.Tensor]:
    _is_pure = len is None
    _result: tuple[torch.Tensor, torch.Tensor] = (_call_pure if _is_pure else _call_default)(x, type, len, range, _generator_seed)
    return _result
