"""TablesParameter: the parameter of one element that stands for a module's fused tables.

Its gradient stands for theirs (gradient.py). Its value cannot stand for their rows, so it refuses the uses that count
on that, such as initialising it, averaging two models' parameters, or a penalty on their size.
"""

import re
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import torch
from torch import Tensor
from torch.utils.hooks import RemovableHandle

from warpsmith._core.captures import is_capturing
from warpsmith._core.runtime.refusal import refusing_gradient
from warpsmith._core.torch_private import (
    admit_to_foreach,
    count_dispatch_modes,
    has_accumulation_hooks,
    subclasses_as_plain,
    tree_leaves,
    uncompiled,
)
from warpsmith._families.tbe import surroundings
from warpsmith._families.tbe.elements import StandIn
from warpsmith._families.tbe.gradient import IN_PLACE, SpentGradient, TableGradient, check_zero

# A step by hand adds a multiple of a zero gradient, and a move or a restore assigns a copy. Both leave the rows right.
_ADDS = re.compile(r"(_foreach_|__i?r?)?(add|sub|addcmul|addcdiv)_{0,2}")
_ASSIGNS = re.compile(r"(_foreach_)?copy_|__set__")
_COPIES = re.compile(r"__get__|detach|clone|to|cpu|cuda|float|contiguous|pin_memory|flatten|(view|reshape)(_as)?")
_IGNORES_VALUES = re.compile(r".*_like|new(_.*)?|requires_grad_|share_memory_|detach_")
_IN_A_LOSS = (
    "the loss depends on the value of a TableBatchedEmbedding's parameter, which has none of the rows that it stands "
    "for. Leave that parameter out, and give the tables' own optimizer a weight_decay"
)


class _Values(Tensor):
    """Computed from a TablesParameter, or an alias of one."""

    origin: object = None  # the parameter and its count of steps, or None unless it is a plain copy
    alias_of: "TablesParameter | None" = None

    @classmethod
    def __torch_function__(cls, function: Any, types: object, args: Any = (), kwargs: Any = None) -> Any:
        return _guarded(function, args, kwargs or {})

    def __reduce_ex__(self, protocol: Any) -> Any:
        return _plain(self).__reduce_ex__(protocol)

    def __deepcopy__(self, memo: dict[int, Any]) -> Tensor:
        return self.detach().clone()


class TablesParameter(torch.nn.Parameter):
    """Python sees the tables' gradient as its `grad`. Autograd and DistributedDataParallel see a zero."""

    steps = 0  # that the tables have taken
    is_guarded = True
    gradient: Tensor | None = None
    hooks: "OrderedDict[int, Callable[[Tensor], Tensor | None]] | None" = None  # the user's
    _zero: Tensor | None = None

    def __new__(cls, data: Tensor, requires_grad: bool = True) -> "TablesParameter":
        return cls.adopting(torch.nn.Parameter(_plain(data), requires_grad))

    @classmethod
    def adopting(cls, parameter: torch.nn.Parameter) -> "TablesParameter":
        """The same object, since an optimizer may hold it already."""
        surroundings.watch()  # here, since an optimizer may be unpickled before the module
        parameter.__class__ = cls
        assert isinstance(parameter, cls)
        return parameter

    @classmethod
    def __torch_function__(cls, function: Any, types: object, args: Any = (), kwargs: Any = None) -> Any:
        return _guarded(function, args, kwargs or {})

    @property
    @uncompiled
    def grad(self) -> Tensor | None:
        return self.gradient

    @grad.setter
    @uncompiled
    def grad(self, gradient: Tensor | None) -> None:
        if not (gradient is None or isinstance(gradient, (TableGradient, SpentGradient)) or gradient is self._zero):
            check_zero(gradient, "any value but zero")
        self.set_gradient(gradient)

    @grad.deleter
    def grad(self) -> None:
        self.grad = None

    # Every step reads this, and __torch_function__ would take microseconds.
    @property
    def has_accumulation_hooks(self) -> bool:
        with subclasses_as_plain():
            return has_accumulation_hooks(self)

    def register_hook(self, hook: Callable[[Tensor], Tensor | None]) -> RemovableHandle:
        """Autograd would show the hook a zero, so the trainer runs it."""
        self.hooks = OrderedDict() if self.hooks is None else self.hooks
        handle = RemovableHandle(self.hooks)
        self.hooks[handle.id] = hook
        return handle

    def through_hooks(self, gradient: TableGradient) -> TableGradient:
        for hook in list((self.hooks or {}).values()):
            if (result := hook(gradient)) is not None:
                gradient = gradient.clone().copy_(result)  # type: ignore[assignment]
        return gradient

    def set_gradient(self, gradient: Tensor | None) -> None:
        self.gradient = gradient
        with subclasses_as_plain():  # torch.compile's guards ask autograd whether there is a gradient
            Tensor.grad.__set__(self, None if gradient is None else self.zero())  # type: ignore[union-attr]

    def zero(self) -> Tensor:
        """Like this parameter. It is kept, as making one would take a launch."""
        with subclasses_as_plain():
            if self._zero is None or (self._zero.dtype, self._zero.device) != (self.dtype, self.device):
                with torch.inference_mode(False):
                    self._zero = torch.zeros_like(self)
        return self._zero

    def __repr__(self) -> str:  # type: ignore[override]
        return f"Parameter that stands for fused tables, requires_grad={self.requires_grad}"

    def __deepcopy__(self, memo: dict[int, Any]) -> "TablesParameter":
        return memo.setdefault(id(self), TablesParameter(_plain(self).clone(), self.requires_grad))  # type: ignore[no-any-return]

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return TablesParameter, (_plain(self), self.requires_grad)


