"""The tables' gradient, between a backward pass and a step.

Each pass is kept as its grouped uses and its output's gradient, which is far smaller than the rows' gradients would be.
Unscaling and clipping only set factors, which the update applies.
"""

import copy
import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import torch
import torch.distributed as dist
from torch import Tensor

from warpsmith._core.captures import capture_of, is_capturing
from warpsmith._core.torch_private import current_stream, version_of
from warpsmith._families.tbe import grouping as groupings
from warpsmith._families.tbe.census import Census, over_ranks
from warpsmith.generated.ops import tbe_distinct_rows, tbe_row_gradients
from warpsmith.generated.shared.tbe import Batch, Gradient, Grouping, Table, Tables

# Copying a larger gradient would take a good part of the step. It is borrowed, as autograd borrows what it saves.
MOST_BYTES_TO_COPY = 2**24

UNSCALE, CLIP, SKIP = range(3)  # the elements of a Gradient's `scaling`
_ROWS, _DIM = map(Table._fields.index, ("rows", "dim"))
_RECAPTURE = "Capture the whole step in one graph, or set the gradients to None before capturing the backward pass"


@cache
def _scaling_constants(device: torch.device) -> tuple[Tensor, Tensor]:
    """A `scaling` that changes nothing, and a mask of its CLIP."""
    elements = torch.arange(3, device=device)
    return (elements != SKIP).float(), elements == CLIP


class Pass(NamedTuple):
    """One lookup's share of the gradient."""

    grad: Tensor  # of the lookup's output
    grouping: Grouping | None
    batch: Batch | None = None  # until it is grouped
    borrowed_at: int | None = None  # the version that a borrowed `grad` must still have
    stream: int | None = None  # that computes `grad`

    @classmethod
    def borrowing(cls, grad: Tensor, grouping: Grouping | None, batch: Batch) -> "Pass":
        return cls(grad, grouping, batch, version_of(grad), current_stream(grad.get_device()) if grad.is_cuda else None)

    def ready(self) -> "Pass":
        """For use on the current stream."""
        if self.borrowed_at is not None and self.borrowed_at != version_of(self.grad):
            raise RuntimeError(
                "the gradient of a TableBatchedEmbedding's output was changed in place between backward() and the "
                "tables' step. Pass backward() a copy, and call zero_grad() to go on"
            )
        if self.stream is not None and self.stream != current_stream(self.grad.get_device()):
            groupings.take_over(self.stream, self.grad, *self.grouping or (), *self.batch or ())
        return self

    def grouped(self, tables: Tables) -> "Pass":
        if self.batch is None:
            return self
        return self._replace(grouping=self.grouping or groupings.group(tables, self.batch), batch=None)

    def lasting(self, tables: Tables, may_borrow: bool) -> "Pass":
        """It relies neither on the batch nor on a small gradient, which the caller is then free to overwrite."""
        grad = self.grad
        is_whole = grad.is_contiguous() and grad.nbytes == grad.untyped_storage().nbytes()
        borrows = may_borrow and is_whole and grad.nbytes > MOST_BYTES_TO_COPY and not is_capturing(grad)
        return self.grouped(tables) if borrows else self.grouped(tables).copied()

    def copied(self) -> "Pass":
        return self._replace(grad=self.grad.detach().clone(memory_format=torch.contiguous_format), borrowed_at=None)


