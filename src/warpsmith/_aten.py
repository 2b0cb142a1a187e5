"""Runs three of PyTorch's own operators on Warpsmith's kernels.

The kernels are replaced in the dispatcher, below autograd. So backward passes get them too, and no other operator
pays for it.
"""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor

from warpsmith._gemm.mm import mm
from warpsmith._gemm.precision import check_precision, mm_precision
from warpsmith._runtime.operator import OPERATORS
from warpsmith.generated.ops import embedding_dense_backward


@dataclass(eq=False)
class _Block:
    precision: str | None


_open: list[_Block] = []  # the last one applies
_libraries: list[torch.library.Library] = []
_lock = threading.Lock()


@contextmanager
def override_aten(*, mm_precision: str | None = None) -> Iterator[None]:
    """Run float32 aten::mm and aten::addmm, and aten::embedding_dense_backward, on our kernels, in all threads.

    Args:
        mm_precision: As `precision` of ws.mm.
    """
    check_precision("mm_precision", mm_precision)
    block = _Block(mm_precision)
    with _lock:
        if not _open:
            _libraries.append(_install())
        _open.append(block)
    try:
        yield
    finally:
        with _lock:
            _open.remove(block)
            if not _open:
                _libraries.pop()._destroy()


def _install() -> torch.library.Library:
    library = torch.library.Library("aten", "IMPL")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        for name, ours in _KERNELS.items():
            for key in ["CPU", "CUDA"] if torch.cuda.is_available() else ["CPU"]:
                original = torch.library.get_kernel(f"aten::{name}", key)
                library.impl(name, partial(_ours_or_original, ours, original), key, with_keyset=True)
    return library


def _ours_or_original(ours: Callable[..., Tensor | None], original: Any, keys: Any, *args: Any, **kwargs: Any) -> Any:
    """A call that we do not serve goes to PyTorch, and so does a wrong one, for PyTorch's error."""
    result = ours(*args, **kwargs)
    return original.call_boxed(keys, *args, **kwargs) if result is None else result


def _mm(a: Tensor, b: Tensor, bias: Tensor | None = None) -> Tensor | None:
    if not (a.dtype == b.dtype == torch.float32 and a.device == b.device and a.dim() == b.dim() == 2):
        return None
    request = next((block.precision for block in _open[-1:]), None)
    if a.shape[1] != b.shape[0] or (request is None and mm_precision(a.device) == "ieee"):
        return None
    return mm(a.detach(), b.detach(), bias=None if bias is None else bias.detach(), precision=request)


def _addmm(addend: Tensor, a: Tensor, b: Tensor, *, beta: Any = 1, alpha: Any = 1) -> Tensor | None:
    if addend.dtype != torch.float32 or addend.device != a.device or not addend.dim() <= a.dim() == b.dim() == 2:
        return None
    if addend.shape == b.shape[1:] and beta == alpha == 1:
        return _mm(a, b, addend)
    fits = all(size in (1, full) for size, full in zip(addend.shape[::-1], (b.shape[1], a.shape[0]), strict=False))
    product = _mm(a, b) if fits and alpha != 0 else None
    if product is not None and alpha != 1:
        product.mul_(alpha)
    # With a beta of 0, a NaN in the addend is ignored.
    return product if product is None or beta == 0 else product.add_(addend.detach(), alpha=beta)


def _embedding_backward(grad: Tensor, indices: Tensor, rows: int, padding_idx: int, by_freq: bool) -> Tensor | None:
    axes = OPERATORS["embedding_dense_backward"].axes
    served = grad.dtype in axes["dtype"].labels and indices.dtype in axes["index_dtype"].labels
    if not (served and grad.dim() and grad.shape[:-1] == indices.shape and -1 <= padding_idx < rows < 2**32):
        return None
    return embedding_dense_backward(grad.detach(), indices, rows, padding_idx, by_freq)


_KERNELS: dict[str, Callable[..., Tensor | None]] = {
    "mm": _mm,
    "addmm": _addmm,
    "embedding_dense_backward": _embedding_backward,
}
