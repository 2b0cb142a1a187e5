"""ws.quantize_."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

import torch
from torch import nn

from warpsmith._linear.module import QuantizedLinear
from warpsmith._linear.weight import QuantizedWeight, check_format, check_quantizable, quantize_weight
from warpsmith._moe.module import QuantizedExperts
from warpsmith._moe.transformers import looks_like_experts, read_experts
from warpsmith._runtime.checks import expect

Model = TypeVar("Model", bound=nn.Module)

_ROUTER_CLASS = re.compile(r"Router|Gating$|Mo[eE]Gate$")
_READ_THEIR_LAYERS = (nn.MultiheadAttention, nn.TransformerEncoderLayer)


class _Unconvertible(Exception):
    """Its text says why."""


def quantize_(model: Model, format: str, *, skip: Iterable[str] = ("lm_head",)) -> Model:
    """Replace each torch.nn.Linear and each Transformers experts module with a quantised one, for inference.

    Routers stay as they are. So does what cannot be converted, which one warning names.

    Args:
        model: It is changed in place, a layer at a time, on whichever device each is.
        format: "fp8_row", "fp8_block" or "mxfp4".
        skip: A module stays if its qualified name ends in one of these.
    """
    expect("model", model, nn.Module)
    check_format(format)
    endings = tuple(expect("an item of skip", each, str) for each in ([skip] if isinstance(skip, str) else skip))
    left: dict[str, list[str]] = defaultdict(list)
    for names in _layers_of(model, endings):
        try:
            converted = _converted(model, names, format)
        except _Unconvertible as reason:
            left[str(reason)] += [name or "the model itself" for name in names]
            continue
        for name in names:
            model.set_submodule(name, converted)
    if left:
        reasons = "".join(f"\n  {', '.join(names)}: {reason}" for reason, names in left.items())
        warnings.warn(f"quantize_ left these modules as they were:{reasons}", stacklevel=2)
    return model


def _layers_of(model: nn.Module, endings: tuple[str, ...]) -> list[list[str]]:
    """The names of each layer to convert: several, if it is shared. Names let each float weight be freed in turn."""
    names = defaultdict(list)
    for name, module in model.named_modules(remove_duplicate=False):
        if isinstance(module, nn.Linear) or looks_like_experts(module):
            names[id(module)].append(name)
    return [each for each in names.values() if not any(name.endswith(endings) or _routes(model, name) for name in each)]


def _parent_of(model: nn.Module, name: str) -> nn.Module:
    return model.get_submodule(name.rpartition(".")[0])


def _routes(model: nn.Module, name: str) -> bool:
    """It is a router, or the gate beside some experts, or the layer that such a module wraps."""
    if not name or not isinstance(model.get_submodule(name), nn.Linear):
        return False
    parent, path = _parent_of(model, name), name.split(".")
    classes = [type(each).__name__ for each in (model.get_submodule(name), parent)]
    is_gate = path[-1].endswith("gate") and hasattr(parent, "experts")
    return is_gate or any("router" in each for each in path[-2:]) or any(map(_ROUTER_CLASS.search, classes))


def _converted(model: nn.Module, names: list[str], format: str) -> nn.Module:
    layer = model.get_submodule(names[0])
    if layer is model:
        raise _Unconvertible("only a module inside another can be replaced")
    if any(isinstance(_parent_of(model, name), _READ_THEIR_LAYERS) for name in names):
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
    return QuantizedExperts(
        up, down, up_bias=experts.up_bias, down_bias=experts.down_bias, activation=experts.activation
    ).train(layer.training)


def _quantized(weights: list[torch.Tensor], format: str) -> list[QuantizedWeight]:
    for weight in weights:
        if type(weight) not in (torch.Tensor, nn.Parameter):
            raise _Unconvertible(f"its weight is a {type(weight).__name__}")
        try:
            check_quantizable(weight, format)
        except (TypeError, ValueError) as error:
            raise _Unconvertible(error) from None
    return [quantize_weight(weight, format) for weight in weights]
