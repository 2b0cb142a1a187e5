"""When the interpreter may call a kernel directly, as a binding does (templates/binding/torch.h).

PyTorch's dispatcher adds microseconds to a call.
"""

import torch
from torch.compiler import is_compiling
from torch.overrides import has_torch_function

from warpsmith._core.torch_private import (
    count_dispatch_modes,
    in_forward_mode,
    is_profiling,
    is_tracing,
    is_transforming,
    is_zero_tensor,
)

_PLAIN_TYPES = (torch.Tensor, torch.nn.Parameter)


def is_plain_call(*tensors: torch.Tensor | None) -> bool:
    """Nothing traces, transforms or records this call, and each tensor is ordinary memory."""
    if (
        is_compiling()
        or count_dispatch_modes()
        or has_torch_function(tensors)
        or is_transforming()
        or is_tracing()
        or is_profiling()
    ):
        return False
    for tensor in tensors:
        if tensor is not None and (
            type(tensor) not in _PLAIN_TYPES
            or not (tensor.is_cuda or tensor.is_cpu)
            or tensor.layout is not torch.strided
            or tensor.is_nested
            or tensor.is_neg()
            or is_zero_tensor(tensor)
        ):
            return False
    return True


def is_tracked(*tensors: torch.Tensor | None) -> bool:
    """Autograd may want a derivative of this call."""
    if torch.is_grad_enabled():
        for tensor in tensors:
            if tensor is not None and tensor.requires_grad:
                return True
    return in_forward_mode()
