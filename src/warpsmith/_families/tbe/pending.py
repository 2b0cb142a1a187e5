"""The lookups of keyed tables that may yet change their rows: they await a backward pass, or a step."""

import weakref
from dataclasses import dataclass

import torch

from warpsmith._core.torch_private import saved_tensor_hooks
from warpsmith._families.tbe.trainer import Trainer
from warpsmith.generated.shared.tbe import Batch


@dataclass
class _Lookup:
    tick: int
    rows: "weakref.ref[torch.UntypedStorage]"
    batch: Batch  # without them


class Pending:
    """Autograd holds a lookup's rows until its backward pass, so the life of that tensor tells.

    The rows of all ticks since the oldest such lookup stay. The host counts those back from the present, which a CUDA
    graph can do again at each replay.
    """

    def __init__(self, trainer: Trainer) -> None:
        self._trainer, self._ticks, self._oldest = trainer, 0, 1
        self._open: list[_Lookup] = []

    def count(self, with_replays: bool = False) -> int:
        self._trainer.seen_rows.forget_finished()
        gradient = self._trainer.accumulator
        if not (gradient and gradient.passes and (not gradient.is_spent or (with_replays and gradient.is_replayed))):
            self._oldest = min((each.tick for each in self._still_open()), default=self._ticks + 1)
        return self._ticks + 1 - self._oldest

    def add(self, of_rows: Batch | None = None) -> None:
        self._ticks += 1
        self._open = self._still_open()
        if of_rows and of_rows.indices.numel():
            rest = of_rows._replace(indices=of_rows.offsets, per_sample_weights=None)
            self._open.append(_Lookup(self._ticks, weakref.ref(of_rows.indices.untyped_storage()), rest))

    def renew_left_behind(self) -> list[Batch]:
        """Their rows, to be stamped with the last tick.

        A lookup that later ones have overtaken, such as one whose output was only logged, would keep their rows too.
        """
        held = [(each, rows) for each in self._open if (rows := each.rows()) is not None]
        ticks, first = {each.tick for each, _ in held}, self._ticks + 1
        while first - 1 in ticks:
            first -= 1
        batches = []
        for each, rows in held:
            if each.tick < first:
                each.tick = self._ticks
                batches.append(
                    each.batch._replace(indices=each.batch.offsets.new_empty(0, dtype=torch.int64).set_(rows))
                )
        return batches

    def check_recomputation(self, has_sightings: bool) -> None:
        if not saved_tensor_hooks(True):
            raise RuntimeError(
                "reentrant activation checkpointing runs a lookup without gradients first, in which new keys get no "
                "rows; expected use_reentrant=False"
            )
        if has_sightings and len(self._still_open()) > 1:
            raise RuntimeError(
                "a later lookup may have admitted keys that this one read as zeros; expected lookups outside "
                "activation checkpointing, or admit_after=1"
            )

    def _still_open(self) -> list[_Lookup]:
        return [each for each in self._open if each.rows() is not None]
