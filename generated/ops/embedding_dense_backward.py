# Generated from specs/embedding_dense_backward.yaml by build.py. Do not edit.
"""The binding of embedding_dense_backward: the function that users call, and the spec compiled to straight-line code."""

import builtins as _builtins
import struct as _struct
import typing as _typing

import torch

import warpsmith._core.runtime as _rt

# An argument may have the name of a builtin.
_len, _type = _builtins.len, _builtins.type


def embedding_dense_backward(
    grad: torch.Tensor,
    indices: torch.Tensor,
    num_weights: int,
    padding_idx: int = -1,
    scale_grad_by_freq: bool = False,
    *,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    """The gradient of an embedding table: row r is the sum of the rows of grad whose index is r.

    Sums are taken in float32, or float64 for doubles, and rounded once. The result is repeatable bit for bit.
    An index out of range adds nothing.

    Args:
        grad: [tokens..., D]. The gradient of the rows that were looked up.
        indices: [tokens...]. The rows that were looked up.
        num_weights: How many rows the table has.
        padding_idx: A row that gets no gradient, or -1.
        scale_grad_by_freq: Divide each row by how often its index occurs.
        out: Where to write the result.

    Returns:
        grad_weight: [num_weights, D] of dtype.
    """
    _direct = grad is not None and indices is not None and _rt.is_plain_call(grad, indices) and not _rt.is_tracked(grad, indices)
    if not _direct:
        _rt.expect("grad", grad, torch.Tensor)
        _rt.expect("indices", indices, torch.Tensor)
        _rt.check_no_tangent(grad, indices)
    if _type(num_weights) is not int or not -(2**63) <= num_weights < 2**63:
        num_weights = _rt.expect("num_weights", num_weights, int)
    if _type(padding_idx) is not int or not -(2**63) <= padding_idx < 2**63:
        padding_idx = _rt.expect("padding_idx", padding_idx, int)
    if _type(scale_grad_by_freq) is not bool:
        scale_grad_by_freq = _rt.expect("scale_grad_by_freq", scale_grad_by_freq, bool)
    if out is None:
        _result: torch.Tensor = (_run if _direct else _call)(grad, indices, num_weights, padding_idx, scale_grad_by_freq)
        return _result
    _rt.check_no_grad("out", grad, indices)
    _targets = _rt.expect_out("out", out, 1)
    (_run_into if _direct and _rt.is_plain_call(*_targets) else _call_into)(*_targets, grad, indices, num_weights, padding_idx, scale_grad_by_freq)
    return out


def _measure(
    grad: torch.Tensor,
    indices: torch.Tensor,
    num_weights: int,
    padding_idx: int,
    scale_grad_by_freq: bool,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> tuple[_typing.Any, ...]:
    """Check the arguments and work out every size. Fake tensors come with a symbolic min and max."""
    _device = grad.device
    dtype = grad.dtype
    if dtype not in (torch.float64, torch.float32, torch.float16, torch.bfloat16):
        OPERATOR.axes["dtype"].check(dtype, "the dtype of grad")
    index_dtype = indices.dtype
    if index_dtype not in (torch.int32, torch.int64):
        OPERATOR.axes["index_dtype"].check(index_dtype, "the dtype of indices")
    _shape = grad.shape
    if _len(_shape) < 1:
        raise _rt.wrong_shape("grad", grad, "[tokens..., D]")
    _tokens_dims = _shape[:-1]
    tokens = _rt.product(_tokens_dims)
    D = _shape[-1]
    if not (0 <= num_weights < 4294967296):
        raise _rt.failed_check("num_weights must fit 32 bits", "0 <= num_weights < 4294967296", {"num_weights": num_weights})
    if not (-1 <= padding_idx < num_weights):
        raise _rt.failed_check("padding_idx must be a row or -1", "-1 <= padding_idx < num_weights", {"padding_idx": padding_idx, "num_weights": num_weights})
    if not (tokens < 2147483648):
        raise _rt.failed_check("there are too many indices", "tokens < 2147483648", {"tokens": tokens})
    if indices.device != _device or indices.shape != (*_tokens_dims,):
        _rt.check_tensor("indices", indices, (*_tokens_dims,), index_dtype, _device)
    _size = num_weights
    if _size < 0 or (_type(_size) is int and _size >= 2**63):
        raise _rt.bad_size("num_weights, a dimension of grad_weight,", _size, 0, "specs/embedding_dense_backward.yaml:25")
    return (_device, dtype, index_dtype, _tokens_dims, tokens, D)


def _describe(
    grad: torch.Tensor,
    indices: torch.Tensor,
    num_weights: int,
    padding_idx: int,
    scale_grad_by_freq: bool,
    min: _typing.Any = min,
    max: _typing.Any = max,
) -> _rt.Call:
    (_device, dtype, index_dtype, _tokens_dims, tokens, D) = _measure(grad, indices, num_weights, padding_idx, scale_grad_by_freq, min, max)
    return _rt.Call(
        values={"dtype": dtype, "index_dtype": index_dtype, "num_weights": num_weights, "padding_idx": padding_idx, "scale_grad_by_freq": scale_grad_by_freq, "tokens": tokens, "D": D},
        outputs=[((num_weights, D), dtype)],
    )


def _layouts(tokens: _typing.Any, D: _typing.Any, dtype: _typing.Any, index_dtype: _typing.Any, num_weights: _typing.Any, padding_idx: _typing.Any, scale_grad_by_freq: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    _tokens_dims = (tokens,)
    return {
        "grad": ((*_tokens_dims, D), dtype),
        "indices": ((*_tokens_dims,), index_dtype),
    }


def _run(
    grad: torch.Tensor,
    indices: torch.Tensor,
    num_weights: int,
    padding_idx: int,
    scale_grad_by_freq: bool,
    _out: _typing.Any = None,
    _plan: _typing.Any = None,
) -> _typing.Any:
    """Choose, allocate and launch. `_out` has a tensor or None for each output, and `_plan` overrides the choice."""
    (_device, dtype, index_dtype, _tokens_dims, tokens, D) = _sizes = _measure(grad, indices, num_weights, padding_idx, scale_grad_by_freq)
    # Sizes that repeat exactly need neither buckets nor rules.
    _exact = (_sizes, _rt.overrides.current, _rt.raw_smem_limit(), num_weights, padding_idx, scale_grad_by_freq)
    if (_is_told := _plan) or not (_kernel := _PLANS.chosen.get(_exact)):
        _key = (_device, _rt.overrides.current, _rt.raw_smem_limit(), dtype, index_dtype, _rt.bucket(num_weights), _rt.bucket(padding_idx), scale_grad_by_freq, _rt.bucket(tokens), _rt.bucket(D))
        _plan = _plan or _PLANS.get(_key) or _PLANS.add(_key, (grad, indices, num_weights, padding_idx, scale_grad_by_freq))
        if _plan is _rt.REFERENCE:
            return _rt.run_reference(OPERATOR, (grad, indices, num_weights, padding_idx, scale_grad_by_freq))
        for _kernel in _plan:
            (path, smem_tier, whole_lines) = _kernel.values
            if (
                (path == 'sorted' or (tokens <= 3072 and tokens * 16 <= smem_tier))
                and (path == 'sorted' or tokens <= 1024 or num_weights * -(-(D * _rt.itemsize(dtype)) // 512) >= 32)
                and (not whole_lines or D * _rt.itemsize(dtype) % 16 == 0)
            ):
                break
        else:
            _PLANS.refuse((grad, indices, num_weights, padding_idx, scale_grad_by_freq))
        if not _is_told:
            if len(_PLANS.chosen) >= _PLANS.limit:
                _PLANS.chosen.clear()
            _PLANS.chosen[_exact] = _kernel
    (path, smem_tier, whole_lines) = _kernel.values
    if not _kernel.is_ready():
        return _kernel.prepare_and_run((grad, indices, num_weights, padding_idx, scale_grad_by_freq), _out)

    if not grad.is_contiguous() or grad.data_ptr() % 16:
        grad = _rt.dense_copy(grad)
    if not indices.is_contiguous():
        indices = _rt.dense_copy(indices)
    grad_weight = _out[0] if _out and _out[0] is not None else _kernel.allocate((num_weights, D), ((D or 1), 1), dtype)
    _kernel.launch(
        _pack(
            _kernel.header,
            _kernel.stream(),
            grad.data_ptr(),
            indices.data_ptr(),
            grad_weight.data_ptr(),
            num_weights,
            padding_idx,
            scale_grad_by_freq,
            tokens,
            D,
        ),
        (grad, indices),
        (grad_weight,),
    )
    return grad_weight


OPERATOR = _rt.Operator(
    name="embedding_dense_backward",
    module=__name__,
    module_file=__file__,
    binding=embedding_dense_backward,
    run=_run,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._families.embedding.reference.dense_backward",
    backward="warpsmith._families.embedding.reference.dense_double_backward",
    arguments=[
        _rt.Argument("grad", "tensor", torch.Tensor, "Tensor grad", align=16),
        _rt.Argument("indices", "tensor", torch.Tensor, "Tensor indices"),
        _rt.Argument("num_weights", "int", int, "SymInt num_weights"),
        _rt.Argument("padding_idx", "int", int, "SymInt padding_idx=-1", default=-1),
        _rt.Argument("scale_grad_by_freq", "bool", bool, "bool scale_grad_by_freq=False", default=False),
    ],
    outputs=[
        _rt.Argument("grad_weight", "tensor", torch.Tensor, "Tensor(grad_weight_!) grad_weight", align=16, mutated=True),
    ],
    settled=("dtype", "index_dtype"),
    variant_names=("path", "smem_tier", "whole_lines"),
    axes=[
        _rt.Axis(
            "dtype",
            "module",
            {torch.float64: "float64", torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/embedding_dense_backward.yaml:28",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/embedding_dense_backward.yaml:29",
        ),
        _rt.Axis(
            "index_dtype",
            "call",
            {torch.int32: "int32", torch.int64: "int64"},
            "specs/embedding_dense_backward.yaml:30",
        ),
        _rt.Axis(
            "path",
            "call",
            {"direct": "direct", "sorted": "sorted"},
            "specs/embedding_dense_backward.yaml:31",
        ),
        _rt.Axis(
            "whole_lines",
            "call",
            {True: "true", False: "false"},
            "specs/embedding_dense_backward.yaml:32",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {49152: "48KiB"},
            "specs/embedding_dense_backward.yaml:33",
        ),
    ],
    rules=[
        _rt.Rule(
            lambda path, tokens, smem_tier: path == 'sorted' or (tokens <= 3072 and tokens * 16 <= smem_tier),
            "path == sorted or (tokens <= max_direct_tokens and tokens * tier_bytes_per_token <= smem_tier)",
            "one block must be able to hold every index",
            "specs/embedding_dense_backward.yaml:35",
        ),
        _rt.Rule(
            lambda path, tokens, num_weights, D, dtype: path == 'sorted' or tokens <= 1024 or num_weights * -(-(D * _rt.itemsize(dtype)) // 512) >= 32,
            "path == sorted or tokens <= 1024 or num_weights * ceil_div(D * itemsize(dtype), slice_bytes) >= 32",
            "too few blocks would own the rows",
            "specs/embedding_dense_backward.yaml:37",
        ),
        _rt.Rule(
            lambda whole_lines, D, dtype: not whole_lines or D * _rt.itemsize(dtype) % 16 == 0,
            "not whole_lines or D * itemsize(dtype) % 16 == 0",
            "a 16-byte access must not straddle two rows",
            "specs/embedding_dense_backward.yaml:39",
        ),
    ],
    library="embedding_dense_backward-{dtype}-warp{warp_size}",
)
_PLANS = _rt.Plans(OPERATOR)
_pack = _struct.Struct(_rt.HEADER_FORMAT + "PPPqqqqq").pack
_run_into: _typing.Callable[..., None] = _rt.register(OPERATOR).run_into
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
