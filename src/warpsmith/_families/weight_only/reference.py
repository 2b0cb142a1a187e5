"""A linear layer on such a weight. Its values are rounded to x's dtype, and any global scale comes after that."""

from typing import Any

from torch import Tensor

from warpsmith._families.fp8.scales import spread
from warpsmith._families.gemm.reference import finish, ragged_product
from warpsmith._families.weight_only.codings import values_of


def product(
    x: Tensor,
    n: int,
    k: int,
    coding: str,
    panels: Tensor,
    global_scale: Tensor | None,
    bias: Tensor | None,
    offsets: Tensor | None,
) -> Tensor:
    groups = panels.reshape(panels.shape[:-3].numel(), *panels.shape[-3:])
    rows = x.new_empty(len(groups), n, 0)
    factors = None if global_scale is None else spread(global_scale, rows, blocks=False).expand(len(groups), n, 1)

    def weight_of(group: int) -> Tensor:
        values = values_of(coding, groups[group], n, k).to(x.dtype).double()
        return values if factors is None else values * factors[group]

    return ragged_product(x.double(), weight_of, n, bias, offsets)


def matmul(
    x: Tensor,
    n: int,
    k: int,
    coding: str,
    panels: Tensor,
    global_scale: Tensor | None,
    bias: Tensor | None,
    offsets: Tensor | None,
    *epilogue: Any,
) -> Tensor:
    return finish(product(x, n, k, coding, panels, global_scale, bias, offsets), offsets, *epilogue).to(x.dtype)
