"""The kernel calls of a forward pass, a backward pass and a step."""

import weakref
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import asdict, dataclass
from typing import Any

import torch

from warpsmith._core.captures import is_capturing, open_graphs, refuse_replays
from warpsmith._core.errors import LaunchError
from warpsmith._core.runtime.checks import expect
from warpsmith._core.runtime.devices import processor_for
from warpsmith._core.runtime.kernel import build_together
from warpsmith._core.runtime.operator import OPERATORS
from warpsmith._core.runtime.planner import kernels_for
from warpsmith._families.tbe import grouping as groupings
from warpsmith._families.tbe.bad_indices import Alarm
from warpsmith._families.tbe.prefetch import Prefetcher
from warpsmith._families.tbe.sparse import table_gradients
from warpsmith._families.tbe.storage import Storage
from warpsmith._families.tbe.variable import Shapes, Sizes
from warpsmith.generated.ops import tbe_backward, tbe_cached_forward, tbe_forward, tbe_sample_gradient
from warpsmith.generated.shared.tbe import BadIndices, Batch, Gradient, Grouping, UpdateRule

Tensor = torch.Tensor

_UNGROUPED = Grouping()
_NO_CACHE = nullcontext()


@dataclass(frozen=True)
class Settings:
    """Under their names in the module's constructor."""

    pooling: str
    output_dtype: torch.dtype
    max_gradient: float
    stochastic_rounding: bool
    cache_policy: str


class Passes:
    def __init__(self, storage: Storage, settings: Settings, alarm: Alarm) -> None:
        layout, optimizer, self.device = storage.layout, storage.optimizer, storage.device
        self.layout, self.settings, self.fused = layout, settings, optimizer is not None
        self.operands, self.alarm = storage.operands(), alarm
        self._shapes = Shapes(layout.feature_dims, self.device)
        self._graphs: weakref.WeakSet[torch.cuda.CUDAGraph] = weakref.WeakSet()  # that have captured an update
        self.follow_optimizer(storage)
        self._no_batch = Batch(storage.bad.new_zeros(0), storage.bad.new_zeros(1), settings.pooling)
        self._built: set[object] = set()
        self._cache = storage.cache if layout.slots else None
        if self._cache:
            self._prefetcher = Prefetcher(self.operands, settings.cache_policy, self._cache)
        self._side = groupings.SideStream(self.operands.tables) if self.device.type == "cuda" else None

    def follow_optimizer(self, storage: Storage) -> None:
        if optimizer := storage.optimizer:
            hyper, rounds = asdict(optimizer._hyper()), self.settings.stochastic_rounding
            self._update = UpdateRule(storage.learning_rate, optimizer._variant, rounds, **hyper)

    def outdate_graphs(self) -> None:
        """A captured kernel keeps the settings that it was launched with. Only the learning rate is on the device."""
        refuse_replays(self._graphs, "the tables' optimizer has other settings than when their step was captured")
        self._graphs.clear()

    def build_for(self, batch: Batch, trains: bool, to_samples: bool, trainer: Any) -> None:
        """At the first step of its kind, build its kernels side by side, and not as each is reached."""
        kind = getattr(batch.indices, "dtype", None), getattr(batch.offsets, "dtype", None), to_samples, trains
        if kind in self._built:
            return
        self._built.add(kind)
        keeps_gradient = trains and (trainer is None or trainer.keeps_gradient())
        axes = vars(self.settings) | {"dtype": self.layout.dtype, "whole_lines": self.layout.whole_lines}
        axes |= {"grad_dtype": self.settings.output_dtype, "index_dtype": kind[0], "offset_dtype": kind[1]}
        needed: dict[str, object] = {
            "cached_forward" if self._cache else "forward": True,
            "sample_gradient": to_samples,
        }
        needed["group"] = keeps_gradient or (trains and self._side)
        needed["row_gradients"] = keeps_gradient
        needed["distinct_rows"] = trains and not self.fused
        jobs = {name: axes for name, is_needed in needed.items() if is_needed}
        if trains and self.fused:
            of_step = {"index_dtype": torch.int64, "offset_dtype": torch.int64} if keeps_gradient else {}
            jobs["backward"] = axes | of_step | {"optimizer": self._update.optimizer}
        with suppress(ValueError, LaunchError):  # the call itself will say what is wrong
            if self.device.type != "meta" and (processor := processor_for(self.device)):
                build_together(
                    kernel for name in jobs for kernel in kernels_for(OPERATORS[f"tbe_{name}"], jobs[name], processor)
                )

    def batch_of(self, indices: Tensor, offsets: Tensor, sample_weights: Tensor | None, sizes: Sizes | None) -> Batch:
        shape = () if sizes is None else self._shapes.of(sizes, expect("offsets", offsets, Tensor))
        return Batch(indices, offsets, self.settings.pooling, sample_weights, *shape)

    def turn(self) -> AbstractContextManager[object]:
        """Whatever uses the cache runs inside this."""
        return self._cache.turn() if self._cache else _NO_CACHE

    def forward(self, batch: Batch) -> Tensor:
        count = self.alarm.before_lookup()
        if self._cache is None:
            output = self.look_up(batch, self.alarm.operands)
        else:
            with self.turn():
                output = self.look_up(batch, self.alarm.operands)
                self._prefetcher.after_lookup(batch.indices)
        if count is not None:
            self.alarm.after_lookup(count, self.layout, batch)
        return output

    def forward_and_group(self, batch: Batch) -> tuple[Tensor, Grouping | None]:
        """Only a large batch may be grouped now."""
        if self._side and isinstance(batch.indices, Tensor) and batch.indices.numel() >= groupings.FEWEST_TO_OVERLAP:
            return self._side.beside(self.forward, batch)
        return self.forward(batch), None

    def look_up(self, batch: Batch, bad: BadIndices) -> Tensor:
        (weights, _, _, tables), settings = self.operands, self.settings
        if self._cache is None:
            output = tbe_forward(weights, tables, batch, settings.output_dtype, bad)
        else:
            output = tbe_cached_forward(*self.operands, batch, settings.cache_policy, settings.output_dtype, bad)
        return output.squeeze_(0) if batch.ranks and batch.pooling != "none" else output

    def prefetch(self, batch: Batch) -> None:
        if self._cache:
            with self._cache.lock:
                self._prefetcher.hint(batch)

    def sample_gradient(self, batch: Batch, grad: Tensor) -> Tensor:
        """Rows are found anew, as they may have moved."""
        weights, _, cache_index, tables = self.operands
        with self.turn():
            return tbe_sample_gradient(weights, cache_index, tables, batch, Gradient(grad, self.settings.max_gradient))

    def table_gradients(self, batch: Batch, grouping: Grouping | None, grad: Tensor) -> list[Tensor | None]:
        tables, gradient = self.operands.tables, Gradient(grad, self.settings.max_gradient)
        return table_gradients(self.layout, tables, gradient, grouping or groupings.group(tables, batch))

    def update_rows(
        self, gradient: Gradient, grouping: Grouping | None, batch: Batch | None, new_rate: float | None = None
    ) -> None:
        """Without a grouping, the kernel groups the batch."""
        arguments = *self.operands, self._update, gradient, grouping or _UNGROUPED, batch or self._no_batch, new_rate
        if open_graphs() and is_capturing(self._update.learning_rate):
            self._graphs.update(open_graphs())
        if self._cache is None:
            tbe_backward(*arguments)
        else:
            with self._cache.turn():
                tbe_backward(*arguments)
