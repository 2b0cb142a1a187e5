"""The forward and backward passes of TableBatchedEmbedding."""

from typing import TYPE_CHECKING, Any

import torch

from warpsmith._tbe.batch import table_gradients
from warpsmith.generated.ops.tbe_backward import tbe_backward
from warpsmith.generated.ops.tbe_forward import tbe_forward
from warpsmith.generated.ops.tbe_sample_gradient import tbe_sample_gradient

if TYPE_CHECKING:
    from warpsmith._tbe.module import TableBatchedEmbedding


def look_up(
    module: "TableBatchedEmbedding", indices: torch.Tensor, offsets: torch.Tensor, sample_weights: torch.Tensor | None
) -> torch.Tensor:
    storage, layout = module._storage, module._layout
    return tbe_forward(
        storage.weights,
        storage.features,
        indices,
        offsets,
        storage.bad,
        layout.columns,
        layout.whole_lines,
        module._pooling,
        module._output_dtype,
        sample_weights,
    )


class Lookup(torch.autograd.Function):
    """`leaves` make autograd call backward: the tables if they are parameters, or else one empty parameter."""

    @staticmethod
    def forward(
        ctx: Any,
        module: "TableBatchedEmbedding",
        indices: torch.Tensor,
        offsets: torch.Tensor,
        sample_weights: torch.Tensor | None,
        *leaves: torch.Tensor,
    ) -> torch.Tensor:
        # Fused tables are not saved, so another backward pass may update them in between. Parameters are, if the
        # backward pass will read them, so that autograd notices a change.
        watched = leaves if module._optimizer is None and ctx.needs_input_grad[3] else ()
        ctx.module, ctx.leaves = module, len(leaves)
        ctx.save_for_backward(indices, offsets, sample_weights, *watched)
        return look_up(module, indices, offsets, sample_weights)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, grad: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        module: TableBatchedEmbedding = ctx.module
        indices, offsets, sample_weights, *_ = ctx.saved_tensors
        storage, layout, grad = module._storage, module._layout, grad.float()
        batch = (storage.features, indices, offsets, grad)

        of_samples = None
        if ctx.needs_input_grad[3]:
            of_samples = tbe_sample_gradient(
                storage.weights, *batch, layout.whole_lines, module._pooling, module._max_gradient
            )
        of_leaves: list[torch.Tensor | None] = [None] * ctx.leaves
        if module._optimizer is None and any(ctx.needs_input_grad[4:]):
            found = table_gradients(
                layout.features, indices, offsets, module._pooling, grad, module._max_gradient, sample_weights
            )
            of_leaves = [found[table].to(storage.weights.dtype) if table in found else None for table in layout.tables]
        elif module._optimizer is not None and ctx.needs_input_grad[4]:
            hyper = module._hyper
            tbe_backward(
                storage.weights,
                storage.element_states,
                storage.row_states,
                storage.progress,
                storage.learning_rate,
                storage.tables,
                *batch,
                layout.rows,
                layout.max_dim,
                layout.whole_lines,
                module._pooling,
                module._optimizer._variant,
                hyper.eps,
                hyper.beta1,
                hyper.beta2,
                hyper.weight_decay,
                hyper.decoupled,
                module._max_gradient,
                module._stochastic_rounding,
                sample_weights,
            )
        return None, None, None, of_samples, *of_leaves
