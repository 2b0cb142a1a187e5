"""ws.quantize_."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

from torch import nn

from warpsmith._core.runtime.checks import expect
from warpsmith._families.linear.holder import WeightHolder
from warpsmith._families.linear.weight import check_format, check_group_size
from warpsmith._families.linear.weight_only_formats import GROUP_SIZES
from warpsmith._quantize.layers import FloatLayer, Unconvertible, put
from warpsmith._quantize.survey import adapter_modules, heads_of, is_inside, layers_of, skipped_by, tied_modules

Model = TypeVar("Model", bound=nn.Module)


def quantize_(
    model: Model, format: str, *, skip: Iterable[str] = (), head: bool = False, group_size: int | None = None
) -> Model:
    """Replace each linear layer and each Transformers experts module with a quantised one, whose weight is frozen.

    Routers and PEFT's adapters stay. So does what cannot be converted, such as a tied layer, which one warning names.

    Args:
        model: It is changed in place, a layer at a time, on whichever device each is.
        format: One of quantize_weight's.
        skip: The modules that stay, with all that they hold. Each entry is whole components of a name, a glob, or "re:"
            and a pattern to search names for. One that matches nothing is an error.
        head: Also convert the model's output head.
        group_size: For INT4: 32, 64 or 128. By default each layer takes the largest that divides its inputs.
    """
    expect("model", model, nn.Module)
    layers, left = convertible_layers(model, format, checked_options(format, skip, head, group_size), head, group_size)
    layers.reverse()
    while layers:  # so that each float weight is freed in turn
        floats = layers.pop()
        put(model, floats.names, floats.quantised(format, group_size))
    warn_of("quantize_", left, stacklevel=3)
    return model


def checked_options(format: str, skip: Iterable[str], head: bool, group_size: int | None) -> list[str]:
    """Returns the entries of `skip`."""
    check_group_size(group_size, check_format(format))
    expect("head", head, bool)
    if group_size is not None and expect("group_size", group_size, int) not in GROUP_SIZES:
        raise ValueError(f"group_size is {group_size}; expected 32, 64 or 128")
    return entries_of(skip)


def entries_of(skip: Iterable[str]) -> list[str]:
    if not isinstance(skip, Iterable):
        raise TypeError(f"skip is of type {type(skip).__name__}; expected names, or () to skip nothing")
    return [expect("an item of skip", each, str) for each in ([skip] if isinstance(skip, str) else skip)]


def convertible_layers(
    model: nn.Module, format: str, skip: list[str], head: bool, group_size: int | None, also_tied: Iterable[str] = ()
) -> tuple[list[FloatLayer], dict[str, list[str]]]:
    """And the names of those that should be but are not, by the reason."""
    staying = skipped_by(model, skip) | adapter_modules(model) | (set() if head else heads_of(model))
    _check_formats(model, format, staying)
    layers, tied = [], tied_modules(model).union(also_tied)
    left: dict[str, list[str]] = defaultdict(list)
    for names in layers_of(model, staying):
        try:
            (floats := FloatLayer(model, names, tied)).check(format, group_size)
            layers.append(floats)
        except Unconvertible as reason:
            left[str(reason)] += [name or "the model itself" for name in names]
    return layers, left


def warn_of(who: str, left: Mapping[str, list[str]], stacklevel: int) -> None:
    if left:
        reasons = "".join(f"\n  {', '.join(names)}: {reason}" for reason, names in left.items())
        warnings.warn(f"{who} left these modules as they were:{reasons}", stacklevel=stacklevel)


def _check_formats(model: nn.Module, format: str, staying: set[str]) -> None:
    for name, module in model.named_modules():
        if isinstance(module, WeightHolder) and not is_inside(name, staying) and module._format != format:
            raise ValueError(
                f"{name or 'the model'} is in {module._format} already, and rounding it again to {format} would add "
                "both errors. Start from the float model, or to mix formats, name the quantised layers in `skip`"
            )
