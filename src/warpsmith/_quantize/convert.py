"""ws.quantize_."""

import functools
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NoReturn, TypeVar

import torch
from torch import nn

from warpsmith._core.runtime.checks import expect
from warpsmith._families.linear.holder import WeightHolder
from warpsmith._families.linear.module import QuantizedLinear
from warpsmith._families.linear.weight import QuantizedWeight, check_format, check_quantizable, quantize_weight
from warpsmith._families.moe.module import QuantizedExperts, StackedExperts
from warpsmith._quantize.experts import read_experts
from warpsmith._quantize.survey import heads_of, is_inside, layers_of, parent_reads_weight, skipped_by, tied_modules

Model = TypeVar("Model", bound=nn.Module)


class _Unconvertible(Exception):
    """Its text says why."""


def quantize_(model: Model, format: str, *, skip: Iterable[str] = (), head: bool = False) -> Model:
    """Replace each torch.nn.Linear and each Transformers experts module with a quantised one, for inference.

    Routers stay as they are. So does what cannot be converted, such as a tied layer, which one warning names.

    Args:
        model: It is changed in place, a layer at a time, on whichever device each is.
        format: "fp8_row", "fp8_block" or "mxfp4".
        skip: The modules that stay, with all that they hold. Each entry is whole components of a name, a glob, or "re:"
            and a pattern to search names for. One that matches nothing is an error.
        head: Also convert the model's output head.
    """
    expect("model", model, nn.Module)
    check_format(format)
    if not isinstance(skip, Iterable):
        raise TypeError(f"skip is of type {type(skip).__name__}; expected names, or () to skip nothing")
    entries = [expect("an item of skip", each, str) for each in ([skip] if isinstance(skip, str) else skip)]
    staying = skipped_by(model, entries) | (set() if expect("head", head, bool) else heads_of(model))
    _check_formats(model, format, staying)
    left: dict[str, list[str]] = defaultdict(list)
    tied = tied_modules(model)
    for names in layers_of(model, staying):
        try:
            if tied.intersection(names):
                raise _Unconvertible("it shares a parameter with another module, and would no longer")
            converted = _converted(model, names, format)
        except _Unconvertible as reason:
            left[str(reason)] += [name or "the model itself" for name in names]
            continue
        for name in names:
            model.set_submodule(name, converted)
            _guard_saving(model, name)
    if left:
        reasons = "".join(f"\n  {', '.join(names)}: {reason}" for reason, names in left.items())
        warnings.warn(f"quantize_ left these modules as they were:{reasons}", stacklevel=2)
    return model


def _check_formats(model: nn.Module, format: str, staying: set[str]) -> None:
    for name, module in model.named_modules():
        if isinstance(module, WeightHolder) and not is_inside(name, staying) and module._format != format:
            raise ValueError(
                f"{name or 'the model'} is in {module._format} already, and rounding it again to {format} would add "
                "both errors. Start from the float model, or to mix formats, name the quantised layers in `skip`"
            )


def _guard_saving(model: nn.Module, name: str) -> None:
    """Transformers only logs unknown keys and quantisation methods, so it is too late to refuse at loading."""
    while name:
        name = name.rpartition(".")[0]
        if hasattr(owner := model.get_submodule(name), "save_pretrained"):
            vars(owner)["save_pretrained"] = _refuse_save_pretrained
    if transformers := sys.modules.get("transformers.modeling_utils"):
        _guard_class(transformers.PreTrainedModel)


@functools.cache
def _guard_class(kind: Any) -> None:
    """For a model of which quantize_ was given only a part."""
    save = kind.save_pretrained

    @functools.wraps(save)
    def save_pretrained(model: nn.Module, *args: Any, **kwargs: Any) -> Any:
        if any(isinstance(module, WeightHolder) for module in model.modules()):
            _refuse_save_pretrained()
        return save(model, *args, **kwargs)

    kind.save_pretrained = save_pretrained


def _refuse_save_pretrained(*args: object, **kwargs: object) -> NoReturn:
    raise RuntimeError(
        "from_pretrained() would give this quantised model random weights, so save_pretrained() wrote nothing. "
        "Save it with safetensors.torch.save_model(); to load, call quantize_ on a new model and then load_model()."
    )


def _converted(model: nn.Module, names: list[str], format: str) -> nn.Module:
    layer = model.get_submodule(names[0])
    if layer is model:
        raise _Unconvertible("only a module inside another can be replaced")
    if any(parent_reads_weight(model, name) for name in names):
        raise _Unconvertible("its parent reads its weight")
    if "forward" in vars(layer) or layer._forward_hooks or layer._forward_pre_hooks:
        raise _Unconvertible("it has hooks, which would be lost")
    if isinstance(layer, nn.Linear):
        if type(layer) is not nn.Linear:
            raise _Unconvertible(f"it is a {type(layer).__name__}, which may do more than torch.nn.Linear")
        return QuantizedLinear(_quantized([layer.weight], format)[0], layer.bias).train(layer.training)
    try:
        experts = read_experts(layer)
    except ValueError as error:
        raise _Unconvertible(error) from None
    up, down = _quantized([experts.up, experts.down], format)
    kind = StackedExperts if experts.are_stacked else QuantizedExperts
    return kind(up, down, up_bias=experts.up_bias, down_bias=experts.down_bias, **experts.nonlinearity).train(
        layer.training
    )


def _quantized(weights: list[torch.Tensor], format: str) -> list[QuantizedWeight]:
    for weight in weights:
        if type(weight) not in (torch.Tensor, nn.Parameter):
            raise _Unconvertible(f"its weight is a {type(weight).__name__}")
        try:
            check_quantizable(weight, format)
        except (TypeError, ValueError) as error:
            raise _Unconvertible(error) from None
    return [quantize_weight(weight, format) for weight in weights]