class Accumulator:
    """A sum of passes, times factors that live on the device."""

    def __init__(self, tables: Tables, max_gradient: float, ranks: Sequence[dist.ProcessGroup] = ()) -> None:
        self.tables, self.ranks = tables, ranks  # each of those ranks has tables of its own
        self.passes: list[Pass] = []
        self.is_spent = False  # an optimizer has stepped with it, and no pass has come since
        self._capture: int | None = None  # the CUDA graph, each replay of which fills it anew
        self._limit = max_gradient
        self._scaling: Tensor | None = None
        self._factors: set[int] = set()  # the elements of _scaling that may have changed
        self._replay_fault = ""  # why a step outside that graph would miss its replays

    @property
    def is_captured(self) -> bool:
        return self._capture is not None

    @property
    def is_replayed(self) -> bool:
        """Replays come unseen, so only the device knows what has been done to it since the last."""
        return self.is_captured and not is_capturing(self.tables.by_table)

    @property
    def is_unscaled(self) -> bool:
        return UNSCALE in self._factors

    def start(self, first: Pass, is_absent: Tensor | None = None) -> "Accumulator":
        """`is_absent` says on the device that the loss did not use this lookup."""
        self._restart([first], capture_of(first.grad), is_absent)
        return self

    def stop_borrowing(self) -> None:
        self.passes = [each if each.borrowed_at is None else each.ready().copied() for each in self.passes]

    def copy(self) -> "Accumulator":
        """It holds the present values, whatever a graph replays later."""
        twin = copy.copy(self)
        twin._factors, twin._scaling = set(self._factors), None if self._scaling is None else self._scaling.clone()
        if self.is_replayed:
            twin.move_to(self.tables)
        return twin

    def move_to(self, tables: Tables) -> None:
        device, moved = tables.by_table.device, []
        for grad, grouping, *_ in self._ready():
            uses, scales = (
                each if each is None else each.to(device, copy=True) for each in (grouping or Grouping())[:2]
            )
            moved.append(Pass(grad.to(device, copy=True), Grouping(uses, scales, 0 if uses is None else len(uses))))
        self.tables, self.passes, self._capture = tables, moved, None
        self._scaling = None if self._scaling is None else self._scaling.to(device)

    def add(self, other: "Accumulator") -> None:
        if other.tables is not self.tables:
            raise ValueError("these are the gradients of two modules' tables; expected those of one")
        if other.is_captured and other._capture != self._capture:
            if self.passes:
                raise RuntimeError(f"the tables have a gradient from before this CUDA graph's capture. {_RECAPTURE}")
            self._replay_fault = "adds to the tables' gradient at each replay, which a step outside it cannot follow"
        elif self.is_replayed and self.passes:
            self._replay_fault = "wrote a gradient of the tables that an eager backward pass has since added to"
        if sum(each.grad.numel() for each in self.passes + other.passes) > groupings.MOST_ELEMENTS:
            raise ValueError("the outputs since the last step have 2^32 elements or more; expected fewer")
        if not self.passes:
            other = other.copy()
            self.passes, self._limit, self._capture = other.passes, other._limit, other._capture
            self._scaling, self._factors = other._scaling, other._factors
        elif other.passes:
            limit, ours, theirs = max(self._limit, other._limit), self._skip(), other._skip()
            passes = self._with_factors_applied(limit) + other._with_factors_applied(limit)
            self._restart(passes, other._capture, None if ours is None or theirs is None else ours * theirs)
            self._limit = limit
        self.is_spent = False

    def zero(self) -> None:
        if self.is_replayed and self.passes:
            self._factor(CLIP).zero_()
            self._factor(SKIP).fill_(1)
        else:
            self._restart([], capture_of(self.tables.by_table), None)

    def multiply(self, factor: Tensor | float) -> None:
        if not self.passes:
            return
        factor = self._as_scalar(factor) if isinstance(factor, Tensor) else factor
        if self._scaling is None and not is_capturing(self.tables.by_table):  # one launch in place of three
            neutral, is_clip = _scaling_constants(self.tables.by_table.device)
            self._scaling, self._factors = torch.where(is_clip, factor, neutral), {CLIP}
        else:
            self._factor(CLIP).mul_(factor)

    def unscale(self, inverse_scale: Tensor) -> None:
        """Each optimizer that holds the tables asks, and once is enough. A mere look for overflows passes 1."""
        if self.passes:
            factor, given = self._factor(UNSCALE), self._as_scalar(inverse_scale)
            torch.where(given == 1, factor, given, out=factor)

    def skip_if(self, condition: Tensor) -> None:
        if self.passes:
            self._factor(SKIP).add_(self._as_scalar(condition))

    def has_overflowed(self) -> Tensor:
        """All ranks must agree, or their loss scales would drift apart."""
        parts = [each.grad for each in self._ready()]
        parts += [each.grouping.scales for each in self.passes if each.grouping and each.grouping.scales is not None]
        sums = [each.sum(dtype=torch.float32) for each in parts]
        total = sum(sums[1:], sums[0]) if sums else self._new_zero()
        if CLIP in self._factors:
            total = total * self._factor(CLIP)
        return ~over_ranks(total, dist.ReduceOp.SUM, self.ranks).isfinite()

    def norm(self, order: float = 2) -> Tensor:
        """Over all ranks' tables, so that all clip their dense replicas alike."""
        if not order > 0:
            raise NotImplementedError(f"the order of the norm is {order}; the tables' gradient has only positive ones")
        if not self.passes:
            total = self._new_zero()
        elif order == 2:
            _, squares = tbe_row_gradients(self.tables, *self.summed(), None, None)
            assert squares is not None
            total = squares.sum()
        else:
            total = torch.linalg.vector_norm(self._coalesced()[0].grad, order) ** (1 if order == math.inf else order)
        if order == math.inf:
            return over_ranks(total, dist.ReduceOp.MAX, self.ranks)
        return over_ranks(total, dist.ReduceOp.SUM, self.ranks) ** (1 / order)

    def census(self) -> Census:
        tables = self.tables.by_table
        total = (tables[:, _ROWS] * tables[:, _DIM]).sum()[None]
        if not self.passes:
            return Census(self._new_zero()[None], total, self.ranks, tables[:0])
        (coalesced, written), uses = self._coalesced(), self.summed()[1].uses
        assert uses is not None
        values = torch.nn.functional.pad(coalesced.grad, (0, 1))  # the last stands for the unused rows
        counts = torch.cat([torch.arange(len(values) - 1, device=tables.device) < written, total - written])
        values = values.where((counts > 0) | (written < total), values[0])
        return Census(values, counts, self.ranks, uses.clone() if self.is_replayed else uses)

    def change_elements(self, change: Callable[[Tensor], object]) -> None:
        """`change` works in place, and leaves a zero as it is."""
        if self.is_replayed:
            raise RuntimeError("a gradient of the tables that a CUDA graph wrote can be clamped only inside that graph")
        if self.passes:
            change((coalesced := self._coalesced()[0]).grad)
            self._restart([coalesced], self._capture, self._skip())
            self._limit = math.inf

    def check_steppable(self) -> None:
        if self.is_captured:
            misses_replays = self._capture != capture_of(self.tables.by_table)
        else:
            misses_replays = (self.is_spent or not self.passes) and not is_capturing(self.tables.by_table)
        if self._replay_fault and misses_replays:
            raise RuntimeError(f"a CUDA graph {self._replay_fault}. {_RECAPTURE}")

    def summed(self) -> tuple[Gradient, Grouping]:
        """All passes as one."""
        first, *later = passes = self._ready()
        groups = [each.grouping or Grouping() for each in passes]
        grouping, grad = groupings.merged(groups, [each.grad for each in passes]) if later else (groups[0], first.grad)
        if later and not self.is_replayed:
            self.passes = [Pass(grad, grouping)]
        return Gradient(grad, self._limit, self._scaling), grouping

    def _restart(self, passes: list[Pass], capture: int | None, skip: Tensor | None) -> None:
        self.passes, self._capture, self._scaling, self._factors = passes, capture, None, set()
        if self.is_captured and passes:
            self._scaling = self._new_scaling()  # inside the graph, so that each replay resets the factors
        if skip is not None:
            self.skip_if(skip)

    def _skip(self) -> Tensor | None:
        return self._factor(SKIP) if SKIP in self._factors else None

    def _ready(self) -> list[Pass]:
        # The stream that captured a graph has nothing to do with its replays.
        return self.passes if self.is_replayed else [each.ready().grouped(self.tables) for each in self.passes]

    def _coalesced(self) -> tuple[Pass, Tensor]:
        """The rows' gradients themselves, as a pass that uses each row once, and how many elements they fill."""
        tables, (gradient, grouping) = self.tables, self.summed()
        size = max(min(grouping.use_count, tables.rows), 1) * tables.max_dim
        if size >= 2**31:
            raise ValueError(f"the rows' gradients may have {size} elements; expected fewer than 2^31 for this")
        _, places, ends = tbe_distinct_rows(tables, grouping)
        values, _ = tbe_row_gradients(tables, gradient, grouping, places, size)
        assert values is not None
        written = (ends.cummax(0).values.diff(prepend=ends.new_zeros(1)) * tables.by_table[:, _DIM]).sum()
        values.masked_fill_(torch.arange(size, dtype=torch.int32, device=values.device) >= written, 0)
        keys = groupings.keys_of(grouping)
        keys, order = keys.masked_fill(keys.diff(prepend=keys[:1] - 1) == 0, tables.rows).sort()
        uses = torch.stack([keys, places[order].masked_fill(keys == tables.rows, 0)], 1).int()
        return Pass(values, Grouping(uses, None, len(uses))), written

    def _with_factors_applied(self, limit: float) -> list[Pass]:
        """Factors must not reach a pass that comes later. The update will clamp all passes to `limit`."""
        if not self._factors and limit == self._limit:
            return self.passes
        applied, scaling = [], self._new_scaling() if self._scaling is None else self._scaling
        for each in self._ready():
            assert each.grouping
            grad, (uses, scales, count) = each.grad, each.grouping
            assert uses is not None
            if self.is_unscaled:
                grad = grad.float() * scaling[UNSCALE]
            if limit != self._limit:
                grad = grad.clamp(-self._limit, self._limit)
            if CLIP in self._factors:
                scales = scaling[CLIP].repeat(count) if scales is None else scales * scaling[CLIP]
            if SKIP in self._factors:
                uses = uses.clone()
                uses[:, 0] = groupings.unsigned(uses[:, 0]).masked_fill(scaling[SKIP] != 0, self.tables.rows).int()
            borrowed_at = each.borrowed_at if grad is each.grad else None
            applied.append(Pass(grad, Grouping(uses, scales, count), None, borrowed_at))
        return applied

    def _factor(self, element: int) -> Tensor:
        if self._scaling is None:
            self._scaling = self._new_scaling()
        self._factors.add(element)
        return self._scaling[element]

    def _new_scaling(self) -> Tensor:
        scaling = self.tables.by_table.new_ones(3, dtype=torch.float32)
        scaling[SKIP].zero_()
        return scaling

    def _new_zero(self) -> Tensor:
        return self.tables.by_table.new_zeros((), dtype=torch.float32)

    def _as_scalar(self, value: Tensor) -> Tensor:
        return value.detach().reshape(()).to(self.tables.by_table.device, torch.float32)
