"""The reference of a linear layer on a plain weight, and what those of the other ragged GEMMs share with it."""

import math
from collections.abc import Callable

from torch import Tensor

from warpsmith._families.gemm.activations import Nonlinearity


def ragged_product(
    x: Tensor, weight_of: Callable[[int], Tensor], n: int, bias: Tensor | None, offsets: Tensor | None
) -> Tensor:
    """[..., K] to [..., N], in float64. Only the groups that have rows are asked for their weight."""
    rows = x.shape[:-1].numel()
    matrix, y, begin = x.reshape(rows, x.shape[-1]), x.new_zeros(rows, n), 0
    ends = [rows] if offsets is None else offsets.flatten().tolist()
    for group, end in enumerate(ends):
        if min(end, rows) > begin:
            y[begin:end] = matrix[begin:end] @ weight_of(group).T
            if bias is not None:
                y[begin:end] += bias.reshape(len(ends), n)[group]
            begin = end
    return y.view(*x.shape[:-1], n)


def finish(
    product: Tensor,
    offsets: Tensor | None,
    activation: int = 0,
    gated: bool = False,
    limit: float = math.inf,
    residual: Tensor | None = None,
) -> Tensor:
    """The rest of a linear layer's epilogue. Rows that are in no group stay zeros."""
    y = Nonlinearity(activation, gated, limit)(product).contiguous()
    if residual is not None:
        busy = slice(None if offsets is None else max(int(offsets.max()), 0))
        y.view(y.shape[:-1].numel(), y.shape[-1])[busy] += residual.reshape(y.shape[:-1].numel(), y.shape[-1])[busy]
    return y


def product(x: Tensor, weight: Tensor, b_layout: str, bias: Tensor | None, offsets: Tensor | None) -> Tensor:
    rows = weight if b_layout == "k_major" else weight.mT
    groups = rows.reshape(rows.shape[:-2].numel(), *rows.shape[-2:])
    return ragged_product(x.double(), lambda group: groups[group].double(), rows.shape[-2], bias, offsets)


def linear(
    x: Tensor,
    weight: Tensor,
    b_layout: str,
    bias: Tensor | None,
    offsets: Tensor | None,
    activation: int,
    gated: bool,
    limit: float,
    residual: Tensor | None,
) -> Tensor:
    return finish(product(x, weight, b_layout, bias, offsets), offsets, activation, gated, limit, residual).to(x.dtype)
