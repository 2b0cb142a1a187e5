"""Connects a TableBatchedEmbedding's passes to autograd.

Fused tables are no parameters. One parameter of one element stands for them (parameter.py): it makes autograd call us,
freezing it freezes them, and they train when its gradient is asked for.
"""

from typing import Any

import torch

from warpsmith._core.torch_private import is_transforming, running_ddp
from warpsmith._families.tbe.carrier import Carrier
from warpsmith._families.tbe.gradient import TableGradient
from warpsmith._families.tbe.keyed import KeyedTables
from warpsmith._families.tbe.passes import Passes
from warpsmith._families.tbe.trainer import Request, Trainer
from warpsmith._families.tbe.variable import Sizes
from warpsmith.generated.shared.tbe import Batch, Grouping

Tensor = torch.Tensor
Gradients = tuple[Tensor | None, ...]

_INPUTS = 5  # of Lookup.forward, before its leaves


class Lookups:
    """What autograd and compiled graphs keep of a module."""

    def __init__(self, passes: Passes, trainer: Trainer | None, leaves: list[Tensor]) -> None:
        self.passes, self.trainer = passes, trainer
        self.carrier = None if trainer else Carrier(leaves)
        self.gives_dense_gradients = False
        self.keyed: KeyedTables | None = None

    def forward(self, batch: Batch, trains: bool = False) -> Tensor:
        self.passes.build_for(batch, trains, False, self.trainer)
        self.announce(trains)
        return self.passes.forward(batch)

    def tracked(
        self, indices: Tensor, offsets: Tensor, weights: Tensor | None, sizes: Sizes | None, *leaves: Tensor
    ) -> Tensor:
        apply: Any = Lookup.apply if is_transforming() else _apply
        output: Tensor = apply(self, indices, offsets, weights, sizes, *leaves)
        return output

    def ticket_for(self, batch: Batch) -> Tensor | None:
        """FBGEMM's meaning is that the gradient of per-sample weights reads the rows as they are by then."""
        return self.trainer.seen_rows.ticket_for(batch) if self.trainer and self.trainer.steps_with_holders else None

    def sample_gradient(self, ticket: Tensor | None, batch: Batch, grad: Tensor) -> Tensor:
        if self.trainer:
            return self.trainer.seen_rows.sample_gradient(ticket, batch, grad)
        return self.passes.sample_gradient(batch, grad)

    def table_gradients(self, batch: Batch, grouping: Grouping | None, grad: Tensor) -> list[Tensor | None]:
        sparse = self.passes.table_gradients(batch, grouping, grad)
        return [each if each is None else each.to_dense() for each in sparse] if self.gives_dense_gradients else sparse

    def announce(self, trains: bool) -> None:
        if self.trainer:
            self.trainer.before_lookup(trains)
        elif trains:
            # DDP takes sparse gradients only from PyTorch's own embeddings. A checkpoint's second pass runs outside it.
            self.gives_dense_gradients |= running_ddp() is not None


class Lookup(torch.autograd.Function):
    """`leaves` are the tables if they are parameters, or else the parameter that stands for them."""

    @staticmethod
    def forward(
        ctx: Any,
        lookups: Lookups,
        indices: Tensor,
        offsets: Tensor,
        sample_weights: Tensor | None,
        sizes: Sizes | None,
        *leaves: Tensor,
    ) -> Tensor:
        passes = lookups.passes
        batch = passes.batch_of(indices, offsets, sample_weights, sizes)
        needs = ctx.needs_input_grad
        trains, to_samples = True in needs[_INPUTS:], needs[3]
        passes.build_for(batch, trains, to_samples, lookups.trainer)
        ctx.state = lookups, batch[4:], leaves[0]
        if lookups.keyed:  # a hook may take saved tensors away, and these rows are pending for as long as they live
            ctx.rows = indices
        if to_samples:  # whose gradient reads the rows again. Autograd itself notices a change of parameters
            ticket, watched = lookups.ticket_for(batch), () if lookups.trainer else leaves
            ctx.save_for_backward(indices, offsets, sample_weights, ticket, *watched)
        else:
            ctx.save_for_backward(indices, offsets, sample_weights, None)
        if not trains:
            return lookups.forward(batch)
        lookups.announce(trains=True)
        output, ctx.grouping = passes.forward_and_group(batch)
        return output

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Gradients:
        # The guard against a second derivative takes microseconds, and only create_graph=True needs it.
        gradients: Gradients = (_guarded_backward if torch.is_grad_enabled() else _backward)(ctx, grad)
        return gradients


def _backward(ctx: Any, grad: Tensor) -> Gradients:
    (lookups, shape, leaf), needs = ctx.state, ctx.needs_input_grad
    indices, offsets, sample_weights, ticket, *_ = ctx.saved_tensors
    passes, trainer = lookups.passes, lookups.trainer
    if lookups.keyed:
        ctx.rows = None
    batch = Batch(indices, offsets, passes.settings.pooling, sample_weights, *shape)
    of_inputs = None, None, None, lookups.sample_gradient(ticket, batch, grad) if needs[3] else None, None
    if True not in needs[_INPUTS:]:
        return *of_inputs, *[None] * len(needs[_INPUTS:])
    grouping, ctx.grouping = ctx.grouping, None
    if trainer is None:
        return *of_inputs, *lookups.table_gradients(batch, grouping, grad)
    request = Request.for_node(ctx.next_functions[-1][0])
    if returned := trainer.receive(request, batch, grouping, grad):
        return *of_inputs, TableGradient(returned, leaf.dtype)
    return *of_inputs, torch.zeros_like(leaf) if request is Request.RETURNS or trainer.needs_zero(leaf) else None


# Function.apply spends microseconds on what only functorch needs.
_apply = super(torch.autograd.Function, Lookup).apply
_guarded_backward = torch.autograd.function.once_differentiable(_backward)
