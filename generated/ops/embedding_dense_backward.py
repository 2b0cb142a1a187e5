# Generated from specs/embedding_dense_backward.yaml by build.py. Do not edit.
"""The binding of embedding_dense_backward."""

import typing as _typing

import torch

import warpsmith._runtime as _rt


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
    grad = _rt.expect("grad", grad, torch.Tensor)
    indices = _rt.expect("indices", indices, torch.Tensor)
    num_weights = _rt.expect("num_weights", num_weights, int)
    padding_idx = _rt.expect("padding_idx", padding_idx, int)
    scale_grad_by_freq = _rt.expect("scale_grad_by_freq", scale_grad_by_freq, bool)
    _rt.check_no_tangent(grad, indices)
    if out is None:
        return _call(grad, indices, num_weights, padding_idx, scale_grad_by_freq)
    _rt.check_no_grad("out", grad, indices)
    _call_into(*_rt.expect_out("out", out, 1), grad, indices, num_weights, padding_idx, scale_grad_by_freq)
    return out


def _describe(
    grad: torch.Tensor,
    indices: torch.Tensor,
    num_weights: int,
    padding_idx: int,
    scale_grad_by_freq: bool,
) -> _rt.Call:
    """Check the arguments, real or fake, and work out every size."""
    dtype = grad.dtype
    OPERATOR.axes["dtype"].check(dtype, "the dtype of grad")
    index_dtype = indices.dtype
    OPERATOR.axes["index_dtype"].check(index_dtype, "the dtype of indices")
    _rt.check_rank("grad", grad, "[tokens..., D]", at_least=1)
    _tokens_dims = grad.shape[:-1]
    tokens = _rt.product(_tokens_dims)
    D = grad.shape[-1]
    lines = torch.sym_max(_rt.ceil_div(D * _rt.itemsize(dtype), 16), 1)
    slices = _rt.ceil_div(lines, 32)
    lanes = _rt.ceil_div(lines, slices)
    teams = 256 // lanes
    tile = torch.sym_min(teams * 8 * torch.sym_min(torch.sym_max(tokens * slices // (teams * 4096), 1), 8), 2048)
    tiles = _rt.ceil_div(tokens, tile)
    sort_blocks = torch.sym_min(_rt.ceil_div(tokens, 4096), 128)
    _rt.check(0 <= num_weights < 4294967296, "num_weights must fit 32 bits", "0 <= num_weights < 4294967296", {"num_weights": num_weights})
    _rt.check(-1 <= padding_idx < num_weights, "padding_idx must be a row or -1", "-1 <= padding_idx < num_weights", {"padding_idx": padding_idx, "num_weights": num_weights})
    _rt.check(tokens < 2147483648, "there are too many indices", "tokens < 2147483648", {"tokens": tokens})
    _rt.check_tensor("grad", grad, (*_tokens_dims, D), dtype, grad.device)
    _rt.check_tensor("indices", indices, _tokens_dims, index_dtype, grad.device)
    return _rt.Call(
        values={"dtype": dtype, "index_dtype": index_dtype, "num_weights": num_weights, "padding_idx": padding_idx, "scale_grad_by_freq": scale_grad_by_freq, "tokens": tokens, "D": D, "lines": lines, "slices": slices, "lanes": lanes, "teams": teams, "tile": tile, "tiles": tiles, "sort_blocks": sort_blocks},
        outputs=[((num_weights, D), dtype)],
    )


def _layouts(tokens: _typing.Any, D: _typing.Any, dtype: _typing.Any, index_dtype: _typing.Any, num_weights: _typing.Any, padding_idx: _typing.Any, scale_grad_by_freq: _typing.Any) -> dict[str, _rt.Buffer]:
    """The reverse: the shapes and dtypes of tensors that have these sizes."""
    _tokens_dims = (tokens,)
    return {
        "grad": ((*_tokens_dims, D), dtype),
        "indices": (_tokens_dims, index_dtype),
    }


OPERATOR = _rt.Operator(
    name="embedding_dense_backward",
    module=__name__,
    module_file=__file__,
    binding=embedding_dense_backward,
    describe=_describe,
    layouts=_layouts,
    reference="warpsmith._embedding.reference.dense_backward",
    backward="warpsmith._embedding.reference.dense_double_backward",
    arguments=[
        _rt.Argument("grad", "tensor", "Tensor grad", align=16),
        _rt.Argument("indices", "tensor", "Tensor indices"),
        _rt.Argument("num_weights", "int", "SymInt num_weights"),
        _rt.Argument("padding_idx", "int", "SymInt padding_idx=-1", default=-1),
        _rt.Argument("scale_grad_by_freq", "bool", "bool scale_grad_by_freq=False", default=False),
    ],
    outputs=[
        _rt.Argument("grad_weight", "tensor", "Tensor(grad_weight_!) grad_weight", align=16, mutated=True),
    ],
    workspaces=lambda dtype, lanes, path, slices, sort_blocks, tiles, tokens: [
        ((2, tokens), torch.int64) if path == 'sorted' else None,  # uses
        ((sort_blocks, 512), torch.int32) if path == 'sorted' else None,  # digit_counts
        ((tiles, 2, slices, lanes, 32 if _rt.itemsize(dtype) == 2 else 16), torch.uint8) if path == 'sorted' else None,  # edge_sums
        ((tiles, 2), torch.int32) if path == 'sorted' else None,  # edge_counts
    ],
    integers=("num_weights", "padding_idx", "scale_grad_by_freq", "tokens", "D", "lines", "slices", "lanes", "teams", "tile", "tiles", "sort_blocks"),
    axes=[
        _rt.Axis(
            "dtype",
            "module",
            {torch.float64: "float64", torch.float32: "float32", torch.float16: "float16", torch.bfloat16: "bfloat16"},
            "specs/embedding_dense_backward.yaml:41",
        ),
        _rt.Axis(
            "warp_size",
            "module",
            {32: "32", 64: "64"},
            "specs/embedding_dense_backward.yaml:42",
        ),
        _rt.Axis(
            "index_dtype",
            "call",
            {torch.int32: "int32", torch.int64: "int64"},
            "specs/embedding_dense_backward.yaml:43",
        ),
        _rt.Axis(
            "path",
            "call",
            {"direct": "direct", "sorted": "sorted"},
            "specs/embedding_dense_backward.yaml:44",
        ),
        _rt.Axis(
            "whole_lines",
            "call",
            {True: "true", False: "false"},
            "specs/embedding_dense_backward.yaml:45",
        ),
        _rt.Axis(
            "smem_tier",
            "call",
            {49152: "48KiB"},
            "specs/embedding_dense_backward.yaml:46",
        ),
    ],
    rules=[
        _rt.Rule(
            lambda path, tokens: path == 'sorted' or tokens <= 3072,
            "path == sorted or tokens <= 3072",
            "one block must be able to hold every index",
            "specs/embedding_dense_backward.yaml:48",
        ),
        _rt.Rule(
            lambda path, tokens, num_weights, slices: path == 'sorted' or tokens <= 1024 or num_weights * slices >= 32,
            "path == sorted or tokens <= 1024 or num_weights * slices >= 32",
            "too few blocks would own the rows",
            "specs/embedding_dense_backward.yaml:49",
        ),
        _rt.Rule(
            lambda whole_lines, D, dtype: not whole_lines or D * _rt.itemsize(dtype) % 16 == 0,
            "not whole_lines or D * itemsize(dtype) % 16 == 0",
            "a 16-byte access must not straddle two rows",
            "specs/embedding_dense_backward.yaml:50",
        ),
    ],
    library="embedding_dense_backward-{dtype}-warp{warp_size}",
)
_run: _typing.Callable[..., torch.Tensor] = _rt.register(OPERATOR)
_call: _typing.Callable[..., torch.Tensor] = _rt.overload(OPERATOR, "default")
_call_into: _typing.Callable[..., None] = _rt.overload(OPERATOR, "into")
