"""Tensors in host memory that a GPU's kernels can address.

PyTorch's pinned allocator rounds sizes up to a power of two and never gives memory back, so these are mapped
from the operating system and then pinned.
"""

import contextlib
import ctypes
import mmap
import os
from collections.abc import Sequence
from typing import Any

import torch

from warpsmith._core.captures import outside_captures, watch_captures
from warpsmith._core.torch_private import extension_path, storage_at_address

_PORTABLE_AND_MAPPED = 3


def _call_runtime(name: str, *arguments: object) -> None:
    """In the GPU runtime that torch is linked with. Its own binding cannot ask for a device address."""
    runtime, prefix = ctypes.CDLL(extension_path()), "hip" if torch.version.hip else "cuda"
    if code := runtime[prefix + name](*arguments):
        runtime[f"{prefix}GetLastError"]()  # or torch would blame its next launch
        raise RuntimeError(f"{prefix}{name} failed with error {code}, so host memory cannot be used by the GPU")


class _Pages(mmap.mmap):
    pinned: tuple[int, ctypes.c_void_p, torch.device] | None = None  # by which process, where, and for which GPU

    def __del__(self) -> None:
        if self.pinned:
            outside_captures(self._unpin)

    def _unpin(self) -> None:
        if self.pinned and self.pinned[0] == os.getpid():
            with contextlib.suppress(Exception):  # the interpreter may be shutting down
                torch.cuda.synchronize(self.pinned[2])
                _call_runtime("HostUnregister", self.pinned[1])


class HostTensor:
    """It starts as zeros. The memory lasts as long as any view of it."""

    def __init__(self, shape: Sequence[int], dtype: torch.dtype, meta: bool = False) -> None:
        self._layout, self._meta = torch.empty(shape, dtype=dtype, device="meta"), meta
        self._pages = None
        if not meta and self._layout.numel():
            self._pages = _Pages(-1, self._layout.nbytes, flags=mmap.MAP_PRIVATE)
            with contextlib.suppress(OSError):
                self._pages.madvise(mmap.MADV_HUGEPAGE)
            self.cpu.zero_()  # faults the pages in on all cores; pinning would do it on one

    @property
    def cpu(self) -> torch.Tensor:
        """On a storage of its own each time, since sending a tensor to another process moves its storage."""
        if self._pages is None:
            return self._layout.new_empty(self._layout.shape, device="meta" if self._meta else "cpu")
        return torch.frombuffer(self._pages, dtype=self._layout.dtype).view(self._layout.shape)

    def seen_from(self, device: torch.device) -> torch.Tensor:
        """The same memory, as a tensor on that device."""
        if self._pages is None or device.type == "meta":
            return torch.empty_like(self.cpu, device=device)
        if device.type == "cpu":
            return self.cpu
        address, mapped = ctypes.c_void_p(self.cpu.data_ptr()), ctypes.c_void_p()
        with torch.cuda.device(device):
            view = torch.empty(0, dtype=self.cpu.dtype, device=device)
            if not self._pages.pinned:
                watch_captures()
                # A forked data loader would get a copy of every pinned page.
                self._pages.madvise(mmap.MADV_DONTFORK)
                _call_runtime("HostRegister", address, ctypes.c_size_t(self.cpu.nbytes), _PORTABLE_AND_MAPPED)
            self._pages.pinned = (os.getpid(), address, device)
            _call_runtime("HostGetDevicePointer", ctypes.byref(mapped), address, 0)
        storage: Any = storage_at_address(mapped.value or 0, device, self.cpu.nbytes)
        storage.owner = self._pages
        return view.set_(storage).view(self.cpu.shape)
