"""A float layer of a model, and the quantised one that takes its place."""

import contextlib
import copy
from collections.abc import Sequence
from importlib import import_module
from math import gcd
from typing import Any

from torch import Tensor, nn

from warpsmith._families.linear.module import PreparingLinear, QuantizedLinear
from warpsmith._families.linear.weight import QuantizedWeight, check_quantizable, quantize_weight
from warpsmith._families.linear.weight_only_formats import GROUP_SIZES
from warpsmith._families.moe import module as moe
from warpsmith._quantize.experts import Experts, are_transposed, looks_like_experts, read_experts
from warpsmith._quantize.survey import parent_reads_weight, wrappers_of

_LINEAR_CLASSES = ("FalconLinear", "Conv1D")  # of Transformers, which compute what torch.nn.Linear does


class Unconvertible(Exception):
    """Its text says why."""


def is_transposed(module: nn.Module) -> bool:
    """Its weights are [..., K, N]."""
    return _name_in_transformers(module) == "Conv1D" or are_transposed(module)


class FloatLayer:
    """Raises Unconvertible unless a quantised layer can compute the same. `names` has several if it is shared."""

    def __init__(self, model: nn.Module, names: list[str], tied: set[str]) -> None:
        self.names, self.module = names, (module := model.get_submodule(names[0]))
        if tied.intersection(names):
            raise Unconvertible("it shares a parameter with another module, and would no longer")
        if module is model:
            raise Unconvertible("only a module inside another can be replaced")
        if any(parent_reads_weight(model, name) for name in names):
            raise Unconvertible("its parent reads its weight")
        _check_hooks(model, names[0])
        for wrapper in wrappers_of(model, names[0]):
            if reason := import_module("warpsmith._peft.layers").obstacle_in(wrapper):
                raise Unconvertible(reason)
        self.experts: Experts | None = None
        if looks_like_experts(module):
            try:
                self.experts = read_experts(module)
            except ValueError as error:
                raise Unconvertible(error) from None
        elif type(module) is not nn.Linear and _name_in_transformers(module) not in _LINEAR_CLASSES:
            raise Unconvertible(f"it is a {type(module).__name__}, which may do more than torch.nn.Linear")
        self.parameters = self.experts.parameters if self.experts else ["weight"]
        self.shapes = [tuple(each.shape) for each in self._weights()]  # [..., N, K]
        self.interleaves = bool(self.experts and self.experts.nonlinearity["activation"] == "gpt_oss")

    @property
    def has_bias(self) -> bool:
        return any(each is not None for each in self._biases())

    def group_size(self, format: str, given: int | None) -> int | None:
        """By default the largest that serves all its weights."""
        return (
            given
            if given or format != "int4"
            else max(gcd(GROUP_SIZES[0], *(each[-1] for each in self.shapes)), GROUP_SIZES[-1])
        )

    def check(self, format: str, group_size: int | None) -> None:
        for name, weight in zip(self.parameters, self._weights(), strict=True):
            if (kind := type(getattr(self.module, name))) not in (Tensor, nn.Parameter):
                raise Unconvertible(f"its weight is a {kind.__name__}")
            try:
                check_quantizable(weight, format, self.group_size(format, group_size))
            except (TypeError, ValueError) as error:
                raise Unconvertible(error) from None

    def quantised(self, format: str, group_size: int | None) -> nn.Module:
        """An offloaded layer comes out on the device that runs it."""
        is_offloaded = getattr(_placing_hook(self.module), "offload", False)
        with (
            import_module("accelerate.utils").align_module_device(self.module)
            if is_offloaded
            else contextlib.nullcontext()
        ):
            size = self.group_size(format, group_size)
            return self.replacement([quantize_weight(each, format, group_size=size) for each in self._weights()])

    def replacement(
        self,
        weights: Sequence[QuantizedWeight],
        orders: Sequence[Tensor | None] = (),
        bound: float | None = None,
        other_bias: Tensor | None = None,
    ) -> nn.Module:
        """With this layer's biases. `orders` and `bound` are those of PreparingLinear."""
        prepares, biases = bound is not None or any(each is not None for each in orders), self._biases()
        layer: nn.Module
        if not self.experts:
            bias = other_bias if biases[0] is None else biases[0]
            layer = (
                PreparingLinear(weights[0], bias, orders[0], bound) if prepares else QuantizedLinear(weights[0], bias)
            )
        else:
            stacked, (up, down) = self.experts.are_stacked, weights
            options = {"up_bias": biases[0], "down_bias": biases[1], **self.experts.nonlinearity}
            if prepares:
                layer = (moe.StackedPreparingExperts if stacked else moe.PreparingExperts)(
                    up, down, orders, bound, **options
                )
            else:
                layer = (moe.StackedExperts if stacked else moe.QuantizedExperts)(up, down, **options)
            layer.was_transposed = is_transposed(self.module)
        return layer.train(self.module.training)

    def _weights(self) -> list[Tensor]:
        weights = [getattr(self.module, name) for name in self.parameters]
        return [each.mT for each in weights] if is_transposed(self.module) else weights

    def _biases(self) -> list[Any]:
        return [getattr(self.module, f"{name}_bias" if self.experts else "bias", None) for name in self.parameters]


def put(model: nn.Module, names: Sequence[str], layer: nn.Module) -> None:
    """It takes over the float layer's hook of Accelerate's, which brings inputs to its device."""
    if hook := _placing_hook(model.get_submodule(names[0])):
        hook = copy.copy(hook)
        hook.offload, hook.weights_map = False, None
        import_module("accelerate.hooks").add_hook_to_module(layer, hook)
    for name in names:
        model.set_submodule(name, layer)
        for wrapper in wrappers_of(model, name):
            import_module("warpsmith._peft.layers").adopt(wrapper)


def _name_in_transformers(module: nn.Module) -> str:
    return type(module).__name__ if type(module).__module__.startswith("transformers.") else ""


def _placing_hook(module: nn.Module) -> Any:
    hook = vars(module).get("_hf_hook")
    return hook if type(hook).__name__ == "AlignDevicesHook" else None


def _check_hooks(model: nn.Module, name: str) -> None:
    module = model.get_submodule(name)
    forward = vars(module).get("_old_forward" if _placing_hook(module) else "forward", None)
    is_patched = forward is not None and getattr(forward, "__func__", None) is not type(module).forward
    if is_patched or module._forward_hooks or module._forward_pre_hooks:
        raise Unconvertible("it has hooks, which would be lost")
    while name:
        hook = _placing_hook(model.get_submodule(name := name.rpartition(".")[0]))
        if hook and hook.offload and hook.place_submodules:
            raise Unconvertible("Accelerate offloads it together with its parent")
