"""Tensors that stay in step with what a module really holds, for state_dict() and its kin.

A plain view would miss a cache, and a loader would write into a plain copy in vain.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor

from warpsmith._core.torch_private import subclasses_as_plain, tree_leaves, tree_map_only, uncompiled, version_of

_ASKS_FOR_NO_VALUES = {"__get__", "__len__", "__hash__", "size", "dim", "numel", "stride", "is_contiguous"}


def _nothing() -> None:
    pass


class Keeper(NamedTuple):
    """What stands behind a LiveView, and behind all views of that."""

    before_use: Callable[[], None] = _nothing
    after_write: Callable[[], None] = _nothing
    is_copy: bool = False  # then a write that PyTorch does not see would be lost


class LiveView(Tensor):
    keeper: Keeper

    @classmethod
    def __torch_function__(cls, function: Any, types: object, args: Any = (), kwargs: Any = None) -> Any:
        return call_in_step(function, args, kwargs or {})

    def __reduce_ex__(self, protocol: Any) -> Any:
        return current(self).__reduce_ex__(protocol)

    def __deepcopy__(self, memo: dict[int, Any]) -> Tensor:
        return current(self).clone()

    def __repr__(self) -> str:  # type: ignore[override]
        return repr(current(self))

    def __format__(self, specification: str) -> str:
        return format(current(self), specification)


def live(tensor: Tensor, keeper: Keeper | None) -> Tensor:
    if keeper is None or tensor.is_meta or type(tensor) is not Tensor:
        return tensor
    view = tensor.as_subclass(LiveView)
    view.keeper = keeper
    return view


def current(tensor: Tensor) -> Tensor:
    """The same memory as a plain tensor, which is up to date until the module's next call."""
    if (keeper := getattr(tensor, "keeper", None)) is None:
        return tensor
    keeper.before_use()
    with subclasses_as_plain():
        return tensor.detach()


@uncompiled
def call_in_step(function: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """The __torch_function__ of any tensor that has a `keeper`."""
    name = function.__name__
    views = [each for each in tree_leaves((args, kwargs)) if isinstance(each, Tensor) and "keeper" in vars(each)]
    views = [each for each in views if each.keeper is not None]  # type: ignore[attr-defined]
    with subclasses_as_plain():
        if name in _ASKS_FOR_NO_VALUES:
            return _keeping(function(*args, **kwargs), views)
        for keeper in {each.keeper for each in views}:  # type: ignore[attr-defined]
            keeper.before_use()
        versions = [_version(each) for each in views]
        result = function(*args, **kwargs)
        # Collectives write without counting a version.
        is_collective = getattr(function, "__module__", None) == "torch.distributed.distributed_c10d"
        if is_collective and hasattr(result, "wait"):
            result.wait()
        written = [view for view, old in zip(views, versions, strict=True) if is_collective or _version(view) != old]
        for keeper in {each.keeper for each in written}:  # type: ignore[attr-defined]
            keeper.after_write()
        if name in ("numpy", "__array__") and any(each.keeper.is_copy for each in views):  # type: ignore[attr-defined]
            result.flags.writeable = False
        return _keeping(result, views)


def _version(view: Tensor) -> object:
    """An inference tensor has none, so any call may have written it."""
    return object() if view.is_inference() else version_of(view)


def _keeping(result: Any, views: list[Any]) -> Any:
    """Results that share a live view's memory are live views too."""

    def kept(tensor: Tensor) -> Tensor:
        if type(tensor) is not Tensor or tensor.layout is not torch.strided or tensor.is_meta:
            return tensor
        address = tensor.untyped_storage().data_ptr()
        return live(tensor, next((each.keeper for each in views if each.untyped_storage().data_ptr() == address), None))

    may_hold_tensors = isinstance(result, (Tensor, tuple, list)) and not isinstance(result, torch.Size)
    return tree_map_only(Tensor, kept, result) if may_hold_tensors else result
