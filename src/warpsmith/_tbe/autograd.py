"""Connects a TableBatchedEmbedding's passes to autograd."""

from typing import Any

import torch

from warpsmith._tbe.bags import table_gradients
from warpsmith._tbe.passes import Passes
from warpsmith.generated.shared.tbe import Batch

Gradients = tuple[torch.Tensor | None, ...]


class Lookup(torch.autograd.Function):
    """`leaves` make autograd call backward: the tables if they are parameters, or else one empty parameter."""

    @staticmethod
    def forward(
        ctx: Any,
        passes: Passes,
        indices: torch.Tensor,
        offsets: torch.Tensor,
        sample_weights: torch.Tensor | None,
        *leaves: torch.Tensor,
    ) -> torch.Tensor:
        # Fused tables are not saved, so another backward pass may update them in between. Parameters are, if the
        # backward pass will read them, so that autograd notices a change.
        watched = leaves if not passes.fused and ctx.needs_input_grad[3] else ()
        ctx.passes = passes
        ctx.save_for_backward(indices, offsets, sample_weights, *watched)
        return passes.forward(indices, offsets, sample_weights)

    @staticmethod
    def backward(ctx: Any, grad: torch.Tensor) -> Gradients:
        # The guard against a second derivative takes microseconds, and only create_graph=True needs it.
        gradients: Gradients = (_guarded_backward if torch.is_grad_enabled() else _backward)(ctx, grad)
        return gradients


def _backward(ctx: Any, grad: torch.Tensor) -> Gradients:
    passes, needs, grad = ctx.passes, ctx.needs_input_grad, grad.float()
    indices, offsets, sample_weights, *_ = ctx.saved_tensors
    of_samples = passes.backward(indices, offsets, grad, sample_weights, needs[3], passes.fused and needs[4])
    if passes.fused:
        return None, None, None, of_samples, None
    layout, settings, found = passes.layout, passes.settings, {}
    if any(needs[4:]):
        batch = Batch(indices, offsets, settings.pooling, sample_weights)
        found = table_gradients(layout.features, batch, grad, settings.max_gradient)
    of_tables = [found[table].to(layout.dtype) if table in found else None for table in layout.tables]
    return None, None, None, of_samples, *of_tables


_guarded_backward = torch.autograd.function.once_differentiable(_backward)
