# Generated from specs/tbe_forward.yaml by build.py. Do not edit.
"""The binding of tbe_forward."""

import typing as _typing

import torch

import warpsmith._runtime as _rt


def tbe_forward(
    weights: torch.Tensor,
    host: torch.Tensor,
    cache: torch.Tensor,
    features: torch.Tensor,
    indices: torch.Tensor,
    offsets: torch.Tensor,
    bad: torch.Tensor,
    columns: int,
    whole_lines: bool,
    pooling: str,
    output_dtype: torch.dtype,
    per_sample_weights: torch.Tensor | None = None,
    slots: torch.Tensor | None = None,
    hit_rate: torch.Tensor | None = None,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """Pooled lookup in many tables. Private to TableBatchedEmbedding, whose layout it trusts.

    Args:
        weights: [elements].
        host: [host_elements]. Host memory, as the device addresses it.
        cache: [slot_count, slot_width].
        features: [T, 8]. Where each feature finds its table, as Table in tbe/batch.h.
        indices: [N].
        offsets: [offset_count].
        bad: [2]. A count of bad indices and offsets, then a host flag's address or 0.
        columns: The width of the output.
        whole_lines: Every dim is a whole number of 16-byte lines of weights.
        pooling:
        output_dtype:
        per_sample_weights: [N].
        slots: [N]. With a cache, what tbe_fill returned.
        hit_rate: [1]. Likewise.
        out: Where to write the result.

    Returns:
        output: [N if pooling == none else B, columns] of output_dtype.
    """
    weights = _rt.expect("weights", weights, torch.Tensor)
    host = _rt.expect("host", host, torch.Tensor)
    cache = _rt.expect("cache", cache, torch.Tensor)
    features = _rt.expect("features", features, torch.Tensor)
    indices = _rt.expect("indices", indices, torch.Tensor)
    offsets = _rt.expect("offsets", offsets, torch.Tensor)
    bad = _rt.expect("bad", bad, torch.Tensor)
    columns = _rt.expect("columns", columns, int)
    whole_lines = _rt.expect("whole_lines", whole_lines, bool)
    pooling = _rt.expect("pooling", pooling, str)
    output_dtype = _rt.expect("output_dtype", output_dtype, torch.dtype)
    if per_sample_weights is not None:
        per_sample_weights = _rt.expect("per_sample_weights", per_sample_weights, torch.Tensor)
    if slots is not None:
        slots = _rt.expect("slots", slots, torch.Tensor)
    if hit_rate is not None:
        hit_rate = _rt.expect("hit_rate", hit_rate, torch.Tensor)
    if out is None:
        return (_run if _rt.is_plain_call(weights, host, cache, features, indices, offsets, bad, per_sample_weights, slots, hit_rate) else _call)(weights, host, cache, features, indices, offsets, bad, columns, whole_lines, pooling, output_dtype, per_sample_weights, slots, hit_rate)
    _call_into(*_rt.expect_out("out", out, 1), weights, host, cache, features, indices, offsets, bad, columns, whole_lines, pooling, output_dtype, per_sample_weights, slots, hit_rate)
    return out


def _describe(
    weights: torch.Tensor,
    host: torch.Tensor,
    cache: torch.Tensor,
    features: torch.Tensor,
    indices: torch.Tensor,
    offsets: torch.Tensor,
    bad: torch.Tensor,
    columns: int,
    whole_lines: bool,
    pooling: str,
    output_dtype: torch.dtype,
    per_sample_weights: torch.Tensor | None,
    slots: torch.Tensor | None,
    hit_rate: torch.Tensor | None,
) -> _rt.Call:
    """Check the arguments, real or fake, and work out every size."""
    dtype = weights.dtype
    OPERATOR.axes["dtype"].check(dtype, "the dtype of weights")
    index_dtype = indices.dtype
    OPERATOR.axes["index_dtype"].check(index_dtype, "the dtype of indices")
    offset_dtype = offsets.dtype
    OPERATOR.axes["offset_dtype"].check(offset_dtype, "the dtype of offsets")
    OPERATOR.axes["pooling"].check(pooling, "pooling")
    OPERATOR.axes["output_dtype"].check(output_dtype, "output_dtype")
    _rt.check_rank("weights", weights, "[elements]", exactly=1)
    _rt.check_rank("host", host, "[host_elements]", exactly=1)
    _rt.check_rank("cache", cache, "[slot_count, slot_width]", exactly=2)
    _rt.check_rank("features", features, "[T, 8]", exactly=2)
    _rt.check_rank("indices", indices, "[N]", exactly=1)
    _rt.check_rank("offsets", offsets, "[offset_count]", exactly=1)
    elements = weights.shape[-1]
    host_elements = host.shape[-1]
    slot_count = cache.shape[-2]
    slot_width = cache.shape[-1]
    T = features.shape[-2]
    N = indices.shape[-1]
    offset_count = offsets.shape[-1]
    B = (offset_count - 1) // torch.sym_max(T, 1)
    _rt.check(T > 0 and offset_count == T * B + 1 and (B >= 0), "offsets needs one entry for each bag of each feature and one more", "T > 0 and offset_count == T * B + 1 and B >= 0", {"T": T, "offset_count": offset_count, "B": B})
    _rt.check(N < 2147483648 and offset_count < 2147483648, "the batch is too large", "N < 2147483648 and offset_count < 2147483648", {"N": N, "offset_count": offset_count})
    _rt.check(slot_width * _rt.itemsize(dtype) % 16 == 0, "slots must be whole lines", "slot_width * itemsize(dtype) % 16 == 0", {"slot_width": slot_width, "dtype": dtype})
    _rt.check_tensor("weights", weights, (elements,), dtype, weights.device)
    _rt.check_tensor("host", host, (host_elements,), dtype, weights.device)
    _rt.check_tensor("cache", cache, (slot_count, slot_width), dtype, weights.device)
    _rt.check_tensor("features", features, (T, 8), torch.int64, weights.device)
    _rt.check_tensor("indices", indices, (N,), index_dtype, weights.device)
    _rt.check_tensor("offsets", offsets, (offset_count,), offset_dtype, weights.device)
    _rt.check_tensor("bad", bad, (2,), torch.int64, weights.device)
    _rt.check_tensor("per_sample_weights", per_sample_weights, (N,), torch.float32, weights.device)
    _rt.check_tensor("slots", slots, (N,), torch.int32, weights.device)
    _rt.check_tensor("hit_rate", hit_rate, (1,), torch.int32, weights.device)
    return _rt.Call(
        values={"dtype": dtype, "index_dtype": index_dtype, "offset_dtype": offset_dtype, "pooling": pooling, "output_dtype": output_dtype, "columns": columns, "whole_lines": whole_lines, "elements": elements, "host_elements": host_elements, "slot_count": slot_count, "slot_width": slot_width, "T": T, "N": N, "offset_count": offset_count, "B": B},
        outputs=[((N if pooling == 'none' else B, columns), output_dtype)],
    )


def _layouts(elements: _typing.Any, host_elements: _typing.Any, slot_count: _typing.Any, slot_width: _typing.Any, T: _typing.Any, N: _typing.Any, offset_count: _typing.Any, dtype: _typing.Any, index_dtype: _typing.Any, offset_dtype: _typing.Any, pooling: _typing.Any, output_dtype: _typing.Any, columns: _typing.Any, whole_lines: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    return {
        "weights": ((elements,), dtype),
        "host": ((host_elements,), dtype),
        "cache": ((slot_count, slot_width), dtype),
        "features": ((T, 8), torch.int64),
        "indices": ((N,), index_dtype),
        "offsets": ((offset_count,), offset_dtype),
        "bad": ((2,), torch.int64),
        "per_sample_weights": ((N,), torch.float32),
        "slots": ((N,), torch.int32),
        "hit_rate": ((1,), torch.int32),
    }


OPERATOR = _rt.Operator(
    name="tbe_forward",
    module=__name__,
    module_file=__file__,
    binding=tbe_forward,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._tbe.reference.forward",
    arguments=[
        _rt.Argument("weights", "tensor", "Tensor weights", align=16),
        _rt.Argument("host", "tensor", "Tensor host", align=16),
        _rt.Argument("cache", "tensor", "Tensor cache", align=16),
        _rt.Argument("features", "tensor", "Tensor features", align=16),
        _rt.Argument("indices", "tensor", "Tensor indices"),
        _rt.Argument("offsets", "tensor", "Tensor offsets"),
        _rt.Argument("bad", "tensor", "Tensor(bad_!) bad", align=16, mutated=True),
        _rt.Argument("columns", "int", "SymInt columns"),
        _rt.Argument("whole_lines", "bool", "bool whole_lines"),
        _rt.Argument("pooling", "axis", "str pooling"),
        _rt.Argument("output_dtype", "axis", "ScalarType output_dtype"),
        _rt.Argument("per_sample_weights", "tensor", "Tensor? per_sample_weights=None"),
        _rt.Argument("slots", "tensor", "Tensor? slots=None", align=16),
        _rt.Argument("hit_rate", "tensor", "Tensor? hit_rate=None", align=16),
    ],
    outputs=[
        _rt.Argument("output", "tensor", "Tensor(output_!) output", align=16, mutated=True),
    ],
    integers=("columns", "whole_lines", "elements", "host_elements", "slot_count", "slot_width", "T", "N", "offset_count", "B"),
    axes=[
        _rt.Axis(
            "dtype",
            "module",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/tbe_forward.yaml:33",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/tbe_forward.yaml:34",
        ),
        _rt.Axis(
            "index_dtype",
            "call",
            {torch.int32: "int32", torch.int64: "int64"},
            "specs/tbe_forward.yaml:35",
        ),
        _rt.Axis(
            "offset_dtype",
            "call",
            {torch.int32: "int32", torch.int64: "int64"},
            "specs/tbe_forward.yaml:36",
        ),
        _rt.Axis(
            "pooling",
            "call",
            {"sum": "sum", "mean": "mean", "none": "none"},
            "specs/tbe_forward.yaml:37",
        ),
        _rt.Axis(
            "output_dtype",
            "call",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/tbe_forward.yaml:38",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {8192: "8KiB"},
            "specs/tbe_forward.yaml:39",
        ),
        _rt.Axis(
            "cache_hit_rate",
            "device",
            {"none": "none", "mixed": "mixed", "all": "all"},
            "specs/tbe_forward.yaml:40",
            fallback="mixed",
        ),
    ],
    library="tbe_forward-{dtype}-warp{warp_size}",
)
_run: _typing.Callable[..., torch.Tensor] = _rt.register(OPERATOR)
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
