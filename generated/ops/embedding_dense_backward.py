# Generated from specs/embedding_dense_backward.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

import torch

import warpsmith._core.runtime as _rt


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
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(grad, indices, num_weights, padding_idx, scale_grad_by_freq, out)


OPERATOR = _rt.define_operator(embedding_dense_backward)
