"""Connects a TableBatchedEmbedding's passes to autograd.

Fused tables are no parameters. One parameter of one element, the anchor, stands for them: it makes autograd call us,
freezing it freezes them, and they train when its gradient is asked for. That gradient is zero, and not None, so
optimizers and their checkpoints treat it as any other.
"""

import enum
import warnings
from typing import Any

import torch

from warpsmith._tbe.passes import Passes
from warpsmith._tbe.variable import Sizes
from warpsmith._torch_private import current_stream, is_called_from, running_ddp, will_run_node
from warpsmith.generated.shared.tbe import Batch, Grouping

ANCHOR = "_trainable"

Tensor = torch.Tensor
Gradients = tuple[Tensor | None, ...]


class Request(enum.Enum):
    """What a backward pass does with the anchor's gradient."""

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


class Trainer:
    """Decides whether a backward pass trains, from what surrounds the forward pass and from what is asked of it."""

    def __init__(self, passes: Passes) -> None:
        self.passes, self.gives_dense_gradients = passes, False
        self._has_warned = self._is_warming_up = False

    def before_forward(self, under_float16_autocast: bool) -> None:
        passes = self.passes
        if not passes.fused:
            # It takes sparse gradients only from PyTorch's own embeddings. A checkpoint's second pass runs outside it.
            self.gives_dense_gradients |= running_ddp() is not None
            return
        is_graphed = (
            passes.device.type == "cuda" and current_stream(passes.device.index) != 0 and _in_graphed_callables()
        )
        self._is_warming_up = is_graphed and not torch.cuda.is_current_stream_capturing()
        if passes.accumulator:
            if is_graphed:
                raise RuntimeError(
                    "make_graphed_callables cannot hold tables with update='step', as step() would not see its "
                    "replays. Leave them outside it, or capture the whole step with torch.cuda.graph"
                )
            passes.accumulator.stop_borrowing()
            if (ddp := running_ddp()) is not None and ddp.process_group.size() > 1:
                passes.accumulator.ranks = ddp.process_group
        elif under_float16_autocast and not self._has_warned:
            self._has_warned = True
            warnings.warn(
                "these tables are updated during the backward pass, where a GradScaler can neither unscale their "
                "gradient nor skip an overflow. Use update='step' and ws.optim.TableOptimizer, or bfloat16",
                RuntimeWarning,
                stacklevel=2,
            )

    def train(self, request: Request, batch: Batch, grouping: Grouping | None, grad: Tensor, may_borrow: bool) -> None:
        is_asked = request is Request.ACCUMULATES or (request is Request.RETURNS and not self.passes.accumulator)
        if is_asked and not self._is_warming_up:
            self.passes.train(batch, grouping, grad, may_borrow)


def is_under_float16_autocast(device: torch.device) -> bool:
    kind = device.type
    return kind != "meta" and torch.is_autocast_enabled(kind) and torch.get_autocast_dtype(kind) == torch.float16


def _in_graphed_callables() -> bool:
    """Its warm-up is an ordinary backward pass, of uninitialised gradients, which only the stack tells apart."""
    return is_called_from("torch.cuda.graphs", "make_graphed_callables")


class Lookup(torch.autograd.Function):
    """`leaves` are the tables if they are parameters, or else the anchor."""

    @staticmethod
    def forward(
        ctx: Any,
        trainer: Trainer,
        indices: Tensor,
        offsets: Tensor,
        sample_weights: Tensor | None,
        sizes: Sizes | None,
        *leaves: Tensor,
    ) -> Tensor:
        passes = trainer.passes
        batch = passes.batch_of(indices, offsets, sample_weights, sizes)
        # Fused tables are not saved, so another backward pass may update them in between. Parameters are, if the
        # backward pass will read them, so that autograd notices a change.
        watched = leaves if not passes.fused and ctx.needs_input_grad[3] else ()
        ctx.trainer, ctx.shape, ctx.first_leaf, ctx.grouping = trainer, batch[4:], leaves[0], None
        ctx.save_for_backward(indices, offsets, sample_weights, *watched)
        if not any(ctx.needs_input_grad[5:]):
            return passes.forward(batch)
        trainer.before_forward(is_under_float16_autocast(passes.device))
        output, ctx.grouping = passes.forward_and_group(batch)
        return output

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Gradients:
        # The guard against a second derivative takes microseconds, and only create_graph=True needs it.
        gradients: Gradients = (_guarded_backward if torch.is_grad_enabled() else _backward)(ctx, grad)
        return gradients


def _backward(ctx: Any, grad: Tensor) -> Gradients:
    trainer, needs = ctx.trainer, ctx.needs_input_grad
    passes, (indices, offsets, sample_weights, *_) = trainer.passes, ctx.saved_tensors
    batch = Batch(indices, offsets, passes.settings.pooling, sample_weights, *ctx.shape)
    of_inputs = None, None, None, passes.sample_gradient(batch, grad) if needs[3] else None, None
    if not any(needs[5:]):
        return *of_inputs, *[None] * len(needs[5:])
    grouping, ctx.grouping = ctx.grouping, None
    if not passes.fused:
        sparse = passes.table_gradients(batch, grouping, grad)
        return *of_inputs, *(g.to_dense() if trainer.gives_dense_gradients and g is not None else g for g in sparse)
    request, anchor = Request.for_node(ctx.next_functions[-1][0]), ctx.first_leaf
    trainer.train(request, batch, grouping, grad, may_borrow=True)
    # Adding zero to an earlier zero would cost a launch.
    if request is Request.ACCUMULATES and anchor.is_leaf and anchor.grad is not None:
        if passes.accumulator:
            passes.accumulator.note_gradient(anchor)
        return *of_inputs, None
    return *of_inputs, torch.zeros_like(anchor)


_guarded_backward = torch.autograd.function.once_differentiable(_backward)
