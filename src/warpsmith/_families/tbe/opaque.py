"""Under torch.compile, a pass is one operator that calls back into Python.

The compiler must not see tables in host memory, which it might copy to the GPU. It cannot raise for an earlier bad
index or wait for a prefetch, and its backward pass computes every gradient, asked for or not. A graph names the module
by a tensor, which is one of its inputs, so one graph serves all modules of a shape and holds nothing of this process.
"""

import weakref
from collections.abc import Sequence
from typing import Any, Protocol

import torch
from torch import Tensor

from warpsmith._core.runtime.registration import define
from warpsmith._core.torch_private import running_node
from warpsmith._families.tbe.autograd import Gradients
from warpsmith._families.tbe.trainer import Request
from warpsmith._families.tbe.variable import Sizes, check_lengths
from warpsmith.generated.shared.tbe import Batch

_HANDLES: "weakref.WeakValueDictionary[int, Handle]" = weakref.WeakValueDictionary()  # by the address of their key


class Batches(Protocol):
    def __call__(self, indices: Tensor, offsets: Tensor, weights: Tensor | None, sizes: Sizes | None, /) -> Batch: ...


class Handle:
    """`lookups` is a training module's, or has the same `forward`."""

    def __init__(
        self,
        lookups: Any,
        batch_of: Batches,
        dims: Sequence[int],
        pooling: str,
        dtype: torch.dtype,
        device: torch.device,
    ) -> None:
        self.lookups, self.batch_of, self.dims, self._pooling, self._dtype = lookups, batch_of, dims, pooling, dtype
        self._columns = dims[0] if pooling == "none" else sum(dims)
        # The last two stand for the hidden state, so that the compiler neither drops nor reorders the passes.
        self.key, self.looked_up, self.trained = (torch.zeros(1, dtype=torch.int32, device=device) for _ in range(3))
        if type(self.key) is Tensor:
            _HANDLES[self.key.data_ptr()] = self

    def forward(
        self, indices: Tensor, offsets: Tensor, weights: Tensor | None, sizes: Sizes | None, trains: bool = False
    ) -> Tensor:
        flat_sizes = self.flattened(sizes)
        if self._pooling == "none":
            shape = [indices.shape[0], self._columns]
        elif sizes is None:
            shape = [(offsets.shape[0] - 1) // len(self.dims), self._columns]
        else:
            shape = [sum(sum(own) * dim for own, dim in zip(sizes, self.dims, strict=True))]
        batch = self.key, indices, offsets, weights, flat_sizes
        output: Tensor = _OPS.tbe_opaque_forward(self.looked_up, *batch, shape, self._dtype, trains)
        return output

    def rows_for(self, indices: Tensor, offsets: Tensor, sizes: Sizes | None, trains: bool) -> Tensor:
        rows: Tensor = _OPS.tbe_opaque_rows(
            self.looked_up, self.key, indices, offsets, None, self.flattened(sizes), trains
        )
        return rows

    def flattened(self, sizes: Sizes | None) -> list[int]:
        if sizes is None:
            return []
        check_lengths(sizes, len(self.dims))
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
        parameter: Tensor,
        to_samples: bool,
    ) -> Tensor:
        ctx.handle, ctx.sizes, ctx.trains = handle, handle.flattened(sizes), parameter.requires_grad
        batch = handle.key, indices, offsets, None, ctx.sizes
        ticket = _OPS.tbe_opaque_ticket(handle.looked_up, *batch) if to_samples else None
        ctx.save_for_backward(indices, offsets, weights, ticket)
        return handle.forward(indices, offsets, weights, sizes, parameter.requires_grad)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Gradients:
        handle, to_samples, (indices, offsets, weights, ticket) = ctx.handle, ctx.needs_input_grad[3], ctx.saved_tensors
        # Eager autograd passes over a lookup that the loss leaves out. Compiled code gives it a gradient of zeros.
        is_absent = (grad == 0).all() if ctx.trains else None
        batch = handle.key, indices, offsets, weights, ctx.sizes
        of_samples = _OPS.tbe_opaque_backward(handle.trained, *batch, grad, to_samples, is_absent, ticket)
        of_parameter = grad.new_zeros(1) if ctx.trains else None
        return None, None, None, of_samples if to_samples else None, None, of_parameter, None


