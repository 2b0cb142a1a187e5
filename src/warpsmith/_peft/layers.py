"""PEFT's LoRA wrappers, around our layers. They keep its parameters and their names, so adapters move between a float
model and a quantised one."""

from collections.abc import Sequence
from typing import Any

import torch
from peft.tuners import lora
from torch import Tensor, nn
from torch.nn.functional import pad

from warpsmith._families.linear.holder import WeightHolder
from warpsmith._families.moe.module import Adapter, QuantizedExperts, StackedExperts


class OnQuantizedLayer:
    """What replaces the wrappers' methods that would read or write a float weight."""

    merged_adapters: list[str]

    def adapter(self: Any, name: str) -> Adapter:
        first, second = self.lora_A[name].weight, self.lora_B[name].weight
        return Adapter("weight", first, second, self.scaling[name])

    def merge(self: Any, safe_merge: bool = False, adapter_names: Sequence[str] | None = None) -> None:
        names = self.active_adapters if adapter_names is None else adapter_names
        if any(name in self.lora_A and name not in self.merged_adapters for name in names):
            raise ValueError(
                "merging into a quantised weight rounds it again, which could not be undone; "
                "expected merge_and_unload(), or adapters that stay unmerged"
            )

    def _move_adapter_to_device_of_base_layer(self: Any, adapter_name: str, device: Any = None) -> None:
        base = self.get_base_layer()
        device = [*base.buffers(), *base.parameters()][0].device if device is None else device
        for factors in (self.lora_A, self.lora_B):
            if adapter_name in factors and not factors[adapter_name].weight.is_meta:
                factors[adapter_name].to(device)


class QuantizedLoraLinear(OnQuantizedLayer, lora.Linear):  # type: ignore[misc]
    pass


class ParamWrapper(OnQuantizedLayer, lora.ParamWrapper):  # type: ignore[misc]
    """PEFT would add the adapter to the whole weight at each call. Here each routed row meets its expert's factors.

    PEFT knows such a wrapper by its class's name.
    """

    def adapter(self, name: str) -> Adapter:
        base: Any = self.get_base_layer()
        if not isinstance(base, QuantizedExperts):
            return super().adapter(name)
        count, is_down = base.num_experts, self.parameter_name == "down_proj"
        first = self.lora_A[name].weight.unflatten(0, (count, -1))
        second = self.lora_B[name].weight.unflatten(1, (-1, count)).permute(2, 0, 1)
        if getattr(self, "_did_swap_in_out_features", False) == base.was_transposed:
            first, second = second.mT, first.mT
        if base.unpadded_inner:
            zeros = base.down.shape[2] - base.unpadded_inner
            if is_down:
                first = pad(first, (0, zeros))
            else:
                second = pad(second.unflatten(1, (2, -1)), (0, 0, 0, zeros)).flatten(1, 2)
        return Adapter("down" if is_down else "up", first, second, self.scaling[name])

    def forward(self, x: Tensor, *args: Any, **kwargs: Any) -> Any:
        self._check_forward_args(x, *args, **kwargs)
        kwargs.pop("adapter_names", None)
        own = [self.adapter(name) for name in self.active_adapters if name in self.lora_A and not self.disable_adapters]
        if isinstance(self.get_base_layer(), QuantizedExperts):
            return self.base_layer(x, *args, adapters=[*kwargs.pop("adapters", ()), *own], **kwargs)
        y = self.base_layer(x, *args, **kwargs)
        return (y + sum(x.to(each.first.dtype) @ each.first.T @ each.second.T * each.scale for each in own)).to(y.dtype)


_OURS: dict[type, type] = {lora.Linear: QuantizedLoraLinear, lora.ParamWrapper: ParamWrapper}


def obstacle_in(wrapper: Any) -> str | None:
    """Why the layer inside must stay in floats."""
    if type(wrapper) not in (*_OURS, *_OURS.values()) or any(wrapper.lora_variant):
        return "its adapter is not plain LoRA"
    return "its adapter is merged, and could no longer be unmerged" if wrapper.merged else None


def adopt(wrapper: nn.Module) -> None:
    """Once the layer inside is one of ours."""
    wrapper.__class__ = _OURS.get(type(wrapper), type(wrapper))


def stand_in_for(layer: WeightHolder, dtype: torch.dtype) -> nn.Module:
    """The float layer as PEFT knows it, with weights that take no memory and hold no values."""
    device = next(layer.buffers()).device

    def weight(*shape: int) -> nn.Parameter:
        return _Unreadable(torch.full((), torch.nan, dtype=dtype, device=device).expand(shape), requires_grad=False)

    if isinstance(layer, QuantizedExperts):
        experts, hidden, inner = layer.down.shape
        inner, module = layer.unpadded_inner or inner, nn.Module()
        shapes = {
            "gate_up_proj" if layer.gated else "up_proj": (inner << layer.gated, hidden),
            "down_proj": (hidden, inner),
        }
        for name, shape in shapes.items():
            module.register_parameter(name, weight(experts, *(shape[::-1] if layer.was_transposed else shape)))
        module.register_parameter(f"{next(iter(shapes))}_bias", layer.up_bias)  # type: ignore[arg-type]
        module.register_parameter("down_proj_bias", layer.down_bias)  # type: ignore[arg-type]
        vars(module)["is_transposed"] = layer.was_transposed and not isinstance(layer, StackedExperts)
    else:
        rows, columns = layer._forms["weight"].shape
        module = nn.Linear(columns, rows, device="meta")
        module.weight, module.bias = weight(rows, columns), layer._parameters["bias"]  # type: ignore[assignment]
    return module.train(layer.training)


class _Unreadable(nn.Parameter):
    def __deepcopy__(self, memo: Any) -> Any:
        raise ValueError("modules_to_save names a quantised layer, which cannot be trained; name it in `skip` as well")
