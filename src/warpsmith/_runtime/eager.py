"""When a binding may call its kernel directly. PyTorch's dispatcher adds microseconds to a call."""

import torch
from torch._C import _are_functorch_transforms_active, _is_tracing, _len_torch_dispatch_stack
from torch.autograd import profiler
from torch.overrides import has_torch_function


def is_plain_call(*tensors: torch.Tensor | None) -> bool:
    """Nothing traces, transforms or records this call, and each tensor is ordinary memory."""
    if (
        torch.compiler.is_compiling()
        or _len_torch_dispatch_stack()
        or has_torch_function(tensors)
        or _are_functorch_transforms_active()
        or _is_tracing()
        or profiler._is_profiler_enabled
    ):
        return False
    for tensor in tensors:
        if tensor is not None and (
            type(tensor) is not torch.Tensor
            or not (tensor.is_cuda or tensor.is_cpu)
            or tensor.is_neg()
            or tensor._is_zerotensor()
        ):
            return False
    return True
