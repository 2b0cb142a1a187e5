"""Runs three of PyTorch's own operators on Warpsmith's kernels.

The kernels are replaced in the dispatcher, below autograd. So backward passes get them too, and no other operator
pays for it.
"""

import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor

from warpsmith._core.locks import Lock
from warpsmith._core.runtime.operator import OPERATORS
from warpsmith._core.torch_private import destroy_library, is_dynamo_imported
from warpsmith._families.tf32.ieee import inside_mm
from warpsmith._families.tf32.interface import ROUTER
from warpsmith._families.tf32.precision import check_precision, mm_precision


@dataclass(eq=False)
class _Block:
    precision: str | None


_open: list[_Block] = []  # the last one applies
_libraries: list[torch.library.Library] = []
_lock = Lock()
_recent_kernels: deque[object] = deque(maxlen=4096)  # another thread may still be inside one that was removed


@contextmanager
def override_aten(*, mm_precision: str | None = None) -> Iterator[None]:
    """Run float32 aten::mm and aten::addmm, and aten::embedding_dense_backward, on our kernels, in all threads.

    PyTorch's dispatcher takes no lock, so enter and leave while no other thread calls those operators.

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
                destroy_library(_libraries.pop())


def _install() -> torch.library.Library:
    library = torch.library.Library("aten", "IMPL")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        for name, ours in _KERNELS.items():
            for key in ["CPU", "CUDA"] if torch.cuda.is_available() else ["CPU"]:
                original = torch.library.get_kernel(f"aten::{name}", key)
                kernel: Callable[..., Any] = partial(_ours_or_original, ours, original)
                if is_dynamo_imported():  # which would trace into it after a graph break
                    kernel = torch.compiler.disable(kernel)
                library.impl(name, kernel, key, with_keyset=True)
                _recent_kernels.append(torch.library.get_kernel(f"aten::{name}", key))
    return library


def _ours_or_original(ours: Callable[..., Tensor | None], original: Any, keys: Any, *args: Any, **kwargs: Any) -> Any:
    """A call that we do not serve goes to PyTorch, and so does a wrong one, for PyTorch's error."""
    result = ours(*args, **kwargs)
    return original.call_boxed(keys, *args, **kwargs) if result is None else result


def _mm(a: Tensor, b: Tensor, bias: Tensor | None = None, *, out: Tensor | None = None) -> Tensor | None:
    tensors = [a, b] if out is None else [a, b, out]
    if inside_mm.get() or any(each.dtype != torch.float32 or each.device != a.device for each in tensors):
        return None
    request = next((block.precision for block in _open[-1:]), None)
    if (
        not a.dim() == b.dim() == 2
        or a.shape[1] != b.shape[0]
        or (request is None and mm_precision(a.device) == "ieee")
    ):
        return None
    if out is not None and out.shape != (shape := (a.shape[0], b.shape[1])):
        out.resize_(shape)
    return ROUTER.run(a, b, bias, request) if out is None else ROUTER.run_in_python(a, b, bias, request, out)


def _addmm(
    addend: Tensor, a: Tensor, b: Tensor, *, beta: Any = 1, alpha: Any = 1, out: Tensor | None = None
) -> Tensor | None:
    if addend.dtype != torch.float32 or addend.device != a.device or not addend.dim() <= a.dim() == b.dim() == 2:
        return None
    if addend.shape == b.shape[1:] and beta == alpha == 1:
        return _mm(a, b, addend, out=out)
    fits = all(size in (1, full) for size, full in zip(addend.shape[::-1], (b.shape[1], a.shape[0]), strict=False))
    # The addend may be `out` itself, so the product is made elsewhere.
    product = _mm(a, b) if fits and alpha != 0 and (out is None or out.dtype == torch.float32) else None
    if product is None:
        return None
    if alpha != 1:
        product.mul_(alpha)
    # With a beta of 0, a NaN in the addend is ignored.
    return torch.add(product, addend if beta != 0 else 0, alpha=beta, out=product if out is None else out)


def _embedding_backward(grad: Tensor, indices: Tensor, rows: int, padding_idx: int, by_freq: bool) -> Tensor | None:
    axes = OPERATORS["embedding_dense_backward"].axes
    served = grad.dtype in axes["dtype"].labels and indices.dtype in axes["index_dtype"].labels
    if not (served and grad.dim() and grad.shape[:-1] == indices.shape and -1 <= padding_idx < rows < 2**32):
        return None
    result: Tensor = torch.ops.warpsmith.embedding_dense_backward.default(grad, indices, rows, padding_idx, by_freq)
    return result


_KERNELS: dict[str, Callable[..., Tensor | None]] = {
    "mm": _mm,
    "mm.out": _mm,  # which Inductor's code calls
    "addmm": _addmm,
    "addmm.out": _addmm,
    "embedding_dense_backward": _embedding_backward,
}
