"""The tensors behind a TableBatchedEmbedding.

They are not registered as buffers: DistributedDataParallel would overwrite those from rank 0 at every step.
"""

from collections.abc import Callable

import torch

from warpsmith import optim
from warpsmith._tbe.layout import Layout

_INTEGERS = {2: torch.int16, 4: torch.int32, 8: torch.int64}
_TRAINED = ("weights", "element_states", "row_states", "progress", "learning_rate")


class Storage:
    def __init__(
        self, layout: Layout, dtype: torch.dtype, optimizer: optim._Optimizer | None, device: torch.device
    ) -> None:
        def empty(dtype: torch.dtype, *shape: int) -> torch.Tensor:
            return torch.empty(shape, dtype=dtype, device=device)

        self.layout, self.optimizer = layout, optimizer
        self.weights = empty(dtype, layout.elements)
        self.element_states = empty(torch.float32, len(optimizer._element_states) if optimizer else 0, layout.elements)
        self.row_states = empty(torch.float32, layout.rows if optimizer and optimizer._row_states else 0)
        self.progress = empty(torch.int64, 2)  # the steps taken, then the seed
        self.learning_rate = empty(torch.float32, 1)
        self.bad = torch.zeros_like(self.progress)
        self._describe_tables()
        self.reset()

    def table_weights(self) -> list[torch.Tensor]:
        return [table.rows_in(self.weights, self.weights.dtype) for table in self.layout.tables]

    def optimizer_states(self) -> list[dict[str, torch.Tensor]]:
        names = (*self.optimizer._element_states, *self.optimizer._row_states) if self.optimizer else ()
        states = self.element_states, self.row_states, self.weights.dtype
        return [dict(zip(names, table.states_in(*states), strict=True)) for table in self.layout.tables]

    def reset(self) -> None:
        for name in _TRAINED:
            getattr(self, name).zero_()
        for table in self.table_weights():
            table.normal_()
        self.progress[1:].random_(2**62)
        self.learning_rate.fill_(self.optimizer.lr if self.optimizer else 0)

    def follow(self, convert: Callable[[torch.Tensor], torch.Tensor]) -> bool:
        """Follow a module's move, but not its cast, which would break the layout. Says whether anything moved."""
        moved = {}
        for name in _TRAINED:
            tensor = getattr(self, name)
            bits = tensor.view(_INTEGERS[tensor.itemsize])  # most casts leave integers alone
            result = convert(bits)
            result = result if result.dtype == bits.dtype else bits.to(result.device)
            if result is not bits:
                moved[name] = result.view(tensor.dtype)
        if not moved:
            return False
        had_no_data = self.weights.is_meta
        vars(self).update(moved)
        self._describe_tables()
        if had_no_data:
            self.bad = torch.zeros_like(self.progress)
            self.reset()
        else:
            self.bad = self.bad.to(self.weights.device)
            self._clear_padding()
        return True

    def _describe_tables(self) -> None:
        self.tables = torch.tensor(self.layout.tables, device=self.weights.device)
        self.features = torch.tensor(self.layout.features, device=self.weights.device)

    def _clear_padding(self) -> None:
        """The kernels rely on zeros there, and to_empty() leaves anything."""
        for table in self.layout.tables:
            for flat in (self.weights, *self.element_states):
                table.padded_rows_in(flat, self.weights.dtype)[:, table.dim :] = 0
