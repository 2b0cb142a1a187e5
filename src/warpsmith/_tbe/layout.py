"""Where tables lie in one flat buffer."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch

from warpsmith._runtime import ceil_div, expect

MAX_DIM = 4096
_LINE_BYTES = 16


@dataclass(frozen=True)
class Table:
    """One embedding table of `rows` rows of `dim` elements."""

    rows: int
    dim: int
    location: str = "device"

    def __post_init__(self) -> None:
        if expect("rows", self.rows, int) < 1:
            raise ValueError(f"rows is {self.rows}; expected at least 1")
        if not 1 <= expect("dim", self.dim, int) <= MAX_DIM:
            raise ValueError(f"dim is {self.dim}; expected 1 to {MAX_DIM}")
        if self.location != "device":
            raise ValueError(f"location is {self.location!r}; expected 'device', the only one in this release")


class Placed(NamedTuple):
    """A table's place, field for field as Table in templates/tbe/batch.h."""

    first_line: int
    first_key: int
    rows: int
    dim: int
    column: int = 0

    def lines(self, dtype: torch.dtype) -> int:
        """How many lines a row takes."""
        return ceil_div(self.dim, per_line(dtype))

    def padded_rows_in(self, flat: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
        """A view of the weights, or of a state that is laid out like weights of this dtype."""
        start, width = self.first_line * per_line(dtype), self.lines(dtype) * per_line(dtype)
        return flat[start : start + self.rows * width].view(self.rows, width)

    def rows_in(self, flat: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
        return self.padded_rows_in(flat, dtype)[:, : self.dim]

    def states_in(
        self, element_states: torch.Tensor, row_states: torch.Tensor, dtype: torch.dtype
    ) -> list[torch.Tensor]:
        views = [self.rows_in(state, dtype) for state in element_states]
        return [*views, row_states[self.first_key : self.first_key + self.rows]] if len(row_states) else views


def per_line(dtype: torch.dtype) -> int:
    return _LINE_BYTES // dtype.itemsize


class Layout:
    """Rows are zero-padded to whole 16-byte lines, so that a table of any dim is read with wide loads."""

    def __init__(
        self, tables: Sequence[Table], table_of_feature: Sequence[int], dtype: torch.dtype, pooled: bool
    ) -> None:
        self.tables: list[Placed] = []
        lines = self.rows = 0
        for table in tables:
            placed = Placed(lines, self.rows, int(table.rows), int(table.dim))
            self.tables.append(placed)
            lines += placed.rows * placed.lines(dtype)
            self.rows += placed.rows
        if self.rows >= 2**32 - 1:
            raise ValueError(f"tables have {self.rows} rows in all; expected fewer than 2^32 - 1")

        dims = [self.tables[table].dim for table in table_of_feature]
        if not pooled and len(set(dims)) > 1:
            raise ValueError(f"tables have the dims {sorted(set(dims))}; expected equal ones, as pooling is 'none'")
        columns = list(itertools.accumulate(dims, initial=0)) if pooled else [0] * len(dims) + dims[:1]
        self.features = [
            self.tables[t]._replace(column=column) for t, column in zip(table_of_feature, columns, strict=False)
        ]
        self.table_of_feature = list(table_of_feature)
        self.elements, self.columns, self.max_dim = lines * per_line(dtype), columns[-1], max(dims)
        self.whole_lines = all(dim % per_line(dtype) == 0 for dim in dims)
