"""The kernel calls of a forward and of a backward pass."""

from dataclasses import asdict, dataclass

import torch

from warpsmith._runtime.bound import Bound
from warpsmith._runtime.checks import expect
from warpsmith._tbe import opaque
from warpsmith._tbe.prefetch import Prefetcher
from warpsmith._tbe.storage import Storage

Tensor = torch.Tensor


@dataclass(frozen=True)
class Settings:
    """Under their names in the specs."""

    pooling: str
    output_dtype: torch.dtype
    max_gradient: float
    stochastic_rounding: bool
    cache_policy: str


class Passes:
    def __init__(self, storage: Storage, settings: Settings) -> None:
        layout, optimizer = storage.layout, storage.optimizer
        self.layout, self.settings, self.fused = layout, settings, optimizer is not None
        sizes = {name: getattr(layout, name) for name in ("rows", "cached_rows", "columns", "max_dim", "whole_lines")}
        known = storage.arguments() | sizes | vars(settings)
        if optimizer:
            known |= asdict(optimizer._hyper()) | {"optimizer": optimizer._variant}
            self._update = Bound("tbe_backward", known)
        self._look_up, self._sample_gradient = Bound("tbe_forward", known), Bound("tbe_sample_gradient", known)
        self._cache = storage.cache if layout.slots else None
        if self._cache:
            self._fill = Bound("tbe_fill", known | {"ahead": False})
            self._prefetcher = Prefetcher(Bound("tbe_fill", known | {"ahead": True}), self._cache)
        self._handle: opaque.Handle | None = opaque.Handle(self, storage.device) if layout.host_elements else None

    def forward(self, indices: Tensor, offsets: Tensor, sample_weights: Tensor | None) -> Tensor:
        if self._handle and torch.compiler.is_compiling():
            bags = (offsets.shape[0] - 1) // len(self.layout.features)
            shape = [indices.shape[0] if self.settings.pooling == "none" else bags, self.layout.columns]
            return self._handle.forward(indices, offsets, sample_weights, shape, self.settings.output_dtype)
        if self._cache is None:
            output: Tensor = self._look_up(indices, offsets, sample_weights, None, None)
        else:
            with self._cache.lock:
                self._cache.take_turn()
                output = self._look_up(indices, offsets, sample_weights, *self._fill(indices, offsets))
                self._prefetcher.after_lookup(indices)
        return output

    def backward(
        self,
        indices: Tensor,
        offsets: Tensor,
        grad: Tensor,
        sample_weights: Tensor | None,
        to_samples: bool,
        train: bool,
    ) -> Tensor | None:
        """Returns the gradient of the per-sample weights, if asked. Rows are found anew, as they may have moved."""
        if self._handle and torch.compiler.is_compiling():
            return self._handle.backward(indices, offsets, grad, sample_weights, to_samples, train)
        if self._cache is None:
            return self._backward(indices, offsets, grad, sample_weights, to_samples, train)
        with self._cache.lock:
            self._cache.take_turn()
            return self._backward(indices, offsets, grad, sample_weights, to_samples, train)

    def prefetch(self, indices: Tensor, offsets: Tensor) -> None:
        indices, offsets = expect("indices", indices, Tensor), expect("offsets", offsets, Tensor)
        if self._cache and not torch.compiler.is_compiling():
            with self._cache.lock:
                self._prefetcher.hint(indices, offsets)

    def _backward(
        self, indices: Tensor, offsets: Tensor, grad: Tensor, weights: Tensor | None, to_samples: bool, train: bool
    ) -> Tensor | None:
        of_samples: Tensor | None = self._sample_gradient(indices, offsets, grad) if to_samples else None
        if train:
            self._update(indices, offsets, grad, weights)
        return of_samples
