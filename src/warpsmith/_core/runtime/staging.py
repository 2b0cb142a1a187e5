"""Kernels see tensors in the layouts that they declare, and outputs that overlap no input. Others are copied."""

import itertools
import math
import operator
from collections.abc import Iterable, Sequence

import torch

from warpsmith._core.runtime.model import strides_of, tensors_in
from warpsmith._core.torch_private import allocators, increment_versions
from warpsmith.codegen.model import Argument


def allocate(shape: Sequence[int], dtype: torch.dtype, device: torch.device) -> torch.Tensor:
    """If the device is a GPU, it is the current one. Unlike torch.empty, this fills nothing in deterministic mode."""
    tensor: torch.Tensor = allocators[device.type](tuple(shape), strides_of(shape), dtype)
    return tensor


def _copyable(tensor: torch.Tensor) -> torch.Tensor:
    # PyTorch cannot copy strided 4-bit tensors, but it can copy their bytes.
    return tensor.detach().view(torch.uint8) if tensor.itemsize == 1 else tensor.detach()


def dense_copy(tensor: torch.Tensor) -> torch.Tensor:
    return _copyable(tensor).clone(memory_format=torch.contiguous_format).view(tensor.dtype)


def dense_transpose(matrix: torch.Tensor) -> torch.Tensor:
    return dense_copy(matrix.t())


def is_column_major(tensor: torch.Tensor) -> bool:
    return tensor.dim() == 2 and not tensor.is_contiguous() and tensor.stride(0) == 1


def write_back(target: torch.Tensor, source: torch.Tensor) -> None:
    _copyable(target).copy_(_copyable(source))


def writable_copy(name: str, tensor: torch.Tensor) -> torch.Tensor:
    check_writable(name, tensor, ())
    return dense_copy(tensor)


def dense(argument: Argument, tensor: torch.Tensor) -> torch.Tensor:
    """The tensor, or a copy if it has gaps or is misaligned. A column-major matrix stays so."""
    if not needs_copy(argument, tensor):
        return tensor
    is_transposed = argument.layout == "matrix" and is_column_major(tensor)
    stored = tensor.t() if is_transposed else tensor
    copy = writable_copy(argument.name, stored) if argument.mutated else dense_copy(stored)
    return copy.t() if is_transposed else copy


def with_strides(argument: Argument, tensor: torch.Tensor | None) -> tuple[torch.Tensor | None, Sequence[int]]:
    """The tensor, or a copy if it lacks the argument's layout, and the strides that the kernel receives."""
    count = argument.stride_count
    if tensor is None:
        return None, (0,) * count
    if argument.mutated:
        check_writable(argument.name, tensor, ())
    if (strides := _strides_in_place(argument, tensor)) is None:
        strides = _strides_in_place(argument, tensor := dense_copy(tensor))
    assert strides is not None
    return tensor, strides


def needs_copy(argument: Argument, tensor: torch.Tensor) -> bool:
    if argument.stride_count:
        return _strides_in_place(argument, tensor) is None
    stored = tensor.t() if argument.layout == "matrix" and is_column_major(tensor) else tensor
    return not stored.is_contiguous() or bool(tensor.data_ptr() % argument.align)


def _strides_in_place(argument: Argument, tensor: torch.Tensor) -> Sequence[int] | None:
    assert argument.shape
    shape, strides, count = list(tensor.shape), list(tensor.stride()), argument.stride_count
    if tensor.data_ptr() % argument.align:
        return None
    if not tensor.numel():  # whose strides say nothing
        return [0] * (count - 1) + [1]
    if len(shape) != count:
        batch = slice(argument.shape.batch_at, argument.shape.batch_at + len(shape) - count + 1)
        if (merged := _merged_stride(shape[batch], strides[batch])) is None:
            return None
        shape[batch], strides[batch] = [math.prod(shape[batch])], [merged]
    if argument.layout == "any":
        return strides
    if strides[-1] != 1 and shape[-1] > 1:
        return None
    # Rows are as well aligned as those of a contiguous tensor would be.
    alignment = math.gcd(argument.align, shape[-1] * tensor.itemsize)
    for size, stride in zip(shape[:-1], strides[:-1], strict=True):
        if size > 1 and stride * tensor.itemsize % alignment:
            return None
    return (*strides[:-1], 1)


def _merged_stride(shape: Sequence[int], strides: Sequence[int]) -> int | None:
    """The stride of these dimensions taken as one, if they can be."""
    steps = [(size, stride) for size, stride in zip(shape, strides, strict=True) if size > 1]
    if any(outer != size * inner for (_, outer), (size, inner) in itertools.pairwise(steps)):
        return None
    return steps[-1][1] if steps else 0


def extent(tensor: torch.Tensor) -> int:
    """The bytes from its first element to the end of its last."""
    if tensor.is_contiguous():
        return tensor.nbytes
    last = sum((size - 1) * stride for size, stride in zip(tensor.shape, tensor.stride(), strict=True))
    return (last + 1) * tensor.itemsize


def fill_with_zeros(tensor: torch.Tensor | None) -> None:
    if tensor is not None:
        _copyable(tensor).zero_()


def finish_writes(given: Sequence[torch.Tensor | None], written: Sequence[torch.Tensor | None]) -> None:
    """The kernel has written each given tensor, or a copy of it."""
    if not all(map(operator.is_, given, written)):
        for target, source in zip(given, written, strict=True):
            if source is not target and source is not None and target is not None:
                write_back(target, source)
    increment_versions([target for target in given if target is not None])


def _overlaps(tensor: torch.Tensor, others: Iterable[torch.Tensor]) -> bool:
    start, end = tensor.data_ptr(), tensor.data_ptr() + extent(tensor)
    return any(start < other.data_ptr() + extent(other) and other.data_ptr() < end for other in others)


def surely_overlap(first: torch.Tensor, second: torch.Tensor) -> bool:
    """Tensors with gaps may interleave, as the halves of a KV cache do."""
    are_dense = first.is_contiguous() and second.is_contiguous()
    return first.data_ptr() == second.data_ptr() or (are_dense and _overlaps(first, [second]))


def can_write(target: torch.Tensor, align: int, arguments: Iterable[object]) -> bool:
    """Whether a kernel with these arguments can write the target in place."""
    dense = target.is_contiguous() and target.data_ptr() % align == 0
    return dense and not _overlaps(target, tensors_in(*arguments))


def check_writable(name: str, tensor: torch.Tensor, other_outputs: Iterable[torch.Tensor]) -> None:
    if tensor.is_contiguous():
        if tensor.numel() and _overlaps(tensor, (other for other in other_outputs if other.is_contiguous())):
            raise ValueError(f"{name} overlaps another result; expected separate memory")
        return
    reach = 0
    for stride, size in sorted(zip(tensor.stride(), tensor.shape, strict=True)):
        if size > 1 and stride <= reach:
            raise ValueError(f"{name} has strides {tensor.stride()}; expected memory of its own for each element")
        reach += stride * (size - 1)
