"""Kernels see contiguous, aligned tensors, and outputs that overlap no input. Others go through a copy."""

import operator
from collections.abc import Iterable, Sequence

import torch

from warpsmith._torch_private import increment_versions


def _copyable(tensor: torch.Tensor) -> torch.Tensor:
    # PyTorch cannot copy strided 4-bit tensors, but it can copy their bytes.
    return tensor.detach().view(torch.uint8) if tensor.itemsize == 1 else tensor.detach()


def dense_copy(tensor: torch.Tensor) -> torch.Tensor:
    return _copyable(tensor).clone(memory_format=torch.contiguous_format).view(tensor.dtype)


def write_back(target: torch.Tensor, source: torch.Tensor) -> None:
    _copyable(target).copy_(_copyable(source))


def writable_copy(name: str, tensor: torch.Tensor) -> torch.Tensor:
    check_writable(name, tensor, ())
    return dense_copy(tensor)


def finish_writes(given: Sequence[torch.Tensor | None], written: Sequence[torch.Tensor | None]) -> None:
    """The kernel has written each given tensor, or a copy of it."""
    if not all(map(operator.is_, given, written)):
        for target, source in zip(given, written, strict=True):
            if source is not target and source is not None and target is not None:
                write_back(target, source)
    increment_versions([target for target in given if target is not None])


def _overlaps(tensor: torch.Tensor, others: Iterable[torch.Tensor]) -> bool:
    """For contiguous tensors."""
    start = tensor.data_ptr()
    return any(start < other.data_ptr() + other.nbytes and other.data_ptr() < start + tensor.nbytes for other in others)


def can_write(target: torch.Tensor, align: int, arguments: Iterable[object]) -> bool:
    """Whether a kernel with these arguments can write the target in place. It reads a strided one from a copy."""
    dense = target.is_contiguous() and target.data_ptr() % align == 0
    return dense and not _overlaps(
        target, (each for each in arguments if isinstance(each, torch.Tensor) and each.is_contiguous())
    )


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
