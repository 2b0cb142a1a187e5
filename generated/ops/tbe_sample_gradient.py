# Generated from specs/tbe_sample_gradient.yaml by build.py. Do not edit.
"""The binding of tbe_sample_gradient."""

import typing as _typing

import torch

import warpsmith._runtime as _rt


def tbe_sample_gradient(
    weights: torch.Tensor,
    host: torch.Tensor,
    cache: torch.Tensor,
    tags: torch.Tensor,
    features: torch.Tensor,
    indices: torch.Tensor,
    offsets: torch.Tensor,
    grad: torch.Tensor,
    whole_lines: bool,
    pooling: str,
    max_gradient: float,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """The gradient of the per-sample weights. Private to TableBatchedEmbedding, whose layout it trusts.

    Args:
        weights: [elements].
        host: [host_elements]. Host memory, as the device addresses it.
        cache: [slot_count, slot_width].
        tags: [slot_count].
        features: [T, 8]. Where each feature finds its table, as Table in tbe/batch.h.
        indices: [N].
        offsets: [offset_count].
        grad: [N if pooling == none else B, columns].
        whole_lines: Every dim is a whole number of 16-byte lines of weights.
        pooling:
        max_gradient:
        out: Where to write the result.

    Returns:
        result: [N] of torch.float32.
    """
    weights = _rt.expect("weights", weights, torch.Tensor)
    host = _rt.expect("host", host, torch.Tensor)
    cache = _rt.expect("cache", cache, torch.Tensor)
    tags = _rt.expect("tags", tags, torch.Tensor)
    features = _rt.expect("features", features, torch.Tensor)
    indices = _rt.expect("indices", indices, torch.Tensor)
    offsets = _rt.expect("offsets", offsets, torch.Tensor)
    grad = _rt.expect("grad", grad, torch.Tensor)
    whole_lines = _rt.expect("whole_lines", whole_lines, bool)
    pooling = _rt.expect("pooling", pooling, str)
    max_gradient = _rt.expect("max_gradient", max_gradient, float)
    if out is None:
        return (_run if _rt.is_plain_call(weights, host, cache, tags, features, indices, offsets, grad) else _call)(weights, host, cache, tags, features, indices, offsets, grad, whole_lines, pooling, max_gradient)
    _call_into(*_rt.expect_out("out", out, 1), weights, host, cache, tags, features, indices, offsets, grad, whole_lines, pooling, max_gradient)
    return out


def _describe(
    weights: torch.Tensor,
    host: torch.Tensor,
    cache: torch.Tensor,
    tags: torch.Tensor,
    features: torch.Tensor,
    indices: torch.Tensor,
    offsets: torch.Tensor,
    grad: torch.Tensor,
    whole_lines: bool,
    pooling: str,
    max_gradient: float,
) -> _rt.Call:
    """Check the arguments, real or fake, and work out every size."""
    dtype = weights.dtype
    OPERATOR.axes["dtype"].check(dtype, "the dtype of weights")
    index_dtype = indices.dtype
    OPERATOR.axes["index_dtype"].check(index_dtype, "the dtype of indices")
    offset_dtype = offsets.dtype
    OPERATOR.axes["offset_dtype"].check(offset_dtype, "the dtype of offsets")
    OPERATOR.axes["pooling"].check(pooling, "pooling")
    _rt.check_rank("weights", weights, "[elements]", exactly=1)
    _rt.check_rank("host", host, "[host_elements]", exactly=1)
    _rt.check_rank("cache", cache, "[slot_count, slot_width]", exactly=2)
    _rt.check_rank("features", features, "[T, 8]", exactly=2)
    _rt.check_rank("indices", indices, "[N]", exactly=1)
    _rt.check_rank("offsets", offsets, "[offset_count]", exactly=1)
    _rt.check_rank("grad", grad, "[N if pooling == none else B, columns]", exactly=2)
    elements = weights.shape[-1]
    host_elements = host.shape[-1]
    slot_count = cache.shape[-2]
    slot_width = cache.shape[-1]
    T = features.shape[-2]
    N = indices.shape[-1]
    offset_count = offsets.shape[-1]
    columns = grad.shape[-1]
    B = (offset_count - 1) // torch.sym_max(T, 1)
    _rt.check(T > 0 and offset_count == T * B + 1 and (B >= 0), "offsets needs one entry for each bag of each feature and one more", "T > 0 and offset_count == T * B + 1 and B >= 0", {"T": T, "offset_count": offset_count, "B": B})
    _rt.check(N < 2147483648 and offset_count < 2147483648, "the batch is too large", "N < 2147483648 and offset_count < 2147483648", {"N": N, "offset_count": offset_count})
    _rt.check_tensor("weights", weights, (elements,), dtype, weights.device)
    _rt.check_tensor("host", host, (host_elements,), dtype, weights.device)
    _rt.check_tensor("cache", cache, (slot_count, slot_width), dtype, weights.device)
    _rt.check_tensor("tags", tags, (slot_count,), torch.int32, weights.device)
    _rt.check_tensor("features", features, (T, 8), torch.int64, weights.device)
    _rt.check_tensor("indices", indices, (N,), index_dtype, weights.device)
    _rt.check_tensor("offsets", offsets, (offset_count,), offset_dtype, weights.device)
    _rt.check_tensor("grad", grad, (N if pooling == 'none' else B, columns), torch.float32, weights.device)
    return _rt.Call(
        values={"dtype": dtype, "index_dtype": index_dtype, "offset_dtype": offset_dtype, "pooling": pooling, "whole_lines": whole_lines, "elements": elements, "host_elements": host_elements, "slot_count": slot_count, "slot_width": slot_width, "T": T, "N": N, "offset_count": offset_count, "columns": columns, "B": B},
        outputs=[((N,), torch.float32)],
    )


def _layouts(elements: _typing.Any, host_elements: _typing.Any, slot_count: _typing.Any, slot_width: _typing.Any, T: _typing.Any, N: _typing.Any, offset_count: _typing.Any, columns: _typing.Any, dtype: _typing.Any, index_dtype: _typing.Any, offset_dtype: _typing.Any, pooling: _typing.Any, whole_lines: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    B = (offset_count - 1) // torch.sym_max(T, 1)
    return {
        "weights": ((elements,), dtype),
        "host": ((host_elements,), dtype),
        "cache": ((slot_count, slot_width), dtype),
        "tags": ((slot_count,), torch.int32),
        "features": ((T, 8), torch.int64),
        "indices": ((N,), index_dtype),
        "offsets": ((offset_count,), offset_dtype),
        "grad": ((N if pooling == 'none' else B, columns), torch.float32),
    }


OPERATOR = _rt.Operator(
    name="tbe_sample_gradient",
    module=__name__,
    module_file=__file__,
    binding=tbe_sample_gradient,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._tbe.reference.sample_gradient",
    arguments=[
        _rt.Argument("weights", "tensor", "Tensor weights", align=16),
        _rt.Argument("host", "tensor", "Tensor host", align=16),
        _rt.Argument("cache", "tensor", "Tensor cache", align=16),
        _rt.Argument("tags", "tensor", "Tensor tags", align=16),
        _rt.Argument("features", "tensor", "Tensor features", align=16),
        _rt.Argument("indices", "tensor", "Tensor indices"),
        _rt.Argument("offsets", "tensor", "Tensor offsets"),
        _rt.Argument("grad", "tensor", "Tensor grad", align=16),
        _rt.Argument("whole_lines", "bool", "bool whole_lines"),
        _rt.Argument("pooling", "axis", "str pooling"),
        _rt.Argument("max_gradient", "float", "float max_gradient"),
    ],
    outputs=[
        _rt.Argument("result", "tensor", "Tensor(result_!) result", align=16, mutated=True),
    ],
    integers=("whole_lines", "elements", "host_elements", "slot_count", "slot_width", "T", "N", "offset_count", "columns", "B"),
    axes=[
        _rt.Axis(
            "dtype",
            "module",
            {torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/tbe_sample_gradient.yaml:29",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/tbe_sample_gradient.yaml:30",
        ),
        _rt.Axis(
            "index_dtype",
            "call",
            {torch.int32: "int32", torch.int64: "int64"},
            "specs/tbe_sample_gradient.yaml:31",
        ),
        _rt.Axis(
            "offset_dtype",
            "call",
            {torch.int32: "int32", torch.int64: "int64"},
            "specs/tbe_sample_gradient.yaml:32",
        ),
        _rt.Axis(
            "pooling",
            "call",
            {"sum": "sum", "mean": "mean", "none": "none"},
            "specs/tbe_sample_gradient.yaml:33",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {8192: "8KiB"},
            "specs/tbe_sample_gradient.yaml:34",
        ),
    ],
    library="tbe_sample_gradient-{dtype}-warp{warp_size}",
)
_run: _typing.Callable[..., torch.Tensor] = _rt.register(OPERATOR)
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
