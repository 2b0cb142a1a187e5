"""Every private name of PyTorch's that Warpsmith uses.

Most are here for speed: their public spellings take microseconds. A name that a release of PyTorch has dropped gives
way to a slower public route or, if there is none, to an error in the one feature that needs it.
"""

import functools
import inspect
import sys
from collections.abc import Callable, Iterator
from typing import Any, NoReturn, ParamSpec, TypeVar

import torch
from torch.autograd import forward_ad, profiler

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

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


def _public_exchange(gpu: int) -> int:
    earlier = torch.cuda.current_device()
    torch.cuda.set_device(gpu)
    return earlier


current_gpu = _find("_C._cuda_getDevice", torch.cuda.current_device)
exchange_gpu = _find("_C._cuda_exchangeDevice", _public_exchange)  # both return the GPU that was current
restore_gpu = _find("_C._cuda_maybeExchangeDevice", _public_exchange)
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
_get_tracing_state, _set_tracing_state = _find("_C._get_tracing_state"), _find("_C._set_tracing_state")
_has_function_mode = _find("_C._is_torch_function_mode_enabled", _maybe)
_count_function_modes = _find("_C._len_torch_function_stack", int)
_function_mode_at = _find("_C._get_function_stack_at")
_pop_function_mode = _find("_C._pop_torch_function_stack")
_push_function_mode = _find("_C._push_on_torch_function_stack")
# If one of these is true, a binding leaves its call to the interpreter.
WATCHERS = count_dispatch_modes, _has_function_mode, is_transforming, is_tracing
is_zero_tensor = _find("Tensor._is_zerotensor", _maybe)
is_profiling = functools.partial(getattr, profiler, "_is_profiler_enabled", True)

get_fp32_precision = _find("_C._get_fp32_precision_getter")
storage_at_address = _find("_C._construct_storage_from_data_pointer")
destroy_library = _find("library.Library._destroy")
assert_in_graph = _find("_assert_async")
stall_gpu = _find("cuda._sleep")
assume = _find("_check")  # tells the tracer a fact about a size that depends on data
version_of = _find("Tensor._version.__get__")
running_node = _find("_C._current_autograd_node")
will_run_node = _find("_C._will_engine_execute_node")  # it raises for a leaf that autograd.grad() was asked for
running_backward = _find("_C._current_graph_task_id")  # -1 outside one
running_ddp = _find("nn.parallel.DistributedDataParallel._get_active_ddp_module")
below_autograd = _find("_C._AutoDispatchBelowAutograd")
subclasses_as_plain = _find("_C.DisableTorchFunctionSubclass")
no_torch_function = _find("_C._disabled_torch_function_impl")
wrapper_tensor = _find("Tensor._make_wrapper_subclass")
saved_tensor_hooks = _find("_C._autograd._top_saved_tensors_default_hooks", _maybe)
weak_storage = _find("multiprocessing.reductions.StorageWeakRef")
tree_leaves = _find("utils._pytree.tree_leaves")
tree_map_only = _find("utils._pytree.tree_map_only")
_disable_dynamo = _find("_disable_dynamo", lambda function: function)

_HAS_EXPORT_FLAG = hasattr(torch.compiler, "_is_exporting_flag")


def has_only_default_device_mode() -> bool:
    """torch.set_default_device() and `with torch.device(...)` install it. It concerns only PyTorch's factories."""
    has_one_mode = _has_function_mode() and _count_function_modes() == 1
    return has_one_mode and type(_function_mode_at(0)).__name__ == "DeviceContext"


def call_without_mode(function: Callable[..., _Result], *arguments: object) -> _Result:
    mode = _pop_function_mode()
    try:
        return function(*arguments)
    finally:
        _push_function_mode(mode)


def in_forward_mode() -> bool:
    return getattr(forward_ad, "_current_level", 0) >= 0


def is_exporting() -> bool:
    """Under torch.compile, 2.11 takes the public function to be true as well."""
    return torch.compiler._is_exporting_flag if _HAS_EXPORT_FLAG else torch.compiler.is_exporting()


def uncompiled(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """As torch.compiler.disable, which would import the compiler in programs that never use it."""
    disabled = _disable_dynamo(function)

    @functools.wraps(function)
    def call(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        return (disabled if "torch._dynamo" in sys.modules else function)(*args, **kwargs)

    return call


def written_arguments(overload: Any) -> list[int]:
    return [place for place, each in enumerate(overload._schema.arguments) if each.is_write]


def after_this_backward(callback: Callable[[], None]) -> None:
    torch.autograd.Variable._execution_engine.queue_callback(callback)


def has_accumulation_hooks(leaf: torch.Tensor) -> bool:
    return bool(leaf._post_accumulate_grad_hooks)


def admit_to_foreach(kind: type) -> None:
    """One tensor of an unlisted subclass makes optimizers and clipping launch once for each of a model's tensors."""
    for module in ("torch.optim.optimizer", "torch.utils._foreach_utils"):
        getattr(sys.modules.get(module), "_foreach_supported_types", []).append(kind)


def _functions_on_the_stack(module: str) -> Iterator[str]:
    """For the two tools of PyTorch's that nothing else tells apart."""
    frame = inspect.currentframe() if module in sys.modules else None
    while frame:
        if frame.f_globals.get("__name__") == module:
            yield frame.f_code.co_name
        frame = frame.f_back


def is_making_graphed_callables() -> bool:
    return "make_graphed_callables" in _functions_on_the_stack("torch.cuda.graphs")


_CHECKPOINT_TASKS = {
    "_verify_options": "names parameters",
    "_get_optim_state_dict": "saves an optimizer",
    "_get_model_state_dict": "saves the model",
    "_load_model_state_dict": "loads the model",
}


def distributed_checkpoint_task() -> str | None:
    """What torch.distributed.checkpoint.state_dict is doing, if the call comes from there."""
    callers = _functions_on_the_stack("torch.distributed.checkpoint.state_dict")
    return next(filter(None, map(_CHECKPOINT_TASKS.get, callers)), None)


def is_compiling_ahead_of_time() -> bool:
    inductor = sys.modules.get("torch._inductor.virtualized")
    return inductor is not None and inductor.V.aot_compilation is True


_Function = TypeVar("_Function", bound=Callable[..., Any])


def constant_when_traced(function: _Function) -> _Function:
    """As torch.compiler.assume_constant_result, which would import the compiler in programs that never use it."""
    vars(function)["_dynamo_marked_constant"] = True
    return function


def is_dynamo_imported() -> bool:
    return "torch._dynamo" in sys.modules


def extension_path() -> str:
    """The library through which the GPU runtime that torch is linked with can be reached."""
    return torch._C.__file__


def view_as_dtype(tensor: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    """torch.jit.trace cannot record such a view, so there it is a constant that shares the memory."""
    if not torch.jit.is_tracing():
        return tensor.view(dtype)
    state = _get_tracing_state()
    _set_tracing_state(None)
    try:
        return tensor.view(dtype)
    finally:
        _set_tracing_state(state)
