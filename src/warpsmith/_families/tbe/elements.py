"""GradientElements: what a read of the tables' gradient computes with, as in `grad.abs().max()`.

It holds the elements of the rows in use, and one value for all the others. So it serves pointwise operators and whole
reductions, which do not depend on where an element lies, and refuses the rest.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import torch
import torch.distributed as dist
from torch import Tensor

from warpsmith._core.torch_private import no_torch_function, tree_leaves, tree_map_only, uncompiled, wrapper_tensor
from warpsmith._families.tbe.census import Census, over_ranks

_MAX, _MIN, _SUM = dist.ReduceOp.MAX, dist.ReduceOp.MIN, dist.ReduceOp.SUM
_EXTREMES = {"max": _MAX, "amax": _MAX, "any": _MAX, "min": _MIN, "amin": _MIN, "all": _MIN}
_NEED_EVERY_ELEMENT = ("var", "std", "var_mean", "std_mean", "median", "histc")


def refuse(what: str) -> NoReturn:
    # No TypeError: Python would take that from `-=` to mean that it should try `-`.
    raise RuntimeError(
        f"{what} cannot be applied to the gradient of a TableBatchedEmbedding's parameter, which stands for that of "
        "its tables. It can be scaled, clamped, zeroed and measured. Leave that parameter out, or make the tables "
        "parameters of their own with optimizer=None"
    )


class StandIn(Tensor):
    """Its shape is not that of the elements that it stands for, so they cannot be taken out."""

    __torch_function__ = no_torch_function

    def numpy(self, *, force: bool = False) -> NoReturn:
        refuse("numpy")

    def tolist(self) -> NoReturn:
        refuse("tolist")

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError("the gradient of a TableBatchedEmbedding's tables cannot be pickled; save after a step")


class GradientElements(StandIn):
    census: Census

    @staticmethod
    def __new__(cls, census: Census, shape: Sequence[int]) -> "GradientElements":
        elements: GradientElements = wrapper_tensor(cls, shape, dtype=census.values.dtype, device=census.values.device)
        elements.census = census
        return elements

    def __repr__(self) -> str:  # type: ignore[override]
        return f"GradientElements(dtype={self.dtype})"

    @classmethod
    @uncompiled
    def __torch_dispatch__(cls, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:  # type: ignore[override]
        if set(types) != {cls}:
            return NotImplemented
        result = decomposed(op, args, kwargs or {})
        return read(op, args, kwargs or {}) if result is NotImplemented else result


def decomposed(op: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    """NotImplemented unless it is composite. Autograd takes those apart, but is absent in inference mode."""
    return op.decompose(*args, **kwargs)


def blank(tensor: Tensor, device: str | None = None) -> Tensor:
    return torch.empty(tensor.shape, dtype=tensor.dtype, device=device or tensor.device)


def read(op: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    name, first = op.overloadpacket.__name__, args[0]
    if name.endswith("_") or "out" in kwargs:
        refuse(name)
    if name == "_to_copy":
        counts = first.census.counts.to(kwargs.get("device"))
        return GradientElements(
            first.census._replace(values=op(first.census.values, **kwargs), counts=counts), first.shape
        )
    if torch.Tag.pointwise in op.tags or name == "clone":
        return _pointwise(op, args, kwargs)
    if name == "cat":
        return _joined(first)
    if not isinstance(first, GradientElements) or len(_tensors_in(args, kwargs)) > 1:
        refuse(name)
    if op.is_view and (shape := op(blank(first, "cpu"), *args[1:], **kwargs).shape).numel() == first.numel():
        with torch.inference_mode(first.is_inference()):  # a view shares its base's version
            return GradientElements(first.census, shape)
    if name in _NEED_EVERY_ELEMENT and not first.census.ranks:
        return op(first.census.values.repeat_interleave(first.census.counts), *args[1:], **kwargs)
    like = op(blank(first, "cpu"), *args[1:], **kwargs) if name in _EXTREMES or name in _SUMS else None
    if not isinstance(like, Tensor) or like.numel() != 1:
        refuse(name)
    result = _extreme(first.census, name) if name in _EXTREMES else _SUMS[name](first.census, *args[1:2])
    return result.to(like.dtype).reshape(like.shape)


def _tensors_in(*values: object) -> list[Tensor]:
    return [each for each in tree_leaves(values) if isinstance(each, Tensor)]


def _pointwise(op: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    operands = _tensors_in(args, kwargs)
    first, *others = (each for each in operands if isinstance(each, GradientElements))
    if any(each.numel() != 1 for each in operands if not isinstance(each, GradientElements)):
        refuse(f"{op.overloadpacket.__name__} with a tensor of several elements")
    if not all(first.census.lines_up_with(each.census) for each in others):
        refuse(f"{op.overloadpacket.__name__} with a gradient of other rows")
    args, kwargs = tree_map_only(GradientElements, lambda each: each.census.values, (args, kwargs))
    return tree_map_only(
        Tensor,
        lambda values: GradientElements(first.census._replace(values=values.flatten()), first.shape),
        op(*args, **kwargs),
    )


def _joined(parts: Sequence[Tensor]) -> GradientElements:
    """As in `torch.cat([each.grad.flatten() for each in model.parameters()]).norm()`."""
    values, counts = [], []
    for part in parts:
        if part.dim() != 1 or (isinstance(part, GradientElements) and part.census.ranks):
            refuse("cat, except of flat gradients on one rank,")
        is_ours = isinstance(part, GradientElements)
        values.append(part.census.values if is_ours else part)  # type: ignore[attr-defined]
        counts.append(part.census.counts if is_ours else torch.ones_like(part, dtype=torch.int64))  # type: ignore[attr-defined]
    return GradientElements(Census(torch.cat(values), torch.cat(counts), [], None), [sum(map(len, parts))])


def _extreme(census: Census, name: str) -> Tensor:
    return over_ranks(getattr(census.values, name)().double(), _EXTREMES[name], census.ranks)


def _total(census: Census, terms: Tensor) -> Tensor:
    weighted = terms.double().masked_fill(census.counts == 0, 0) * census.counts
    return over_ranks(weighted.sum(), _SUM, census.ranks)


def _norm(census: Census, order: float | None = None) -> Tensor:
    sizes, order = census.values.abs(), 2 if order is None else order
    if math.isinf(order):
        return _extreme(census._replace(values=sizes), "max" if order > 0 else "min")
    return _total(census, sizes.double() ** order) ** (1 / order) if order else _total(census, sizes != 0)


_SUMS: dict[str, Callable[..., Tensor]] = {
    "sum": lambda census, *_: _total(census, census.values),
    "mean": lambda census, *_: _total(census, census.values) / _total(census, torch.ones_like(census.values)),
    "count_nonzero": lambda census, *_: _norm(census, 0),
    "norm": _norm,
    "linalg_vector_norm": _norm,
}
