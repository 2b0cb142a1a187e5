"""Under torch.compile, a pass is one operator that calls back into Python, unless it only reads device tables.

The compiler must not see tables in host memory, which it might copy to the GPU. It cannot wait for a prefetch either,
and its backward pass computes every gradient, asked for or not. A graph names the module by a tensor, which is one of
its inputs, so one graph serves all modules of a shape and holds nothing that belongs to this process.
"""

import weakref
from typing import Any

import torch
from torch import Tensor

from warpsmith._runtime.registration import define
from warpsmith._tbe.autograd import Gradients, Request, Trainer, is_under_float16_autocast
from warpsmith._tbe.variable import Sizes, check_lengths
from warpsmith._torch_private import running_node
from warpsmith.generated.shared.tbe import Batch

_HANDLES: "weakref.WeakValueDictionary[int, Handle]" = weakref.WeakValueDictionary()  # by the address of their key


class Handle:
    def __init__(self, trainer: Trainer, anchor: Tensor | None) -> None:
        self.trainer, self.anchor, device = trainer, anchor, trainer.passes.device
        # The last two stand for the hidden state, so that the compiler neither drops nor reorders the passes.
        self.key, self.looked_up, self.trained = (torch.zeros(1, dtype=torch.float32, device=device) for _ in range(3))
        if type(self.key) is Tensor:
            _HANDLES[self.key.data_ptr()] = self

    def forward(
        self, indices: Tensor, offsets: Tensor, weights: Tensor | None, sizes: Sizes | None, trains: bool = False
    ) -> Tensor:
        passes = self.trainer.passes
        layout, settings = passes.layout, passes.settings
        flat_sizes = self.flattened(sizes)
        if settings.pooling == "none":
            shape = [indices.shape[0], layout.columns]
        elif sizes is None:
            shape = [(offsets.shape[0] - 1) // len(layout.feature_dims), layout.columns]
        else:
            shape = [sum(sum(own) * dim for own, dim in zip(sizes, layout.feature_dims, strict=True))]
        batch = self.key, indices, offsets, weights, flat_sizes
        float16 = is_under_float16_autocast(self.key.device)
        output: Tensor = _OPS.tbe_opaque_forward(self.looked_up, *batch, shape, settings.output_dtype, trains, float16)
        return output

    def flattened(self, sizes: Sizes | None) -> list[int]:
        if sizes is None:
            return []
        check_lengths(sizes, len(self.trainer.passes.layout.feature_dims))
        return [size for own in sizes for size in own]


class OpaqueLookup(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        handle: Handle,
        indices: Tensor,
        offsets: Tensor,
        weights: Tensor | None,
        sizes: Sizes | None,
        anchor: Tensor,
    ) -> Tensor:
        ctx.handle, ctx.sizes, ctx.trains = handle, handle.flattened(sizes), anchor.requires_grad
        ctx.save_for_backward(indices, offsets, weights)
        return handle.forward(indices, offsets, weights, sizes, anchor.requires_grad)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Gradients:
        handle, to_samples = ctx.handle, ctx.needs_input_grad[3]
        batch = handle.key, *ctx.saved_tensors, ctx.sizes
        of_samples = _OPS.tbe_opaque_backward(handle.trained, *batch, grad, to_samples, ctx.trains)
        return None, None, None, of_samples if to_samples else None, None, grad.new_zeros(1) if ctx.trains else None


def _found(
    key: Tensor, indices: Tensor, offsets: Tensor, weights: Tensor | None, flat_sizes: list[int]
) -> tuple[Handle, Batch]:
    if (handle := _HANDLES.get(key.data_ptr())) is None:
        raise RuntimeError("this graph needs the TableBatchedEmbedding that it was traced with, in the same process")
    passes = handle.trainer.passes
    ranks = len(flat_sizes) // len(passes.layout.feature_dims)
    sizes = [flat_sizes[first : first + ranks] for first in range(0, len(flat_sizes), ranks)] if ranks else None
    return handle, passes.batch_of(indices, offsets, weights, sizes)


def _forward(token: Tensor, *arguments: Any) -> Tensor:
    (handle, batch), (trains, under_float16_autocast) = _found(*arguments[:5]), arguments[-2:]
    if trains:
        handle.trainer.before_forward(under_float16_autocast)
    return handle.trainer.passes.forward(batch)


def _backward(token: Tensor, *arguments: Any) -> Tensor:
    (handle, batch), (grad, to_samples, trains) = _found(*arguments[:5]), arguments[5:]
    of_samples = handle.trainer.passes.sample_gradient(batch, grad) if to_samples else token.new_empty(0)
    if trains:
        edges = getattr(running_node(), "next_functions", ())
        node = next((node for node, _ in edges if getattr(node, "variable", None) is handle.anchor), None)
        request = Request.ACCUMULATES if node is None else Request.for_node(node)
        handle.trainer.train(request, batch, None, grad, may_borrow=False)  # compiled code reuses its buffers
    return of_samples


def _fake_forward(token: Tensor, *arguments: Any) -> Tensor:
    return token.new_empty(arguments[5], dtype=arguments[6])


def _fake_backward(token: Tensor, key: Tensor, indices: Tensor, *arguments: Any) -> Tensor:
    return token.new_empty(indices.shape if arguments[-2] else 0)


_BATCH = "Tensor(a!) token, Tensor key, Tensor indices, Tensor offsets, Tensor? weights, SymInt[] batch_sizes"
define(
    "tbe_opaque_forward",
    [_BATCH, "SymInt[] shape, ScalarType dtype, bool trains, bool under_float16_autocast"],
    ["Tensor"],
    _forward,
    _fake_forward,
)
define(
    "tbe_opaque_backward", [_BATCH, "Tensor grad, bool to_samples, bool trains"], ["Tensor"], _backward, _fake_backward
)
_OPS = torch.ops.warpsmith
