"""When fused tables take their step.

- With update="backward", inside each lookup's backward pass.
- With "auto" and no optimizer that holds the module's parameter, when the outermost backward() ends.
- Otherwise with a TableOptimizer, or without one, with any optimizer that holds the parameter (link.py).
"""

import enum
import weakref
from collections.abc import Iterator
from contextlib import contextmanager

import torch
import torch.distributed as dist
from torch import Tensor
from torch.optim import Optimizer

from warpsmith._core.torch_private import (
    current_stream,
    has_accumulation_hooks,
    is_making_graphed_callables,
    running_backward,
    running_ddp,
    running_node,
    subclasses_as_plain,
    will_run_node,
)
from warpsmith._families.tbe.accumulation import Accumulator, Pass
from warpsmith._families.tbe.gradient import SpentGradient, TableGradient
from warpsmith._families.tbe.link import Link
from warpsmith._families.tbe.parameter import TablesParameter
from warpsmith._families.tbe.passes import Passes
from warpsmith._families.tbe.rate import LearningRate
from warpsmith._families.tbe.seen_rows import SeenRows
from warpsmith._families.tbe.surroundings import Backward
from warpsmith.generated.shared.tbe import Batch, Gradient, Grouping

UPDATES = ("auto", "backward", "step")


class Request(enum.Enum):
    """What a backward pass does with the parameter's gradient."""

    IGNORES = enum.auto()
    ACCUMULATES = enum.auto()
    RETURNS = enum.auto()  # from autograd.grad()

    @classmethod
    def for_node(cls, node: object) -> "Request":
        try:
            return cls.ACCUMULATES if will_run_node(node) else cls.IGNORES
        except RuntimeError as error:
            if "leaf node" not in str(error):
                raise
            return cls.RETURNS


