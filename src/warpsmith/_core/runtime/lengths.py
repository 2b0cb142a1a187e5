"""Outputs whose length the kernel reports. They are allocated at the spec's bound, and cut down afterwards."""

from collections.abc import Sequence
from typing import Any

import torch

from warpsmith._core.errors import LaunchError
from warpsmith._core.runtime.model import Buffer, Tensors, as_result
from warpsmith._core.runtime.operator import Operator
from warpsmith._core.torch_private import assume


def read_lengths(operator: Operator, buffers: Tensors) -> list[int | None]:
    """For each output. `buffers` are what the kernel wrote: the outputs, and then the counters. This synchronises."""
    counters = zip(operator.model.counters, buffers[len(operator.outputs) :], strict=True)
    reported = {each.name: int(counter) for each, counter in counters if counter is not None}
    lengths = [reported.get(output.counter or "") for output in operator.outputs]
    for output, tensor, length in zip(operator.outputs, buffers, lengths, strict=False):
        if tensor is not None and length is not None and not 0 <= length <= len(tensor):
            raise LaunchError(
                f"{operator.name} reports {output.counter} = {length}; expected 0 to {len(tensor)}, as its spec says"
            )
    return lengths


def trimmed(operator: Operator, buffers: Tensors) -> Tensors:
    lengths = read_lengths(operator, buffers)
    return [
        each if each is None or length is None else _cut(each, length)
        for each, length in zip(buffers, lengths, strict=False)
    ]


def _cut(tensor: torch.Tensor, length: int) -> torch.Tensor:
    """The result is no view, and keeps at most twice the memory that it needs."""
    return tensor[:length].clone() if 2 * length < len(tensor) else tensor.resize_(length, *tensor.shape[1:])


def trimmed_result(operator: Operator, buffers: Tensors) -> Any:
    return as_result(trimmed(operator, buffers))


def with_unknown_lengths(operator: Operator, outputs: Sequence[Buffer | None]) -> list[Buffer | None]:
    """While tracing, each length is a new symbol, which the outputs that have it share."""
    symbols: dict[str, torch.SymInt] = {}

    def shape_of(counter: str, bounded: Sequence[Any]) -> list[Any]:
        if counter not in symbols:
            symbols[counter] = torch.library.get_ctx().new_dynamic_size()
            assume(symbols[counter] <= bounded[0])
        return [symbols[counter], *bounded[1:]]

    return [
        (shape_of(output.counter, buffer[0]), buffer[1]) if buffer and output.counter else buffer
        for output, buffer in zip(operator.outputs, outputs, strict=True)
    ]
