"""cuBLAS's float32 GEMM, in the arithmetic that the caller names.

PyTorch's own GEMM takes that from a setting which all threads share. So this calls the library that torch is linked
with, on torch's handle for this thread, which has the current stream. From torch 2.15 on, that handle has no
workspace, so each call binds its own.
"""

import ctypes
import threading
from functools import cache
from typing import Any, NoReturn

import torch
from torch import Tensor

from warpsmith._core.errors import LaunchError
from warpsmith._core.jit.toolchains import version_in
from warpsmith._core.runtime import staging
from warpsmith._core.torch_private import allocators, current_blas_handle, current_gpu, extension_path

MATH_MODES = {"tf32": 3, "tf32x3": 0, "ieee": 0}  # CUBLAS_TF32_TENSOR_OP_MATH, and CUBLAS_DEFAULT_MATH, which is IEEE
_ALIGNMENT = 16  # cuBLAS picks its kernel by alignment, and a result must not depend on an address
# As cuBLAS's manual advises for Hopper, or 0 if torch's handle comes with one.
_WORKSPACE_BYTES = 32 * 2**20 if version_in(torch.__version__) >= (2, 15) else 0
_FUNCTIONS = ("SetMathMode", "SetWorkspace_v2", "Sgemm_v2")  # as in templates/tf32/mm.cpp
_ZERO, _ONE = ctypes.byref(ctypes.c_float(0)), ctypes.byref(ctypes.c_float(1))
_pointer, _allocate = ctypes.c_void_p, allocators["cuda"]


class _Thread(threading.local):
    def __init__(self) -> None:
        self.gpus_with_handles: set[int] = set()


_thread = _Thread()


@cache
def library() -> ctypes.CDLL | None:
    """None if torch does not share its cuBLAS."""
    linked = ctypes.CDLL(extension_path())
    return linked if all(hasattr(linked, f"cublas{name}") for name in _FUNCTIONS) else None


def is_ready(gpu: int) -> bool:
    """A thread's first handle cannot be made while a graph is being captured."""
    if gpu in _thread.gpus_with_handles:
        return True
    with torch.cuda.device(gpu):
        return not torch.cuda.is_current_stream_capturing()


def _may_take_handle(gpu: int) -> bool:
    """If so, the caller takes it at once."""
    if is_ready(gpu):
        _thread.gpus_with_handles.add(gpu)
    return gpu in _thread.gpus_with_handles


@cache
def for_native_calls() -> dict[str, Any]:
    """What templates/tf32/mm.cpp needs in order to do as multiply() does."""
    linked = library()
    functions = (_pointer * 3)(
        *(ctypes.cast(getattr(linked, f"cublas{name}"), _pointer) for name in _FUNCTIONS if linked)
    )
    given = {
        "may_take_handle": _may_take_handle,
        "current_handle": current_blas_handle,
        "fail": _fail,
        "workspace_bytes": _WORKSPACE_BYTES,
    }
    return given | {"cublas": ctypes.addressof(functions), "functions": functions}


def transposes(a: Tensor, b: Tensor) -> tuple[bool, bool]:
    """Whether each is taken as column-major, as in the spec of tf32_mm."""
    return staging.is_column_major(a), staging.is_column_major(b) or b.shape[1] == 1


def multiply(a: Tensor, b: Tensor, bias: Tensor | None, mode: str, out: Tensor | None = None) -> Tensor:
    """Takes the arguments of tf32_mm, which must be valid and not empty."""
    if (gpu := a.get_device()) != current_gpu():
        with torch.cuda.device(gpu):
            return multiply(a, b, bias, mode, out)
    (m, k), n, (transpose_a, transpose_b) = a.shape, b.shape[1], transposes(a, b)
    a, b = a.t() if transpose_a else a, b.t() if transpose_b else b
    a_pitch, b_pitch = a.shape[1], b.shape[1]
    if out is not None:
        staging.check_writable("out", out, ())
    if out is not None and staging.can_write(out, _ALIGNMENT, (a, b, bias)):
        c = out
    else:
        c = _allocate((m, n), (n, 1), torch.float32)
    if not a.is_contiguous() or a.data_ptr() % _ALIGNMENT:
        a = staging.dense_copy(a)
    if not b.is_contiguous() or b.data_ptr() % _ALIGNMENT:
        b = staging.dense_copy(b)
    if bias is not None:
        staging.write_back(c, bias)

    cublas, handle = library(), _pointer(current_blas_handle())
    assert cublas
    _thread.gpus_with_handles.add(gpu)
    left, right, beta = _pointer(b.data_ptr()), _pointer(a.data_ptr()), _ZERO if bias is None else _ONE
    status = cublas.cublasSetMathMode(handle, MATH_MODES[mode])  # PyTorch sets it anew whenever it takes the handle
    if _WORKSPACE_BYTES:
        workspace = _allocate((_WORKSPACE_BYTES,), (1,), torch.uint8)
        status = status or cublas.cublasSetWorkspace_v2(
            handle, _pointer(workspace.data_ptr()), ctypes.c_size_t(_WORKSPACE_BYTES)
        )
    # cuBLAS is column-major, so it gets c.T = b.T @ a.T.
    status = status or cublas.cublasSgemm_v2(
        handle, transpose_b, transpose_a, n, m, k, _ONE, left, b_pitch, right, a_pitch, beta, _pointer(c.data_ptr()), n
    )
    if status:
        _fail(status, m, n, k)
    if out is None:
        return c
    staging.finish_writes([out], [c])
    return out


def _fail(status: int, m: int, n: int, k: int) -> NoReturn:
    raise LaunchError(f"cuBLAS failed with status {status} on a GEMM of {m} x {n} x {k}")
