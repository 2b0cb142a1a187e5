"""Kernels see contiguous, aligned tensors, and outputs that overlap no input. Others go through a copy."""

from collections.abc import Iterable

import torch


def _copyable(tensor: torch.Tensor) -> torch.Tensor:
    # PyTorch cannot copy strided 4-bit tensors, but it can copy their bytes.
    return tensor.detach().view(torch.uint8) if tensor.itemsize == 1 else tensor.detach()


def dense_copy(tensor: torch.Tensor) -> torch.Tensor:
    return _copyable(tensor).clone(memory_format=torch.contiguous_format).view(tensor.dtype)


def write_back(target: torch.Tensor, source: torch.Tensor) -> None:
    _copyable(target).copy_(_copyable(source))


def _overlaps(tensor: torch.Tensor, others: Iterable[torch.Tensor]) -> bool:
    """For contiguous tensors."""
    start = tensor.data_ptr()
    return any(start < other.data_ptr() + other.nbytes and other.data_ptr() < start + tensor.nbytes for other in others)


def can_write(target: torch.Tensor, align: int, inputs: Iterable[torch.Tensor | None]) -> bool:
    """Whether a kernel that reads these dense inputs can write the target in place."""
    dense = target.is_contiguous() and target.data_ptr() % align == 0
    return dense and not _overlaps(target, (tensor for tensor in inputs if tensor is not None))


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
