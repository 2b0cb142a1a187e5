"""Under torch.compile, each pass over tables in host memory is one operator that calls back into Python.

The compiler must not see those tables, which it might copy to the GPU, and it cannot wait for a prefetch.
"""

import itertools
import weakref
from typing import Protocol

import torch
from torch import Tensor

from warpsmith._runtime.registration import define


class Passes(Protocol):
    def forward(self, indices: Tensor, offsets: Tensor, weights: Tensor | None, /) -> Tensor: ...

    def backward(
        self, indices: Tensor, offsets: Tensor, grad: Tensor, weights: Tensor | None, to_samples: bool, train: bool, /
    ) -> Tensor | None: ...


_PASSES: "weakref.WeakValueDictionary[int, Passes]" = weakref.WeakValueDictionary()
_NUMBERS = itertools.count()


class Handle:
    def __init__(self, passes: Passes, device: torch.device) -> None:
        self._number = next(_NUMBERS)
        _PASSES[self._number] = passes
        # These stand for the hidden state, so that the compiler neither drops nor reorders the passes.
        self._looked_up, self._trained = torch.zeros(1, device=device), torch.zeros(1, device=device)

    def forward(
        self, indices: Tensor, offsets: Tensor, weights: Tensor | None, shape: list[int], dtype: torch.dtype
    ) -> Tensor:
        output: Tensor = _OPS.tbe_host_forward(self._looked_up, self._number, indices, offsets, weights, shape, dtype)
        return output

    def backward(
        self, indices: Tensor, offsets: Tensor, grad: Tensor, weights: Tensor | None, to_samples: bool, train: bool
    ) -> Tensor | None:
        result: Tensor = _OPS.tbe_host_backward(
            self._trained, self._number, indices, offsets, grad, weights, to_samples, train
        )
        return result if to_samples else None


def _forward(
    token: Tensor, number: int, indices: Tensor, offsets: Tensor, weights: Tensor | None, *_: object
) -> Tensor:
    return _PASSES[number].forward(indices, offsets, weights)


def _backward(
    token: Tensor,
    number: int,
    indices: Tensor,
    offsets: Tensor,
    grad: Tensor,
    weights: Tensor | None,
    to_samples: bool,
    train: bool,
) -> Tensor:
    result = _PASSES[number].backward(indices, offsets, grad, weights, to_samples, train)
    return grad.new_empty(0) if result is None else result


_BATCH = "Tensor(a!) token, int number, Tensor indices, Tensor offsets"
define(
    "tbe_host_forward",
    [_BATCH, "Tensor? weights, SymInt[] shape, ScalarType dtype"],
    ["Tensor"],
    _forward,
    lambda token, number, indices, offsets, weights, shape, dtype: token.new_empty(shape, dtype=dtype),
)
define(
    "tbe_host_backward",
    [_BATCH, "Tensor grad, Tensor? weights, bool to_samples, bool train"],
    ["Tensor"],
    _backward,
    lambda token, number, indices, offsets, grad, weights, to_samples, train: grad.new_empty(
        indices.shape if to_samples else 0
    ),
)
_OPS = torch.ops.warpsmith
