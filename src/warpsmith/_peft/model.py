"""PEFT's LoraModel, on a model with our layers. Any other model goes to its own methods."""

import functools
from collections.abc import Callable
from typing import Any

import torch
from peft import LoraConfig, LoraModel, PeftType

from warpsmith._families.linear.holder import WeightHolder
from warpsmith._peft.layers import adopt, stand_in_for
from warpsmith._peft.merging import merge
from warpsmith._quantize.survey import wrappers_of

_INITS = (True, False, "gaussian", "orthogonal")  # which do not read the weight


def wrap_lora_model() -> None:
    inject, merge_and_unload = LoraModel.inject_adapter, LoraModel.merge_and_unload

    @functools.wraps(inject)
    def inject_adapter(self: Any, model: Any, adapter_name: str, *args: Any, **kwargs: Any) -> Any:
        config = self.peft_config[adapter_name]
        call = functools.partial(inject, self, model, adapter_name, *args, **kwargs)
        if config.peft_type != PeftType.LORA or not any(isinstance(each, WeightHolder) for each in model.modules()):
            return call()
        _check(config)
        return _with_stand_ins(model, call)

    @functools.wraps(merge_and_unload)
    def merge_first(self: Any, progressbar: bool = False, safe_merge: bool = False, adapter_names: Any = None) -> Any:
        merge(self, adapter_names)
        return merge_and_unload(self, progressbar=progressbar, safe_merge=safe_merge, adapter_names=adapter_names)

    LoraModel.inject_adapter, LoraModel.merge_and_unload = inject_adapter, merge_first


def _check(config: LoraConfig) -> None:
    if config.layer_replication:
        raise ValueError(
            "layer_replication copies float layers, and this model's are quantised; quantise it afterwards"
        )
    if config.use_dora or config.init_lora_weights not in _INITS:
        setting = "use_dora=True" if config.use_dora else f"init_lora_weights={config.init_lora_weights!r}"
        raise ValueError(f"{setting} reads float weights, and this model's are quantised; expected plain LoRA")


def _with_stand_ins(model: Any, inject: Callable[[], Any]) -> Any:
    """PEFT finds and sizes its targets as in the float model. Our layers then take their places inside its wrappers."""
    dtype = next((each.dtype for each in model.parameters() if each.is_floating_point()), torch.float32)
    stand_ins = {each: stand_in_for(each, dtype) for each in model.modules() if isinstance(each, WeightHolder)}
    _replace(model, stand_ins)
    try:
        return inject()
    finally:
        for name in _replace(model, {stand_in: layer for layer, stand_in in stand_ins.items()}):
            for wrapper in wrappers_of(model, name):
                adopt(wrapper)


def _replace(model: Any, replacements: dict[Any, Any]) -> list[str]:
    found = {name: each for name, each in model.named_modules(remove_duplicate=False) if name and each in replacements}
    for name, module in found.items():
        model.set_submodule(name, replacements[module])
    return list(found)