class Trainer(Link):
    passes: Passes  # both are replaced when the module moves
    seen_rows: SeenRows

    def __init__(self, update: str, rate: LearningRate) -> None:
        super().__init__(steps_with_holders=update != "backward")
        self.update, self.rate, self.per_rank = update, rate, False
        self._ranks: list[dist.ProcessGroup] = []
        self._is_warming_up = False
        self._returned: Accumulator | None = None
        self._watched: object = None  # the parameter that has our hook

    def keeps_gradient(self) -> bool:
        return self.update != "backward" and (self.is_held() or self.update == "step" or self.has_own_optimizer())

    def has_own_optimizer(self) -> bool:
        return self.rate.group() is not None

    def before_lookup(self, trains: bool) -> None:
        if running_backward() >= 0:  # activation checkpointing
            Backward.current().recomputes = True
        if not trains:
            return
        self._find_ranks()
        if self.update == "backward":
            on_own_stream = self.passes.device.type == "cuda" and current_stream(self.passes.device.index) != 0
            is_graphed = on_own_stream and is_making_graphed_callables()
            self._is_warming_up = is_graphed and not torch.cuda.is_current_stream_capturing()
        elif (pending := self.accumulator) and not pending.is_spent:
            pending.stop_borrowing()  # another micro-batch begins, and may reuse the buffer

    def receive(
        self, request: Request, batch: Batch, grouping: Grouping | None, grad: Tensor, is_absent: Tensor | None = None
    ) -> Accumulator | None:
        """One lookup's backward pass. For autograd.grad(), this gives the gradient to return.

        Only compiled code gives `is_absent`, which says that the loss left the lookup out. It also reuses its buffers.
        """
        if request is Request.IGNORES or self._is_warming_up:
            return None
        has_hooks = isinstance(self.parameter, TablesParameter) and bool(self.parameter.hooks)
        if self.update == "backward":
            self._check_unscaled()
            if has_hooks:
                self._update_through_hooks(Pass.borrowing(grad, grouping, batch), is_absent)
            else:
                self._update(batch, grouping, grad, is_absent)
            return None
        # Hooks are to see the sum over all lookups, so autograd adds them up, and _on_gradient takes the result.
        own, is_returned = Pass.borrowing(grad, grouping, batch), has_hooks or request is Request.RETURNS
        is_kept = is_returned or self.keeps_gradient()
        if is_kept or is_absent is not None:
            own = own.lasting(self.passes.operands.tables, may_borrow=is_absent is None)
        if is_returned:
            self._watch_gradients()
            return self.new_accumulator().start(own, is_absent)
        if is_kept:
            self.accumulate(self.new_accumulator().start(own, is_absent))
        else:
            self._defer(own if is_absent is None else self.new_accumulator().start(own, is_absent))
        return None

    def needs_zero(self, leaf: Tensor) -> bool:
        """Whether autograd must be given a gradient for the leaf that a lookup took. That costs a launch."""
        if leaf is self.parameter:
            return leaf.has_accumulation_hooks if type(leaf) is TablesParameter else has_accumulation_hooks(leaf)
        return isinstance(self.parameter, TablesParameter) or self.accumulator is None

    def return_from_compiled(self, accumulator: Accumulator) -> None:
        """Compiled code returns a plain zero, which the parameter's hook exchanges."""
        if self._returned:
            self._returned.add(accumulator)
        else:
            self._returned = accumulator

    def step(self, accumulator: Accumulator, optimizer: Optimizer | None = None, rate: float | None = None) -> None:
        """A GradScaler leaves unscaling and skipping to a fused optimizer, as two of its attributes."""
        if accumulator.tables is not self.passes.operands.tables:
            raise ValueError("the parameter of a TableBatchedEmbedding has the gradient of another module's tables")
        accumulator.check_steppable()
        if not accumulator.passes:
            return
        if (scale := getattr(optimizer, "grad_scale", None)) is not None:
            accumulator.unscale(1 / scale)
        stepped = accumulator
        if (overflowed := getattr(optimizer, "found_inf", None)) is not None:
            (stepped := accumulator if accumulator.is_replayed else accumulator.copy()).skip_if(overflowed)
        self.before_change()
        self.passes.update_rows(*stepped.summed(), None, rate)
        accumulator.is_spent = True
        if rate is not None:
            self.rate.known = rate

    @contextmanager
    def moving(self) -> Iterator[None]:
        """The gradient waits aside while the module is moved or cast."""
        accumulator, had_gradient, tables = (
            self.accumulator,
            self.parameter.grad is not None,
            self.passes.operands.tables,
        )
        self.parameter.grad, self.parameter.is_guarded = None, False
        try:
            yield
        finally:
            self.parameter.is_guarded = True
            if had_gradient and not self.parameter.is_meta:
                if accumulator and self.passes.operands.tables is not tables:
                    accumulator.move_to(self.passes.operands.tables)
                self.set_gradient(accumulator)

    def before_change(self) -> None:
        self.seen_rows.before_change()
        if isinstance(self.parameter, TablesParameter):
            self.parameter.steps += 1

    def new_accumulator(self) -> Accumulator:
        return Accumulator(self.passes.operands.tables, self.passes.settings.max_gradient, self._ranks)

    def _defer(self, share: Pass | Accumulator) -> None:
        self._check_unscaled()
        Backward.current().defer(self._step_at_end, share)

    def _step_at_end(self, shares: list[Pass | Accumulator]) -> None:
        first = shares[0]
        if len(shares) == 1 and isinstance(first, Pass):
            grad, grouping, batch, *_ = first.ready()
            self._update(batch, grouping, grad)
            return
        total, *later = (self.new_accumulator().start(each) if isinstance(each, Pass) else each for each in shares)
        for each in later:
            total.add(each)
        self.step(total)
        self._give_zero()

    def _update(self, batch: Batch | None, grouping: Grouping | None, grad: Tensor, skip: Tensor | None = None) -> None:
        scaling = None if skip is None else torch.nn.functional.pad(skip.float().view(1), (2, 0), value=1)
        self.before_change()
        self.passes.update_rows(Gradient(grad, self.passes.settings.max_gradient, scaling), grouping, batch)
        self._give_zero()

    def _update_through_hooks(self, own: Pass, is_absent: Tensor | None) -> None:
        gradient = TableGradient(self.new_accumulator().start(own, is_absent), self.parameter.dtype)
        self.step(self.parameter.through_hooks(gradient).accumulator)
        self._give_zero()

    def _give_zero(self) -> None:
        """The step has been taken, and code that goes through the parameters expects a gradient all the same."""
        if isinstance(self.parameter, TablesParameter) and self.parameter.gradient is None:
            zero = self.parameter.zero()
            self.parameter.set_gradient(zero if self.update == "backward" else zero.as_subclass(SpentGradient))

    def _check_unscaled(self) -> None:
        if Backward.has_scaled_loss():
            raise RuntimeError(
                "a GradScaler has scaled this loss, and these tables step in the backward pass, before it could "
                "unscale their gradient or skip an overflow. Give the scaler's optimizer the parameter of a "
                "TableBatchedEmbedding that has update='auto', or train in bfloat16 without a scaler"
            )

    def _find_ranks(self) -> None:
        if not isinstance(self.parameter, TablesParameter):
            groups = self.parameter.device_mesh.get_all_groups()
        elif (ddp := running_ddp()) is not None:
            groups = [ddp.process_group]
        else:
            return
        self._ranks[:] = [group for group in groups if group.size() > 1]
        if self._ranks and not self.per_rank:
            raise RuntimeError(
                "each rank would train its own copy of these fused tables, and the copies would drift apart. Use "
                "optimizer=None, whose gradients are averaged, or warpsmith.torchrec's sharders. If each rank is meant "
                "to own its tables, set per_rank=True on the TableBatchedEmbedding"
            )

    def _watch_gradients(self) -> None:
        if self._watched is not self.parameter and isinstance(self.parameter, TablesParameter):
            self._watched, hook = self.parameter, weakref.WeakMethod(self._on_gradient)
            with subclasses_as_plain():
                Tensor.register_hook(self.parameter, lambda grad: method(grad) if (method := hook()) else None)  # type: ignore[no-untyped-call]

    def _on_gradient(self, grad: Tensor | None) -> Tensor | None:
        """A gradient that autograd.grad() returned may come back, as at each replay of a graphed callable."""
        returned, self._returned = self._returned, None
        if returned and grad is not None:
            grad = TableGradient(returned, grad.dtype) + (grad if isinstance(grad, TableGradient) else 0)
        if not isinstance(grad, TableGradient):
            return None
        hooked: TableGradient = self.parameter.through_hooks(grad)
        if Request.for_node(running_node()) is not Request.ACCUMULATES:
            return hooked
        (self.accumulate if self.keeps_gradient() else self._defer)(hooked.accumulator.copy())
        zero: Tensor = self.parameter.zero()
        return zero
