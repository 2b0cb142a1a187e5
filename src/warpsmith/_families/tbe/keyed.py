"""The keyed tables of a TableBatchedEmbedding: its lookups' rows, and its methods that take keys."""

from typing import Any

import torch
from torch import Tensor

from warpsmith._core.locks import Lock
from warpsmith._core.torch_private import running_backward
from warpsmith._families.tbe.exports import Placement, Rows
from warpsmith._families.tbe.key_history import History
from warpsmith._families.tbe.passes import Passes
from warpsmith._families.tbe.pending import Pending
from warpsmith._families.tbe.row_access import SomeRows
from warpsmith._families.tbe.storage import STEPS, Storage
from warpsmith._families.tbe.trainer import Trainer
from warpsmith.generated.ops import tbe_move_states, tbe_start_rows
from warpsmith.generated.shared.keys import MOST_USES
from warpsmith.generated.shared.tbe import BadIndices, Batch


class KeyedTables:
    def __init__(self, storage: Storage, passes: Passes, trainer: Trainer, earlier: "KeyedTables | None") -> None:
        assert storage.key_map
        self.map, self._storage, self._passes, self._trainer = storage.key_map, storage, passes, trainer
        self.pending: Pending = earlier.pending if earlier else Pending(trainer)
        self._histories: dict[int, History] = earlier._histories if earlier else {}
        self._lock = Lock()

    def rows_for(self, batch: Batch, trains: bool) -> Tensor:
        """With activation checkpointing, a lookup's second pass finds what its first has left."""
        passes = self._passes
        if trains and running_backward() >= 0:
            self.pending.check_recomputation(len(self.map.operands.sightings) > 0)
            trains = False
        if not trains:
            return self.map.find(batch)
        passes.alarm.report_earlier()
        with self._lock, passes.turn():
            if not (batch.indices.is_cuda and torch.cuda.is_current_stream_capturing()):
                for each in self.pending.renew_left_behind():
                    self.map.stamp_batch(each)
            rows, grants, count = self.map.admit(batch, self.pending.count())
            tbe_start_rows(*passes.operands, grants, count)
            self.pending.add(batch._replace(indices=rows))
        return rows

    def stamp(self, table: int, rows: Tensor) -> None:
        self.map.stamp(table, rows)
        self.pending.add()

    def restart(self, table: int, keys: Tensor, rows: Tensor) -> None:
        grants = torch.stack([torch.full_like(rows, table), rows, keys], 1)
        with self._passes.turn():
            tbe_start_rows(*self._passes.operands, grants, rows.new_full((1,), len(rows), dtype=torch.int32))

    @torch.inference_mode(False)  # the history outlives the call
    def export_rows(self, table: int, since: Tensor | None) -> Rows:
        history = self._histories.setdefault(table, History(table))
        with self._lock:
            rows, removed, token = history.export(self.map, since, self.pending.count(with_replays=True))
            weights, state = self.read(table, rows)
            steps = self._storage.progress[STEPS].to("cpu", copy=True)
            keys, _, uses = self.map.by_row(table)
            return Rows(keys[rows], weights, state, removed, token, steps, uses[rows])

    def import_rows(self, table: int, given: Rows, replaces: bool) -> None:
        storage, dim = self._storage, self._storage.layout.tables[table].dim
        with self._lock:
            placement = Placement.of(self.map, table, dim, given, replaces)
            self._check_state(table, given)
            ages = (self.map.operands.tick - self.map.by_row(table)[1][placement.freed]) % 2**32
            if (ages < self.pending.count()).any():
                raise RuntimeError("the import removes keys that a pending step uses; expected it after that step")
            self._trainer.before_change()
            placement.apply(self.map)
            if len(given.uses):
                self.map.by_row(table)[2][placement.rows] = given.uses.to(storage.device).clamp(1, MOST_USES)
            self.stamp(table, torch.cat([placement.freed, placement.rows]))
            if not given.state:
                self.restart(table, placement.new_keys, placement.new_rows)
            self.write(table, placement.rows, given.weights, given.state)
            steps = storage.progress[STEPS]
            steps.copy_(steps.where(steps > 0, given.steps.to(steps.device).reshape(())))

    def read(self, table: int, rows: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        weights, (of_elements, of_rows) = SomeRows(self._passes, table, rows, checks=False).read(), self._state_names()
        values = weights.new_empty(len(of_elements), *weights.shape, dtype=torch.float32)
        self._move_states(table, rows, values, writes=False)
        state = {name: each.clone() for name, each in zip(of_elements, values, strict=True)}
        return weights, state | {name: self._row_states(table)[rows] for name in of_rows}

    def write(self, table: int, rows: Tensor, weights: Tensor, state: Any) -> None:
        SomeRows(self._passes, table, rows, checks=False).write(weights)
        of_elements, of_rows = self._state_names() if state else ((), ())
        if of_elements:
            values = torch.stack([state[name].detach().to(rows.device, torch.float32) for name in of_elements])
            self._move_states(table, rows, values, writes=True)
        for name in of_rows:
            self._row_states(table)[rows] = state[name].detach().to(rows.device, torch.float32)

    def _move_states(self, table: int, rows: Tensor, values: Tensor, writes: bool) -> None:
        if values.numel():
            with self._passes.turn():
                tbe_move_states(*self._passes.operands, BadIndices(), table, rows, values, writes)

    def _state_names(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        optimizer = self._storage.optimizer
        assert optimizer
        return optimizer._element_states, optimizer._row_states

    def _row_states(self, table: int) -> Tensor:
        return self._storage.layout.tables[table].row_states_in(self._storage.row_states)

    def _check_state(self, table: int, given: Rows) -> None:
        (of_elements, of_rows), shape = self._state_names(), list(given.weights.shape)
        expected = dict.fromkeys(of_elements, shape) | dict.fromkeys(of_rows, shape[:1])
        if given.state and (shapes := {name: list(each.shape) for name, each in given.state.items()}) != expected:
            raise ValueError(
                f"the rows have the state {shapes}; expected {expected} for table {table}'s optimizer. "
                "To start from their weights alone, import ws.Rows(rows.keys, rows.weights)"
            )
