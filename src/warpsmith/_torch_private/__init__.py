"""Every private name of PyTorch's that Warpsmith uses.

Most are here for speed: their public spellings take microseconds. A name that a release of PyTorch has dropped gives
way to a slower public route or, if there is none, to an error in the one feature that needs it.
"""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any, NoReturn

import torch
from torch.autograd import forward_ad, profiler

MISSING: list[str] = []  # some exist only in a build for GPUs


def _find(path: str, stand_in: Callable[..., Any] | None = None) -> Callable[..., Any]:
    def refuse(*_: object) -> NoReturn:
        raise RuntimeError(f"this needs torch.{path}, which torch {torch.__version__} lacks: upgrade Warpsmith")

    try:
        found: Callable[..., Any] = functools.reduce(getattr, path.split("."), torch)  # type: ignore[assignment]
    except AttributeError:
        MISSING.append(path)
        return stand_in or refuse
    return found


def _maybe(*_: object) -> bool:
    """What cannot be asked is assumed, which sends calls through PyTorch's dispatcher."""
    return True


def _public_allocator(device: str) -> Callable[..., torch.Tensor]:
    return lambda shape, strides, dtype: torch.empty_strided(shape, strides, dtype=dtype, device=device)


current_gpu = _find("_C._cuda_getDevice", torch.cuda.current_device)
current_stream = _find("_C._cuda_getCurrentRawStream", lambda index: torch.cuda.current_stream(index).cuda_stream)
current_blas_handle = _find("_C._cuda_getCurrentBlasHandle", torch.cuda.current_blas_handle)
increment_versions = _find("_C._increment_version", torch.autograd.graph.increment_version)
# These allocate on the current device, as torch.compile's output does.
allocators = {
    device: _find(f"_C._dynamo.guards._empty_strided_{device}", _public_allocator(device)) for device in ("cpu", "cuda")
}

count_dispatch_modes = _find("_C._len_torch_dispatch_stack", _maybe)
is_transforming = _find("_C._are_functorch_transforms_active", _maybe)
is_tracing = _find("_C._is_tracing", torch.jit.is_tracing)
is_zero_tensor = _find("Tensor._is_zerotensor", _maybe)
is_profiling = functools.partial(getattr, profiler, "_is_profiler_enabled", True)

get_fp32_precision = _find("_C._get_fp32_precision_getter")
set_fp32_precision = _find("_C._set_fp32_precision_setter")
storage_at_address = _find("_C._construct_storage_from_data_pointer")
destroy_library = _find("library.Library._destroy")
stall_gpu = _find("cuda._sleep")
version_of = _find("Tensor._version.__get__")
running_node = _find("_C._current_autograd_node")
will_run_node = _find("_C._will_engine_execute_node")  # it raises for a leaf that autograd.grad() was asked for
uncompiled = _find("_disable_dynamo", lambda function: function)  # the public decorator imports the compiler at once
running_ddp = _find("nn.parallel.DistributedDataParallel._get_active_ddp_module")


_HAS_EXPORT_FLAG = hasattr(torch.compiler, "_is_exporting_flag")


def in_forward_mode() -> bool:
    return getattr(forward_ad, "_current_level", 0) >= 0


def is_exporting() -> bool:
    """Under torch.compile, 2.11 takes the public function to be true as well."""
    return torch.compiler._is_exporting_flag if _HAS_EXPORT_FLAG else torch.compiler.is_exporting()


def is_called_from(module: str, function: str) -> bool:
    """For the few tools of PyTorch's that nothing but the stack tells apart."""
    frame = inspect.currentframe()
    while frame and (frame.f_code.co_name != function or frame.f_globals.get("__name__") != module):
        frame = frame.f_back
    return frame is not None


def _in_distributed_checkpoint(function: str) -> Callable[[], bool]:
    return functools.partial(is_called_from, "torch.distributed.checkpoint.state_dict", function)


is_mapping_parameters = _in_distributed_checkpoint("_verify_options")
is_getting_optimizer_state = _in_distributed_checkpoint("_get_optim_state_dict")
is_getting_model_state = _in_distributed_checkpoint("_get_model_state_dict")
is_setting_model_state = _in_distributed_checkpoint("_load_model_state_dict")
is_zeroing_a_model = functools.partial(is_called_from, "torch.nn.modules.module", "zero_grad")


def is_dynamo_imported() -> bool:
    return "torch._dynamo" in sys.modules


def extension_path() -> str:
    """The library through which the GPU runtime that torch is linked with can be reached."""
    return torch._C.__file__
