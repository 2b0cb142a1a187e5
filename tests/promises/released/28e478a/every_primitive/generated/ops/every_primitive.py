# Generated from specs/every_primitive.yaml by build.py. Do not edit.
"""The binding of every_primitive."""

import typing as _typing

import torch

import warpsmith._runtime as _rt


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
    x = _rt.expect("x", x, torch.Tensor)
    type = _rt.expect("type", type, int)
    if len is not None:
        len = _rt.expect("len", len, torch.Tensor)
    range = _rt.expect("range", range, float)
    if generator is not None:
        generator = _rt.expect("generator", generator, torch.Generator)
    _generator_seed = _rt.draw_seed("generator", generator, x.device) if type > 0 else None
    if out is None:
        return (_run if _rt.is_plain_call(x, len, _generator_seed) else _call)(x, type, len, range, _generator_seed)
    _call_into(*_rt.expect_out("out", out, 2), x, type, len, range, _generator_seed)
    return out


def _describe(
    x: torch.Tensor,
    type: int,
    len: torch.Tensor | None,
    range: float,
    generator: torch.Tensor | None,
) -> _rt.Call:
    """Check the arguments, real or fake, and work out every size."""
    dtype = x.dtype
    OPERATOR.axes["dtype"].check(dtype, "the dtype of x")
    _rt.check_rank("x", x, "[rows..., K]", at_least=1)
    _rows_dims = x.shape[:-1]
    rows = _rt.product(_rows_dims)
    K = x.shape[-1]
    len_rank = 0 if len is None else len.dim()
    count = rows * K
    _rt.check(type >= 0, "type cannot be negative", "type >= 0", {"type": type})
    _rt.check_tensor("x", x, (*_rows_dims, K), dtype, x.device)
    _rt.check_tensor("len", len, (1,), torch.int32, x.device, broadcast=True)
    _rt.check_seed("generator_seed", generator, x.device, needed=type > 0)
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


OPERATOR = _rt.Operator(
    name="every_primitive",
    module=__name__,
    module_file=__file__,
    binding=every_primitive,
    describe=_describe,
    layouts=_layouts,
    reference=".reference.forward",
    cost=".reference.cost",
    arguments=[
        _rt.Argument("x", "tensor", "Tensor x", align=16),
        _rt.Argument("type", "int", "SymInt type=1", default=1),
        _rt.Argument("len", "tensor", "Tensor(len_!)? len=None", align=16, mutated=True),
        _rt.Argument("range", "float", "float range=0.5", default=0.5),
        _rt.Argument("generator", "seed", "Tensor? generator_seed=None"),
    ],
    outputs=[
        _rt.Argument("y", "tensor", "Tensor(y_!) y", align=16, mutated=True),
        _rt.Argument("failures", "tensor", "Tensor(failures_!) failures", mutated=True),
    ],
    workspaces=lambda count, dtype, threads: [
        ((count,), dtype),  # staged
        ((threads,), torch.int32) if threads > 0 else None,  # words
    ],
    integers=("type", "rows", "K", "len_rank", "count"),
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
_run: _typing.Callable[..., tuple[torch.Tensor, torch.Tensor]] = _rt.register(OPERATOR)
_call: _typing.Callable[..., tuple[torch.Tensor, torch.Tensor]] = _rt.overload(OPERATOR, "default")
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
