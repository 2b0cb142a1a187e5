"""Adding LoRA adapters to quantised weights, which are then rounded again.

A change far below a format's step rounds back to the old codes. So the whole model is merged aside first, and kept only
if the adapters survive.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from warpsmith._families.linear.held import Held
from warpsmith._families.linear.holder import WeightHolder
from warpsmith._families.linear.weight import held_by, quantize_weight, wrapped
from warpsmith._families.moe.module import Adapter
from warpsmith._peft.layers import OnQuantizedLayer

_MOST_ERROR = 0.5  # of the rounding, as a share of what the adapters change


@torch.no_grad()
def merge(tuner: Any, adapter_names: Sequence[str] | None) -> None:
    """It marks the adapters as merged, so that PEFT goes on with the float layers alone."""
    chosen: list[tuple[Any, str]] = [
        (wrapper, name)
        for wrapper in tuner.model.modules()
        if isinstance(wrapper, OnQuantizedLayer)
        for name in _names_in(wrapper, adapter_names)
    ]
    if not chosen:
        return
    tuner._check_merge_allowed()
    by_weight: dict[tuple[WeightHolder, str], list[Adapter]] = defaultdict(list)
    for wrapper, name in chosen:
        layer, adapter = wrapper.get_base_layer(), wrapper.adapter(name)
        if wrapper.lora_bias[name] or wrapper.lora_variant.get(name) or hasattr(layer, "bound"):
            raise ValueError(
                "merge_and_unload() cannot requantise a layer that has lora_bias or a variant of LoRA, or that "
                "reorders or clamps its input; keep the adapters apart"
            )
        by_weight[layer, adapter.weight].append(adapter)
    merged = {(layer, name): _merged(layer._held(name), own) for (layer, name), own in by_weight.items()}
    error, change = sum(squares for _, squares in merged.values()).sqrt().tolist()  # type: ignore[union-attr]
    if change and not error <= _MOST_ERROR * change:
        raise ValueError(
            f"merge_and_unload() would lose the adapters: requantising changes the weights by {error / change:.2f} "
            f"times as much as they do; expected at most {_MOST_ERROR}. Keep them apart, or merge into the float model"
        )
    for (layer, name), (held, _) in merged.items() if change else ():
        layer._hold(name, held)
    for wrapper, name in chosen:
        wrapper.merged_adapters.append(name)


def _names_in(wrapper: Any, adapter_names: Sequence[str] | None) -> list[str]:
    names = wrapper.active_adapters if adapter_names is None else adapter_names
    return [name for name in names if name in wrapper.lora_A]


def _merged(old: Held, adapters: Sequence[Adapter]) -> tuple[Held, Tensor]:
    """And the squared norms of the rounding's error and of the adapters' change."""
    change = sum(each.second.float() @ each.first.float() * each.scale for each in adapters)
    assert isinstance(change, Tensor)
    exact = wrapped(old).dequantize().add_(change)
    weight = quantize_weight(exact, old.form.format, group_size=old.form.group_size or None)
    norms = torch.stack([exact.sub_(weight.dequantize()).norm(), change.norm()])
    return held_by("weight", weight), norms.cpu().double().square()
