"""With update="step": the backward passes since the last step.

Each is kept as its grouped uses and its output's gradient, which is far smaller than the rows' gradients would be.
Unscaling and clipping only set factors, which the update applies.
"""

import functools
import weakref
from collections.abc import Callable
from dataclasses import dataclass

import torch
import torch.distributed as dist
from torch.optim.optimizer import register_optimizer_step_post_hook

from warpsmith._tbe import grouping as groupings
from warpsmith._torch_private import version_of
from warpsmith.generated.shared.tbe import Gradient, Grouping

# Copying a larger gradient would take a good part of the step. It is borrowed, as autograd does what it saves.
MOST_BYTES_TO_COPY = 2**24

_WATCHERS: "weakref.WeakSet[Accumulator]" = weakref.WeakSet()


@dataclass
class _Pass:
    grouping: Grouping
    grad: torch.Tensor
    borrowed_at: int | None  # the version that a borrowed gradient must still have
    is_captured: bool  # each replay of a CUDA graph fills it anew


def _mark_stepped_anchors(optimizer: torch.optim.Optimizer, *_: object) -> None:
    """A fused dense optimizer leaves versions alone, so its zero_grad() would pass for the model's."""
    if not torch.compiler.is_compiling() and _WATCHERS:
        held = {id(each) for group in optimizer.param_groups for each in group["params"]}
        torch.autograd.graph.increment_version(
            [each.anchor for each in _WATCHERS if each.anchor is not None and id(each.anchor) in held]
        )


@functools.cache
def _watch_optimizers() -> None:
    register_optimizer_step_post_hook(_mark_stepped_anchors)


class Accumulator:
    def __init__(self, max_gradient: float) -> None:
        self._max_gradient = max_gradient
        self._passes: list[_Pass] = []
        self._merged: tuple[Grouping, torch.Tensor] | None = None
        self._unscale: torch.Tensor | None = None
        self._clip: torch.Tensor | None = None
        self._overflowed: torch.Tensor | None = None  # somewhere among the gradients that it was clipped with
        self.ranks: dist.ProcessGroup | None = None  # of a DistributedDataParallel that holds the module
        self.anchor: torch.Tensor | None = None
        self._anchor_version: int | None = None  # when the anchor last got a gradient
        self.name_holder = torch.nn.Parameter(torch.empty(0, device="cpu"), requires_grad=False)  # see exposure.py
        self.find_group: Callable[[], dict[str, object] | None] = lambda: None  # in a TableOptimizer

    def watch(self, anchor: torch.Tensor) -> None:
        """The gradient of the module's parameter stands for ours, so that setting it to None reaches us."""
        if anchor is not self.anchor:
            self.anchor, self._anchor_version, trains = anchor, None, anchor.requires_grad
            anchor.requires_grad_().register_post_accumulate_grad_hook(self.note_gradient)
            anchor.requires_grad_(trains)
            _WATCHERS.add(self)
            _watch_optimizers()

    def note_gradient(self, anchor: torch.Tensor) -> None:
        self._anchor_version = version_of(anchor)

    def is_empty(self) -> bool:
        # A dense optimizer that has stepped the anchor is only clearing up after itself.
        anchor = self.anchor
        if anchor is not None and anchor.grad is None and version_of(anchor) == self._anchor_version:
            self.clear()
        return not self._passes

    def clear(self, *, keep_captured: bool = False) -> None:
        self._passes = [each for each in self._passes if keep_captured and each.is_captured]
        self._merged = self._unscale = self._clip = self._overflowed = self._anchor_version = None

    def add(self, grouping: Grouping, grad: torch.Tensor, may_borrow: bool) -> None:
        self.stop_borrowing()
        if grad.numel() + sum(each.grad.numel() for each in self._passes) > groupings.MOST_ELEMENTS:
            raise ValueError("the outputs since the last step have 2^32 elements or more; expected fewer")
        self._apply_factors()
        capturing = grad.is_cuda and torch.cuda.is_current_stream_capturing()
        is_whole = grad.is_contiguous() and grad.nbytes == grad.untyped_storage().nbytes()
        borrows = may_borrow and is_whole and grad.nbytes > MOST_BYTES_TO_COPY and not capturing
        kept = grad.detach() if borrows else grad.detach().clone(memory_format=torch.contiguous_format)
        self._passes.append(_Pass(grouping, kept, version_of(grad) if borrows else None, capturing))
        self._merged = None

    def stop_borrowing(self) -> None:
        """Another micro-batch begins, and may reuse the buffer."""
        if not self.is_empty() and self._checked()[-1].borrowed_at is not None:
            self._passes[-1].grad, self._passes[-1].borrowed_at = self._passes[-1].grad.clone(), None
            self._merged = None

    def move_to(self, device: torch.device) -> None:
        for each in self._checked():
            uses, scales = (part if part is None else part.to(device) for part in each.grouping[:2])
            each.grouping, each.borrowed_at = Grouping(uses, scales, each.grouping.use_count), None
            each.grad = each.grad.to(device, copy=True)
        self._unscale, self._clip = (each if each is None else each.to(device) for each in (self._unscale, self._clip))
        self._merged = None

    def unscale_factor(self) -> torch.Tensor:
        """1 at first, or NaN after an overflow. To change it in place is to multiply the gradient."""
        if self._unscale is None:
            self._unscale = torch.stack([each.grad.sum(dtype=torch.float32) for each in self._checked()]).sum() * 0 + 1
            if self.ranks:  # all must see an overflow, or their scales would drift apart
                dist.all_reduce(self._unscale, dist.ReduceOp.PRODUCT, self.ranks)
        return self._unscale

    @property
    def is_scaled(self) -> bool:
        return self._unscale is not None

    def skip_if(self, overflowed: torch.Tensor) -> None:
        self._overflowed = overflowed if self._overflowed is None else self._overflowed | overflowed

    def clip_by(self, factor: torch.Tensor) -> None:
        factor = factor.to(self._passes[0].grad.device, torch.float32)
        self._clip = factor if self._clip is None else self._clip * factor

    def summed(self, skip: torch.Tensor | None = None) -> tuple[Gradient, Grouping]:
        """All passes as one."""
        first, *later = passes = self._checked()
        if later and self._merged is None:
            self._merged = groupings.merged([each.grouping for each in passes], [each.grad for each in passes])
        grouping, grad = self._merged or (first.grouping, first.grad)
        if self._overflowed is not None:
            skip = self._overflowed if skip is None else skip + self._overflowed.to(skip.device)
        given, scaling = ((self._unscale, 1), (self._clip, 1), (skip, 0)), None
        if any(factor is not None for factor, _ in given):
            plain = grad.new_empty((), dtype=torch.float32)
            scaling = torch.stack([torch.full_like(plain, usual) if f is None else f.to(plain) for f, usual in given])
        return Gradient(grad, self._max_gradient, scaling), grouping

    def _checked(self) -> list[_Pass]:
        for each in self._passes[-1:]:
            if each.borrowed_at not in (None, version_of(each.grad)):
                raise RuntimeError(
                    "the gradient of a TableBatchedEmbedding's output was changed in place between backward() and "
                    "step(). Pass backward() a copy, and call zero_grad() to go on"
                )
        return self._passes

    def _apply_factors(self) -> None:
        """They must not reach a later pass."""
        for each in self._passes:
            if self._unscale is not None:
                each.grad = each.grad.float() * self._unscale
            if self._clip is not None:
                each.grad = each.grad.float().clamp(-self._max_gradient, self._max_gradient) * self._clip
        self._unscale = self._clip = None
