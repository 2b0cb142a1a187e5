"""How a compiled graph gives sparse gradients to tables that are parameters.

The compiler's gradients are dense. So a graph takes a tensor of one element, whose autograd node leads to the tables.
The graph's backward pass leaves their gradients with that node, and autograd takes them on from there as usual.
"""

import weakref
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from warpsmith._core.torch_private import constant_when_traced, version_of, will_run_node
from warpsmith._families.tbe.grouping import record_stream
from warpsmith._families.tbe.surroundings import Backward

_CARRIERS: "weakref.WeakSet[Carrier]" = weakref.WeakSet()
_are_needed = False


class Carrier:
    tensor: Tensor

    def __init__(self, tables: Sequence[Tensor]) -> None:
        self.tables = tables
        self._left: weakref.WeakKeyDictionary[Backward, list[Sequence[Tensor | None]]] = weakref.WeakKeyDictionary()
        _CARRIERS.add(self)
        if _are_needed:
            self.connect()

    def connect(self) -> None:
        """To frozen tables too, which may thaw."""
        were_training = [each.requires_grad for each in self.tables]
        with torch.inference_mode(False), torch.enable_grad():
            self.tensor = _Carry.apply(self._left, *(each.requires_grad_() for each in self.tables))  # type: ignore[no-untyped-call]
        for table, trains in zip(self.tables, were_training, strict=True):
            table.requires_grad_(trains)

    def is_awaited(self) -> bool:
        return bool(will_run_node(self.tensor.grad_fn))

    def leave(self, gradients: Sequence[Tensor | None]) -> None:
        wanted = [each if table.requires_grad else None for each, table in zip(gradients, self.tables, strict=True)]
        self._left.setdefault(Backward.current(), []).append(wanted)

    def version(self) -> int:
        return sum(map(version_of, self.tables)) % 2**31


@constant_when_traced
def connect_carriers() -> bool:
    """Runs while a graph is traced. A node that lasts ties its tables to one stream, so eager programs get none."""
    global _are_needed
    if not _are_needed:
        _are_needed = True
        for carrier in list(_CARRIERS):
            carrier.connect()
    return True


class _Carry(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, left: object, *tables: Tensor) -> Tensor:
        ctx.left = left
        return tables[0].new_zeros(1, dtype=torch.float32)

    @staticmethod
    def backward(ctx: Any, _: Tensor) -> tuple[Tensor | None, ...]:
        lookups = ctx.left.pop(Backward.current(), None) or [[None] * (len(ctx.needs_input_grad) - 1)]
        return None, *map(_summed, zip(*lookups, strict=True))


def _summed(shares: Sequence[Tensor | None]) -> Tensor | None:
    given = [each for each in shares if each is not None]
    for each in given:
        if each.is_cuda:  # the graph may have run on another stream
            parts = (each.indices(), each.values()) if each.is_sparse else (each,)
            record_stream(torch.cuda.current_stream(each.device), *parts)
    return sum(given[1:], given[0]) if given else None
