"""Rows with their keys, on their way between tables, and where an import puts them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_tensor, expect
from warpsmith._core.runtime.model import spelled
from warpsmith._families.tbe.key_map import KeyMap

_STATE = "state."  # before the name of a state, among an export's tensors
_FIELDS = ("keys", "weights", "removed", "token", "steps", "uses")


def _no_integers() -> Tensor:
    return torch.empty(0, dtype=torch.int64, device="cpu")


@dataclass(frozen=True, eq=False)
class Rows:
    """What export_rows() gives, and import_rows() takes.

    Attributes:
        keys: [n] of int64, all distinct.
        weights: [n, dim].
        state: The optimizer's, by name: [n, dim] or [n] of float32.
        removed: The keys that have left the table since the earlier export.
        token: For `since`, in the next export.
        steps: How many steps the optimizer has taken.
        uses: [n] of uint8: the batches that "lfu" has counted. It may be empty.
    """

    keys: Tensor
    weights: Tensor
    state: Mapping[str, Tensor] = field(default_factory=dict)
    removed: Tensor = field(default_factory=_no_integers)
    token: Tensor = field(default_factory=_no_integers)
    steps: Tensor = field(default_factory=lambda: torch.zeros((), dtype=torch.int64, device="cpu"))
    uses: Tensor = field(default_factory=lambda: _no_integers().byte())

    def __post_init__(self) -> None:
        for name in ("keys", "removed"):
            own = expect(name, getattr(self, name), Tensor)
            check_tensor(name, own, (own.numel(),), torch.int64, own.device)
        if not expect("weights", self.weights, Tensor).is_floating_point():
            raise TypeError(f"the dtype of weights is {spelled(self.weights.dtype)}; expected a floating-point one")
        if self.weights.dim() != 2 or len(self.weights) != len(self.keys):
            raise ValueError(f"weights has shape {list(self.weights.shape)}; expected [{len(self.keys)}, dim]")
        if expect("uses", self.uses, Tensor).numel():
            check_tensor("uses", self.uses, (len(self.keys),), torch.uint8, self.uses.device)

    def shard(self, rank: int, ranks: int) -> "Rows":
        """The rows and the removals of the keys for which key % ranks is `rank`."""
        if not 0 <= expect("rank", rank, int) < expect("ranks", ranks, int):
            raise ValueError(f"rank is {rank}; expected 0 to {ranks - 1}")
        own, state = self.keys % ranks == rank, self.state.items()
        return replace(
            self,
            keys=self.keys[own],
            weights=self.weights[own],
            state={name: each[own] for name, each in state},
            uses=self.uses[own] if len(self.uses) else self.uses,
            removed=self.removed[self.removed % ranks == rank],
        )

    def tensors(self) -> dict[str, Tensor]:
        """For safetensors' save_file(), or torch.save()."""
        return {name: getattr(self, name) for name in _FIELDS} | {_STATE + n: each for n, each in self.state.items()}

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Tensor]) -> "Rows":
        state = {name.removeprefix(_STATE): each for name, each in tensors.items() if name.startswith(_STATE)}
        if (names := {name for name in tensors if not name.startswith(_STATE)}) != set(_FIELDS):
            raise ValueError(f"tensors has {', '.join(sorted(names))}; expected {', '.join(_FIELDS)}, and any states")
        return cls(state=state, **{name: tensors[name] for name in _FIELDS})


class Placement(NamedTuple):
    """What an import does to a table's keys."""

    table: int
    freed: Tensor
    rows: Tensor  # of each key
    new_rows: Tensor
    new_keys: Tensor

    @classmethod
    def of(cls, key_map: KeyMap, table: int, dim: int, given: Rows, replaces: bool) -> "Placement":
        """It changes nothing, and raises ValueError unless all of the import fits."""
        if expect("rows", given, Rows).weights.shape[1] != dim:
            raise ValueError(f"the rows have a dim of {given.weights.shape[1]}; expected {dim}, as table {table} has")
        held, _, uses = key_map.by_row(table)
        keys = given.keys.to(uses.device)
        removed = held[uses > 0] if expect("replace", replaces, bool) else given.removed.to(uses.device).unique()
        if len(keys.unique()) != len(keys):
            raise ValueError("the rows have a key twice; expected distinct ones")
        rows, freed = key_map.rows_of(table, keys), key_map.rows_of(table, removed[~torch.isin(removed, keys)])
        freed, new = freed[freed >= 0], (rows < 0).nonzero()[:, 0]
        free = (uses == 0).index_fill_(0, freed, True).nonzero()[:, 0] if len(new) else new
        if len(new) > len(free):
            raise ValueError(
                f"table {table} would have {len(uses) - len(free) + len(new)} keys; expected at most its {len(uses)} "
                "rows. Nothing was imported; replace=True removes the keys that a whole export lacks"
            )
        new_rows = free[: len(new)].clone()
        return cls(table, freed, rows.index_copy_(0, new, new_rows), new_rows, keys[new])

    def apply(self, key_map: KeyMap) -> None:
        key_map.replace(self.table, self.freed, self.new_rows, self.new_keys)
