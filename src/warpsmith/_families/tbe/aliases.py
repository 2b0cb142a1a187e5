"""Views that share memory with a buffer, and yet each have a storage that they fill alone.

safetensors refuses any other view, and torch.save would store the whole buffer with it.
"""

import weakref

import torch

_ORIGINS: "weakref.WeakValueDictionary[int, torch.UntypedStorage]" = weakref.WeakValueDictionary()  # by address


def apart(view: torch.Tensor) -> torch.Tensor:
    """The view is contiguous."""
    if not _has_memory(view):
        return view
    storage, start = view.untyped_storage(), int(view.storage_offset()) * view.itemsize
    origin = _ORIGINS.get(storage.data_ptr(), storage)
    return view.new_empty(0).set_(origin[start : start + view.nbytes], 0, view.shape, view.stride())


def movable(buffer: torch.Tensor) -> torch.Tensor:
    """Sharing a CPU tensor with another process frees its old memory, which apart() must outlast."""
    if not (buffer.is_cpu and _has_memory(buffer)) or buffer.is_shared():
        return buffer
    _ORIGINS.setdefault(buffer.untyped_storage().data_ptr(), buffer.untyped_storage())
    return apart(buffer)


def _has_memory(tensor: torch.Tensor) -> bool:
    return type(tensor) is torch.Tensor and not tensor.is_meta and tensor.numel() > 0
