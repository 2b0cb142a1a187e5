"""MX4 helpers that need no kernel."""

import math
from collections.abc import Sequence

from warpsmith._runtime import ceil_div, expect
from warpsmith._runtime.operator import OPERATORS


def mx4_quantized_size(shape: int | Sequence[int], group_size: int = 32) -> int:
    """The number of bytes that mx4_quantize returns for this shape. An int is a 1-D shape."""
    dims = [expect("shape", dim, int) for dim in (shape if isinstance(shape, Sequence) else [shape])]
    if not dims or min(dims) < 0:
        raise ValueError(f"shape is {shape}; expected at least one dimension, and no negative one")
    group_size = expect("group_size", group_size, int)
    OPERATORS["mx4_quantize"].axes["group_size"].check(group_size, "group_size")
    return math.prod(dims[:-1]) * ceil_div(dims[-1], group_size) * (group_size // 2 + 1)