def _found(
    key: Tensor, indices: Tensor, offsets: Tensor, weights: Tensor | None, flat_sizes: list[int]
) -> tuple[Handle, Batch]:
    if (handle := _HANDLES.get(key.data_ptr())) is None:
        raise RuntimeError("this graph needs the module of tables that it was traced with, in the same process")
    ranks = len(flat_sizes) // len(handle.dims)
    sizes = [flat_sizes[first : first + ranks] for first in range(0, len(flat_sizes), ranks)] if ranks else None
    return handle, handle.batch_of(indices, offsets, weights, sizes)


def _forward(token: Tensor, *arguments: Any) -> Tensor:
    handle, batch = _found(*arguments[:5])
    output: Tensor = handle.lookups.forward(batch, arguments[-1])
    return output


def _rows(token: Tensor, *arguments: Any) -> Tensor:
    handle, batch = _found(*arguments[:5])
    rows: Tensor = handle.lookups.keyed.rows_for(batch, arguments[-1])
    return rows


def _fake_rows(token: Tensor, key: Tensor, indices: Tensor, *_: Any) -> Tensor:
    return token.new_empty(indices.shape, dtype=torch.int64)


def _backward(token: Tensor, *arguments: Any) -> Tensor:
    (handle, batch), (grad, to_samples, is_absent, ticket) = _found(*arguments[:5]), arguments[5:]
    lookups, trainer, carrier = handle.lookups, handle.lookups.trainer, handle.lookups.carrier
    if carrier and to_samples and int(ticket) != carrier.version():
        raise RuntimeError("the gradient of per_sample_weights needs tables that were modified by an inplace operation")
    of_samples: Tensor = (
        lookups.sample_gradient(ticket, batch, grad) if to_samples else grad.new_empty(0, dtype=torch.float32)
    )
    if is_absent is not None and carrier:
        if carrier.is_awaited() and not is_absent:
            carrier.leave(lookups.table_gradients(batch, None, grad))
    elif is_absent is not None:
        edges = getattr(running_node(), "next_functions", ())
        node = next((node for node, _ in edges if getattr(node, "variable", None) is trainer.parameter), None)
        request = Request.ACCUMULATES if node is None else Request.for_node(node)
        if returned := trainer.receive(request, batch, None, grad, is_absent):
            trainer.return_from_compiled(returned)
    return of_samples


def _ticket(token: Tensor, *arguments: Any) -> Tensor:
    handle, batch = _found(*arguments)
    if carrier := handle.lookups.carrier:
        return _blank_ticket().fill_(carrier.version())
    ticket: Tensor | None = handle.lookups.ticket_for(batch)
    return _blank_ticket() if ticket is None else ticket


def _blank_ticket(*_: object) -> Tensor:
    return torch.empty(1, dtype=torch.int32, device="cpu")


def _fake_forward(token: Tensor, *arguments: Any) -> Tensor:
    return token.new_empty(arguments[5], dtype=arguments[6])


def _fake_backward(token: Tensor, key: Tensor, indices: Tensor, *arguments: Any) -> Tensor:
    return token.new_empty(indices.shape if arguments[-3] else 0, dtype=torch.float32)


_BATCH = "Tensor(a!) token, Tensor key, Tensor indices, Tensor offsets, Tensor? weights, SymInt[] batch_sizes"
_FORWARD = [_BATCH, "SymInt[] shape, ScalarType dtype, bool trains"]
_BACKWARD = [_BATCH, "Tensor grad, bool to_samples, Tensor? is_absent, Tensor? ticket"]
define("tbe_opaque_forward", _FORWARD, ["Tensor"], _forward, _fake_forward, runs_python=True, known_as="these tables")
define("tbe_opaque_backward", _BACKWARD, ["Tensor"], _backward, _fake_backward, runs_python=True)
define("tbe_opaque_rows", [_BATCH, "bool trains"], ["Tensor"], _rows, _fake_rows, runs_python=True)
define("tbe_opaque_ticket", [_BATCH], ["Tensor"], _ticket, _blank_ticket, runs_python=True)
_OPS = torch.ops.warpsmith
