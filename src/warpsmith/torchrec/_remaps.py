"""Which of a collision module's lookups still await a backward pass.

TorchRec hands our tables a copy of the remapped rows, with nothing that leads back to the module. It does so at once
and on the same thread, so the tables' next lookup claims the remaps that this thread has made since their last.
"""

import threading
import weakref
from dataclasses import dataclass

from torch import Tensor

_THREAD = threading.local()


@dataclass(eq=False)
class _Remap:
    number: int


class Remaps:
    """Of one module. A remap lives until a lookup claims it, and then for as long as that lookup may train."""

    def __init__(self) -> None:
        self._count, self._open = 0, weakref.WeakSet[_Remap]()

    def awaiting(self) -> int:
        """How many of the last training remaps, back to the oldest that may yet be trained."""
        return self._count - min((each.number for each in self._open), default=self._count)

    def add(self, trains: bool) -> None:
        unclaimed = vars(_THREAD).setdefault("unclaimed", weakref.WeakKeyDictionary())
        if self in unclaimed:
            raise RuntimeError(
                "a KeyedCollisionModule's rows went to other tables than Warpsmith's, which cannot skip an id without "
                "a row; expected warpsmith.torchrec.default_sharders()"
            )
        unclaimed[self] = remap = _Remap(self._count)
        if trains:
            self._open.add(remap)
            self._count += 1

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Remaps, ()


def claim() -> list[_Remap]:
    return list(vars(_THREAD).pop("unclaimed", {}).values())


def hold_until_backward(claimed: list[_Remap], output: Tensor) -> None:
    if claimed and output.grad_fn:
        output.grad_fn.register_hook(lambda *_: claimed.clear())
