"""TableGradient: the tables' gradient, as the tensor of one element that PyTorch's tools get to see.

What is done to it is done to the tables' gradient, or is refused. Whatever reads it reads theirs (elements.py), which
is worked out only then.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor

from warpsmith._core.torch_private import (
    admit_to_foreach,
    subclasses_as_plain,
    tree_leaves,
    tree_map_only,
    uncompiled,
    wrapper_tensor,
)
from warpsmith._families.tbe.accumulation import Accumulator
from warpsmith._families.tbe.elements import GradientElements, StandIn, blank, decomposed, read, refuse

IN_PLACE = re.compile(r"_?[a-z].*_|__i(add|sub|mul|truediv)__|__setitem__|__set__")  # names of PyTorch's functions


class TableGradient(StandIn):
    accumulator: Accumulator  # which its views share

    @staticmethod
    def __new__(cls, accumulator: Accumulator, dtype: torch.dtype, shape: Sequence[int] = (1,)) -> "TableGradient":
        gradient: TableGradient = wrapper_tensor(cls, shape, dtype=dtype, device=accumulator.tables.by_table.device)
        gradient.accumulator = accumulator
        return gradient

    def __repr__(self) -> str:  # type: ignore[override]
        return f"TableGradient(passes={len(self.accumulator.passes)})"

    @property
    def data(self) -> Tensor:
        return self.detach()

    @data.setter
    def data(self, value: Tensor) -> None:
        self.copy_(value)

    @classmethod
    @uncompiled
    def __torch_dispatch__(cls, op: Any, types: object, args: Any = (), kwargs: Any = None) -> Any:  # type: ignore[override]
        name, kwargs = op.overloadpacket.__name__, kwargs or {}
        if op.namespace != "aten":
            refuse(f"{op.namespace}.{name}")
        if (result := decomposed(op, args, kwargs)) is not NotImplemented:
            return result
        if name == "_amp_foreach_non_finite_check_and_unscale_":
            return _unscale(op, *args)
        if name.startswith("_foreach_"):
            return _for_each(op, name.removeprefix("_foreach_"), args, kwargs)
        return _serve(op, name, args, kwargs)


class SpentGradient(Tensor):
    """The zero that tables leave when they have stepped by themselves. A change to it would come too late."""

    @classmethod
    def __torch_function__(cls, function: Any, types: object, args: Any = (), kwargs: Any = None) -> Any:
        name = function.__name__.removeprefix("_foreach_")
        if name == "detach" or function == Tensor.data.__get__:  # type: ignore[attr-defined]
            return args[0]
        is_change = IN_PLACE.fullmatch(name) and name not in ("zero_", "detach_", "requires_grad_")
        if is_change and cls in map(type, tree_leaves(args[:1])):
            raise RuntimeError(
                f"{name} comes too late for the gradient of a TableBatchedEmbedding's tables. No optimizer holds its "
                "parameter, so they stepped when backward() ended. Give your optimizer that parameter, or leave it "
                "out here"
            )
        with subclasses_as_plain():
            return function(*args, **kwargs or {})


admit_to_foreach(TableGradient)
admit_to_foreach(SpentGradient)


def check_zero(value: object, what: str) -> None:
    """For a value from elsewhere, which says nothing of any row. This synchronises."""
    if _is_nonzero(value):
        refuse(what)


def _is_nonzero(value: object) -> bool:
    return bool(torch.as_tensor(value).any())


def _multiply(accumulator: Accumulator, factor: Tensor | float) -> None:
    if isinstance(factor, StandIn):
        refuse("a product of gradients")
    accumulator.multiply(factor)


def _divide(accumulator: Accumulator, divisor: Tensor | float, *, rounding_mode: str | None = None) -> None:
    if rounding_mode:
        refuse("rounding")
    _multiply(accumulator, 1 / divisor if isinstance(divisor, Tensor) or divisor else torch.inf)


def _add(accumulator: Accumulator, other: Tensor | float, alpha: float = 1) -> None:
    if not isinstance(other, TableGradient):
        return check_zero(other, "adding anything but zero")
    addend = other.accumulator.copy()
    if alpha != 1:
        addend.multiply(alpha)
    return accumulator.add(addend)


def _assign(accumulator: Accumulator, value: Tensor | float, non_blocking: bool = False) -> None:
    if not isinstance(value, TableGradient):
        check_zero(value, "any value but zero")
        return accumulator.zero()
    source = value.accumulator.copy()
    accumulator.zero()
    return accumulator.add(source)


def _elementwise(method: str) -> Callable[..., None]:
    def change(accumulator: Accumulator, *args: Any, **kwargs: Any) -> None:
        bounds = (each.cpu() if isinstance(each, Tensor) else each for each in args)
        check_zero(getattr(torch.zeros(1, device="cpu"), method)(*bounds, **kwargs), "a change to unused rows")
        accumulator.change_elements(lambda values: getattr(values, method)(*args, **kwargs))

    return change


# What each operator does to the accumulator of its first argument, or out of place to a copy of that.
_EFFECTS: dict[str, Callable[..., None]] = {
    "mul": _multiply,
    "div": _divide,
    "neg": lambda accumulator: accumulator.multiply(-1),
    "add": _add,
    "sub": lambda accumulator, other, alpha=1: _add(accumulator, other, -alpha),
    "zero": Accumulator.zero,
    "fill": _assign,
    "copy": _assign,
    "clone": lambda accumulator, **_: None,
    **{name: _elementwise(f"{name}_") for name in ("clamp", "clamp_min", "clamp_max", "nan_to_num")},
}


def _gives_gradient(name: str, others: Sequence[Any]) -> bool:
    """`grad * 2` may be assigned as a gradient. `grad * grad` and `grad + 1` are only read."""
    if name in ("add", "sub"):
        return isinstance(others[0], TableGradient) or not (isinstance(others[0], StandIn) or _is_nonzero(others[0]))
    return not any(isinstance(each, StandIn) for each in others)


def _serve(op: Any, name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    first, rest, in_place = args[0], args[1:], name.endswith("_")
    if name in ("mul", "add") and not isinstance(first, TableGradient):
        first, rest = rest[0], (first, *rest[1:])
    if isinstance(first, TableGradient) and "out" not in kwargs:
        own = first.accumulator
        if op.is_view and (shape := op(blank(first, "cpu"), *rest, **kwargs).shape).numel() == 1:
            with torch.inference_mode(first.is_inference()):  # a view shares its base's version
                return TableGradient(own, first.dtype, shape)
        if name == "_to_copy" and kwargs.get("device", first.device) == first.device:
            dtype = kwargs.get("dtype") or first.dtype
            return TableGradient(own.copy(), dtype, first.shape) if dtype.is_floating_point else refuse(str(dtype))
        if name in ("linalg_vector_norm", "norm"):
            order = rest[0] if rest and rest[0] is not None else 2
            result = op(blank(first, "cpu"), *rest, **kwargs)
            return own.norm(order).to(result.dtype).reshape(result.shape)
        if (effect := _EFFECTS.get(name.removesuffix("_"))) and (in_place or _gives_gradient(name, rest)):
            changed = first if in_place else TableGradient(own.copy(), first.dtype, first.shape)
            effect(changed.accumulator, *rest, **kwargs)
            return changed
    if in_place or "out" in kwargs:
        refuse(name)
    if name.endswith("_like") or name.startswith("new_") or name == "is_pinned":
        return op(blank(first), *rest, **kwargs)
    return _read(op, args, kwargs)


def _read(op: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    census_of = cache(Accumulator.census)

    def elements_of(gradient: TableGradient) -> GradientElements:
        census = census_of(gradient.accumulator)
        return GradientElements(census._replace(values=census.values.to(gradient.dtype)), gradient.shape)

    return read(op, *tree_map_only(TableGradient, elements_of, (args, kwargs)))


def _for_each(op: Any, name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> list[Tensor] | None:
    """The other tensors of the lists still share one launch."""
    lists = [each for each in args if isinstance(each, (list, tuple))]
    is_ours = [any(isinstance(each, TableGradient) for each in column) for column in zip(*lists, strict=True)]

    def picked(pick: Callable[[Sequence[Any]], Any]) -> list[Any]:
        return [pick(each) if isinstance(each, (list, tuple)) else each for each in args]

    others = picked(lambda items: [each for each, ours in zip(items, is_ours, strict=True) if not ours])
    single = "linalg_vector_norm" if name == "norm" else name
    # Ours go first, so that a refusal leaves the others as they were.
    results = {
        index: getattr(torch.ops.aten, single)(*picked(lambda items, at=index: items[at]), **kwargs)  # type: ignore[misc]
        for index, ours in enumerate(is_ours)
        if ours
    }
    theirs = iter((op(*others, **kwargs) if others[0] else None) or ())
    return None if name.endswith("_") else [results[i] if ours else next(theirs) for i, ours in enumerate(is_ours)]


def _unscale(op: Any, grads: Sequence[Tensor], found_inf: Tensor, inverse_scale: Tensor) -> None:
    for each in grads:
        if isinstance(each, TableGradient):
            found_inf.masked_fill_(each.accumulator.has_overflowed(), 1)
            each.accumulator.unscale(inverse_scale)
    if others := [each for each in grads if not isinstance(each, TableGradient)]:
        op(others, found_inf, inverse_scale)
