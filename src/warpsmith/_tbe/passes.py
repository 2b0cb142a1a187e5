"""The kernel calls of a forward and of a backward pass."""

from contextlib import suppress
from dataclasses import asdict, dataclass

import torch

from warpsmith._errors import LaunchError
from warpsmith._runtime.checks import expect
from warpsmith._runtime.devices import processor_for
from warpsmith._runtime.kernel import build_together
from warpsmith._runtime.operator import OPERATORS
from warpsmith._runtime.planner import kernels_for
from warpsmith._tbe import opaque
from warpsmith._tbe.prefetch import Prefetcher
from warpsmith._tbe.storage import Storage
from warpsmith.generated.ops import tbe_backward, tbe_fill, tbe_forward, tbe_sample_gradient
from warpsmith.generated.shared.tbe import Batch, UpdateRule

Tensor = torch.Tensor


@dataclass(frozen=True)
class Settings:
    """Under their names in the module's constructor."""

    pooling: str
    output_dtype: torch.dtype
    max_gradient: float
    stochastic_rounding: bool
    cache_policy: str


class Passes:
    def __init__(self, storage: Storage, settings: Settings) -> None:
        layout, optimizer = storage.layout, storage.optimizer
        self.layout, self.settings, self.fused = layout, settings, optimizer is not None
        self._operands, self._bad = storage.operands(), storage.bad
        if optimizer:
            hyper = asdict(optimizer._hyper())
            self._update = UpdateRule(storage.learning_rate, optimizer._variant, settings.stochastic_rounding, **hyper)
        self._built: set[object] = set()
        self._cache = storage.cache if layout.slots else None
        if self._cache:
            self._prefetcher = Prefetcher(self._operands, settings.cache_policy, self._cache)
        self._handle: opaque.Handle | None = opaque.Handle(self, storage.device) if layout.host_elements else None

    def build_for(self, indices: Tensor, offsets: Tensor, sample_weights: Tensor | None, trains: bool) -> None:
        """At the first step of its kind, build its kernels side by side, and not as each is reached."""
        to_samples = sample_weights is not None and sample_weights.requires_grad and torch.is_grad_enabled()
        kind = getattr(indices, "dtype", None), getattr(offsets, "dtype", None), to_samples, trains
        if kind in self._built:
            return
        self._built.add(kind)
        trains = trains and self.fused
        needed = {"forward": True, "fill": bool(self._cache), "sample_gradient": to_samples, "backward": trains}
        axes = vars(self.settings) | {"dtype": self.layout.dtype, "index_dtype": kind[0], "offset_dtype": kind[1]}
        axes |= {"optimizer": self._update.optimizer} if trains else {}
        with suppress(ValueError, LaunchError):  # the call itself will say what is wrong
            if not self._bad.is_meta and (processor := processor_for(self._bad.device)):
                operators = [OPERATORS[f"tbe_{name}"] for name, is_needed in needed.items() if is_needed]
                build_together(kernel for each in operators for kernel in kernels_for(each, axes, processor))

    def forward(self, indices: Tensor, offsets: Tensor, sample_weights: Tensor | None) -> Tensor:
        if self._handle and torch.compiler.is_compiling():
            bags = (offsets.shape[0] - 1) // len(self.layout.features)
            shape = [indices.shape[0] if self.settings.pooling == "none" else bags, self.layout.columns]
            return self._handle.forward(indices, offsets, sample_weights, shape, self.settings.output_dtype)
        batch = Batch(indices, offsets, self.settings.pooling, sample_weights)
        if self._cache is None:
            return self._look_up(batch)
        with self._cache.lock:
            self._cache.take_turn()
            output = self._look_up(batch, *self._fill(batch))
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
        batch = Batch(indices, offsets, self.settings.pooling, sample_weights)
        if self._cache is None:
            return self._backward(batch, grad, to_samples, train)
        with self._cache.lock:
            self._cache.take_turn()
            return self._backward(batch, grad, to_samples, train)

    def prefetch(self, indices: Tensor, offsets: Tensor) -> None:
        indices, offsets = expect("indices", indices, Tensor), expect("offsets", offsets, Tensor)
        if self._cache and not torch.compiler.is_compiling():
            with self._cache.lock:
                self._prefetcher.hint(Batch(indices, offsets, self.settings.pooling))

    def _fill(self, batch: Batch) -> tuple[Tensor, Tensor]:
        return tbe_fill(*self._operands, batch, self.settings.cache_policy, ahead=False)

    def _look_up(self, batch: Batch, slots: Tensor | None = None, hit_rate: Tensor | None = None) -> Tensor:
        weights, _, _, tables = self._operands
        return tbe_forward(weights, tables, batch, self._bad, self.settings.output_dtype, slots, hit_rate)

    def _backward(self, batch: Batch, grad: Tensor, to_samples: bool, train: bool) -> Tensor | None:
        (weights, state, cache_index, tables), limit = self._operands, self.settings.max_gradient
        of_samples = tbe_sample_gradient(weights, cache_index, tables, batch, grad, limit) if to_samples else None
        if train:
            tbe_backward(weights, state, cache_index, tables, batch, self._update, grad, limit)
        return of_samples