admit_to_foreach(TablesParameter)
torch.serialization.add_safe_globals([TablesParameter])


def _plain(tensor: Tensor) -> Tensor:
    with subclasses_as_plain():
        return tensor.detach()


def _guarded(function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    with subclasses_as_plain():
        if function.__name__ in ("__get__", "__set__") and function.__self__ is not Tensor.data:  # type: ignore[attr-defined]
            return function(*args)
        # A compiled graph's first run is under a dispatch mode, which in torch 2.11 refuses every subclass.
        is_traced = torch.compiler.is_compiling() or count_dispatch_modes()
        return (_traced if is_traced else _eager)(function, args, kwargs)


def _traced(function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    if function.__name__ in ("copy_", "lerp_", "_foreach_copy_", "_foreach_lerp_"):
        return _eager(function, args, kwargs)
    return _without_gradient(function(*args, **kwargs), _first(args, kwargs))


@uncompiled
def _eager(function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    name, operands = function.__name__, _marked((args, kwargs))
    if _IGNORES_VALUES.fullmatch(name) or not all(
        owner.is_guarded for owner in map(_owner, operands) if owner is not None
    ):
        with subclasses_as_plain():
            return function(*args, **kwargs)
    if any(isinstance(each, StandIn) for each in tree_leaves((args, kwargs))):
        _refuse_write()
    origins = set(map(_origin, operands))
    first = _first(args, kwargs)
    keeps_value = _marked(first) and any(names.fullmatch(name) for names in (_ADDS, _ASSIGNS, _COPIES))
    origin = origins.pop() if len(origins) == 1 and keeps_value else None
    written = _marked(kwargs.get("out", first if IN_PLACE.fullmatch(name) else None))
    sources = [each for each in operands if not any(each is target for target in written)]
    owners = [owner for owner in map(_owner, written) if owner is not None]
    if owners and not _may_write(name, owners, sources):
        _refuse_write()
    with subclasses_as_plain(), _values_kept(owners):
        result = function(*args, **kwargs)
        for each in written:
            if _owner(each) is None:
                is_overwritten = _ASSIGNS.fullmatch(name) and len(sources) == 1
                each.origin = _origin(sources[0]) if is_overwritten else origin  # type: ignore[union-attr]
        result = _without_gradient(result, first)
        if type(result) is not Tensor or result.shape != (1,) or not result.is_floating_point() or result.is_meta:
            return result
        values = result.as_subclass(_Values)
        values.origin = origin
        values.alias_of = next((_owner(each) for each in operands if each.data_ptr() == result.data_ptr()), None)
        return values


def _first(args: Any, kwargs: dict[str, Any]) -> object:
    return next(iter((*args, *kwargs.values())), None)


def _may_write(name: str, owners: list[TablesParameter], sources: list[TablesParameter | _Values]) -> bool:
    if _ASSIGNS.fullmatch(name):
        return len(sources) >= len(owners) and set(map(_origin, sources)) <= set(map(_origin, owners))
    return bool(_ADDS.fullmatch(name)) and not sources


@contextmanager
def _values_kept(owners: list[TablesParameter]) -> Iterator[None]:
    """Undoes and refuses a write that adds anything but zero. This synchronises, which a capture forbids."""
    earlier = [(each, each.detach().clone()) for each in owners if not (each.is_meta or is_capturing(each))]
    yield
    for parameter, value in earlier:
        if not parameter.is_meta and float(parameter.detach()) != float(value):
            parameter.detach().copy_(value)
            _refuse_write()


def _without_gradient(result: Any, first: object) -> Any:
    """Only a gradient of zero may flow back through it, as from the `0 * sum(...)` that keeps a parameter in use."""
    if isinstance(result, Tensor) and result.requires_grad and result is not first and torch.is_grad_enabled():
        return refusing_gradient(result, _IN_A_LOSS)
    return result


def _marked(values: object) -> list[TablesParameter | _Values]:
    return [each for each in tree_leaves(values) if isinstance(each, (TablesParameter, _Values))]


def _owner(tensor: TablesParameter | _Values) -> TablesParameter | None:
    return tensor if isinstance(tensor, TablesParameter) else tensor.alias_of


def _origin(tensor: TablesParameter | _Values) -> object:
    owner = _owner(tensor)
    return tensor.origin if owner is None else (id(owner), owner.steps)  # type: ignore[union-attr]


def _refuse_write() -> NoReturn:
    raise RuntimeError(
        "this would change or use the value of a TableBatchedEmbedding's parameter, which has none of the rows that "
        "it stands for. Leave the module out, and set, copy or average its table_weights() or its state_dict() instead"
    )
