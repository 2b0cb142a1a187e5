"""The gradient of per-sample weights needs the rows as their lookup saw them.

It reads them again, which costs no memory. Only if they are about to change before it has done so are they copied.
"""

import torch
from torch import Tensor

from warpsmith._core.torch_private import weak_storage
from warpsmith._families.tbe import bags
from warpsmith._families.tbe.passes import Passes
from warpsmith.generated.ops import tbe_read_rows
from warpsmith.generated.shared.tbe import BadIndices, Batch


class _Seen:
    def __init__(self, ticket: Tensor, batch: Batch) -> None:
        self.ticket, self.batch = weak_storage(ticket.untyped_storage()), batch._replace(per_sample_weights=None)
        self.copies: list[tuple[bags.Lookups, Tensor]] | None = None  # for each feature


class SeenRows:
    """A lookup gets a ticket, which autograd saves. So a ticket lasts just as long as a backward pass may come."""

    def __init__(self, passes: Passes) -> None:
        self._passes = passes
        self._open: dict[int, _Seen] = {}  # by the address of the ticket

    def ticket_for(self, batch: Batch) -> Tensor:
        self.forget_finished()
        ticket = torch.empty(1, dtype=torch.int32, device="cpu")
        self._open[ticket.data_ptr()] = _Seen(ticket, batch)
        return ticket

    def before_change(self) -> None:
        if self._open:
            self.forget_finished()
            for seen in list(self._open.values()):
                seen.copies = seen.copies or self._copies(seen.batch)

    def sample_gradient(self, ticket: Tensor | None, batch: Batch, grad: Tensor) -> Tensor:
        seen = None if ticket is None else self._open.get(ticket.data_ptr())
        if seen is None or seen.copies is None:
            return self._passes.sample_gradient(batch, grad)
        limit, result = self._passes.settings.max_gradient, grad.new_zeros(len(batch.indices), dtype=torch.float32)
        for (positions, elements, shares), rows in seen.copies:
            if len(positions):
                terms = grad.flatten().unfold(0, rows.shape[1], 1)[elements].float().clamp(-limit, limit)
                result[positions] = (terms * rows).sum(1) * shares
        return result

    def forget_finished(self) -> None:
        for address, seen in list(self._open.items()):
            if seen.ticket.expired():
                self._open.pop(address, None)

    def _copies(self, batch: Batch) -> list[tuple[bags.Lookups, Tensor]]:
        layout, (weights, _, cache_index, tables) = self._passes.layout, self._passes.operands
        features = zip(layout.table_of_feature, bags.good_lookups(layout.features, batch), strict=True)
        with self._passes.turn(), torch.no_grad():
            return [
                (found, tbe_read_rows(weights, cache_index, tables, BadIndices(), index, table.dim, ids))
                for index, (table, found) in features
                for ids in [batch.indices[found.positions].long()]
            ]
