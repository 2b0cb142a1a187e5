"""What a scale covers, by its shape."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.compiler import is_compiling

from warpsmith._core.runtime.checks import check_dtype, expect, may_hold, wrong_shape
from warpsmith.generated.shared.gemm import SCALE_BLOCK

FLOATS = (torch.float32, torch.bfloat16, torch.float16)


def widened(name: str, tensor: Tensor, dtypes: tuple[torch.dtype, ...] = (*FLOATS, torch.float8_e8m0fnu)) -> Tensor:
    if isinstance(tensor, Tensor) and tensor.dtype == torch.float32:
        return tensor
    check_dtype(name, expect(name, tensor, Tensor), *dtypes)
    return tensor.float()


def _blocks(size: int) -> int:
    return (size + SCALE_BLOCK - 1) // SCALE_BLOCK


def _agree(shape: Sequence[int], expected: Sequence[int]) -> bool:
    """The operator checks the counts, where sizes that depend on data cannot be compared here."""
    if not is_compiling() and type(sum(shape)) is type(sum(expected)) is int:
        return shape == expected
    return len(shape) == len(expected) and all(may_hold(a == b) for a, b in zip(shape, expected, strict=True))


def of_activations(scale: Tensor, xq: Tensor) -> tuple[Tensor, bool]:
    """The scale with a last dimension for blocks, and whether it has several."""
    shape, (*rows, k) = scale.shape, xq.shape
    if len(shape) == len(rows) and _agree(shape, (*rows,)):
        return scale.unsqueeze(-1), False
    if _agree(shape, (*rows, 1)):
        return scale, False
    if _agree(shape, (*rows, _blocks(k))):
        return scale, True
    if may_hold(scale.numel() == 1):
        return scale.reshape(1), False
    raise wrong_shape(
        "x_scale",
        scale,
        f"one element, {rows} or {[*rows, 1]} for rows, or {[*rows, _blocks(k)]} for blocks of 1 x 128",
    )


def block_shape(wq: Tensor) -> list[int]:
    *groups, n, k = wq.shape
    return [*groups, _blocks(n), _blocks(k)]


def covers_blocks(scale: Tensor, wq: Tensor, name: str = "w_scale") -> bool:
    """For weights. Otherwise it covers all of them, each group or each row."""
    shape, (*groups, n, _) = scale.shape, wq.shape
    if _agree(shape, (*groups, n, 1)[: max(len(shape), len(groups) + 1)]) or scale.numel() == 1:
        return False
    if groups and scale.numel() == groups[0] and scale.shape[0] == groups[0]:
        return False
    blocks = block_shape(wq)
    if _agree(shape, (*blocks,)):
        return True
    whole = f"one element, {groups} for groups" if groups else "one element"
    raise wrong_shape(
        name, scale, f"{whole}, {[*groups, n]} or {[*groups, n, 1]} for rows, or {blocks} for blocks of 128 x 128"
    )


def spread(scale: Tensor, wq: Tensor, blocks: bool) -> Tensor:
    """A weight's scales, in a shape that broadcasts to it."""
    *groups, n, k = wq.shape
    if blocks:
        return spread_blocks(spread_blocks(scale.reshape(block_shape(wq)), -2, n), -1, k)
    if scale.numel() == wq.shape[:-1].numel():
        return scale.reshape(*groups, n, 1)
    return scale.reshape(()) if scale.numel() == 1 else scale.reshape(*groups, 1, 1)


def spread_blocks(scale: Tensor, dimension: int, size: int) -> Tensor:
    return scale.repeat_interleave(SCALE_BLOCK, dimension).narrow(dimension, 0, size)
