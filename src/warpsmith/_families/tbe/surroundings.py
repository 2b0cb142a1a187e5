"""What autograd does not tell a backward pass: which optimizers hold a parameter, whether the loss is scaled, and when
the outermost backward() ends.

PyTorch has no hook for the first two. So once there are fused tables, three of its methods also leave a note here.
"""

import functools
import weakref
from collections.abc import Callable, Iterator
from itertools import chain
from operator import itemgetter
from typing import Any

import torch
from torch import Tensor
from torch.optim import Optimizer

from warpsmith._core.captures import watch_captures
from warpsmith._core.locks import Lock
from warpsmith._core.torch_private import after_this_backward, running_backward, running_node, uncompiled

_OPTIMIZERS: "weakref.WeakSet[Optimizer]" = weakref.WeakSet()
_BACKWARDS: "dict[int, weakref.ref[Backward]]" = {}  # by the engine's number
_lock = Lock()

LISTENERS: list[Callable[[Optimizer], None]] = []  # hear of each optimizer that is made, unpickled or given parameters


def parameters_of(optimizer: Optimizer) -> Iterator[Tensor]:
    return chain.from_iterable(map(itemgetter("params"), getattr(optimizer, "param_groups", ())))


def holders_of(parameter: Tensor) -> list[Optimizer]:
    if not _OPTIMIZERS:
        return []
    with _lock:
        return [each for each in _OPTIMIZERS if id(parameter) in map(id, parameters_of(each))]


def watch() -> None:
    watch_captures()
    for method in ("add_param_group", "__setstate__"):
        _follow(Optimizer, method, _note_optimizer)
    scalers: list[type] = [torch.amp.GradScaler]
    for scaler in scalers:
        scalers += scaler.__subclasses__()
        _follow(scaler, "scale", _note_scaled)


def _follow(owner: type, name: str, note: Callable[[Any, Any], None]) -> None:
    if (method := vars(owner).get(name)) is None or hasattr(method, "tells_warpsmith"):
        return
    note = uncompiled(note)

    @functools.wraps(method)
    def followed(self: object, *args: Any, **kwargs: Any) -> Any:
        result = method(self, *args, **kwargs)
        note(self, result)
        return result

    vars(followed)["tells_warpsmith"] = True
    setattr(owner, name, followed)


def _note_optimizer(optimizer: Optimizer, _: object) -> None:
    with _lock:
        _OPTIMIZERS.add(optimizer)
    for listener in LISTENERS:
        listener(optimizer)


def _note_scaled(scaler: torch.amp.GradScaler, scaled: object) -> None:
    for loss in scaled if isinstance(scaled, (list, tuple)) else [scaled]:
        if scaler.is_enabled() and isinstance(loss, Tensor) and loss.requires_grad:
            loss.register_hook(lambda _: setattr(Backward.current(), "is_scaled", True))


def _running() -> "list[Backward]":
    """It also forgets the runs that raised."""
    found = {number: reference() for number, reference in list(_BACKWARDS.items())}
    for number in (number for number, backward in found.items() if backward is None):
        _BACKWARDS.pop(number, None)
    return list(filter(None, found.values()))


class Backward:
    """One run of autograd's engine, which alone keeps this alive. So a run that raises leaves nothing behind."""

    is_scaled = False
    recomputes = False  # so the runs that start while it lasts may be inside it

    def __init__(self, number: int) -> None:
        self._number = number
        self._waiting: dict[Callable[[list[Any]], None], list[Any]] = {}

    @staticmethod
    def current() -> "Backward":
        """Every training step comes through here, so it takes no lock: each change to a dict is atomic."""
        number = running_backward()
        made = Backward(number)
        backward = _BACKWARDS.setdefault(number, weakref.ref(made))()
        if backward is made:
            after_this_backward(made._end)
        return backward  # type: ignore[return-value]

    @staticmethod
    def has_scaled_loss() -> bool:
        return bool(_BACKWARDS) and any(each.is_scaled for each in _running())

    def defer(self, finish: Callable[[list[Any]], None], *items: Any) -> None:
        """When the outermost run ends, `finish` is called once, with all the items that it was given."""
        self._waiting.setdefault(finish, []).extend(items)

    def _end(self) -> None:
        del _BACKWARDS[self._number]
        waiting, self._waiting = self._waiting, {}
        for outer in _running() if waiting and _BACKWARDS else ():
            if outer.recomputes and outer._number < self._number:
                return outer._take(waiting)
        if waiting and (node := running_node()) is not None:  # one of an outer run, which called backward() itself

            def hand_over(*_: object) -> None:
                hook.remove()
                Backward.current()._take(waiting)

            hook = node.register_hook(hand_over)
            return None
        for finish, items in waiting.items():
            finish(items)
        return None

    def _take(self, waiting: dict[Callable[[list[Any]], None], list[Any]]) -> None:
        for finish, items in waiting.items():
            self.defer(finish, *items)
