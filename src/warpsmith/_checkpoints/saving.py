"""Teaches Transformers' save_pretrained() to write our layers. Nothing here imports it before it is in use."""

import functools
import inspect
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

from torch import Tensor, nn

from warpsmith._families.linear.holder import WeightHolder

_ABSENT = object()


def teach_transformers() -> None:
    """Without this, it would write keys that from_pretrained() passes over, and so loads a random model."""
    if kind := getattr(sys.modules.get("transformers.modeling_utils"), "PreTrainedModel", None):
        _wrap(kind)


@functools.cache
def _wrap(kind: Any) -> None:
    save = kind.save_pretrained

    @functools.wraps(save)
    def save_pretrained(model: Any, *args: Any, **kwargs: Any) -> Any:
        is_ours = getattr(getattr(model, "hf_quantizer", None), "writes_through_warpsmith", False)
        has_layers = any(isinstance(each, WeightHolder) for each in model.modules())
        if not (is_ours or has_layers) or getattr(model, "_hf_peft_config_loaded", False):
            return save(model, *args, **kwargs)
        return _save(save, model, inspect.signature(save).bind(model, *args, **kwargs))

    kind.save_pretrained = save_pretrained


def _save(save: Callable[..., Any], model: Any, call: inspect.BoundArguments) -> Any:
    """While Transformers saves, modules that hold the public tensors stand in for our layers."""
    from warpsmith._checkpoints.writing import written  # which imports Transformers

    layers = {
        name: each for name, each in model.named_modules(remove_duplicate=False) if isinstance(each, WeightHolder)
    }
    checkpoint = written(model, layers)
    if checkpoint.keeps_model_names:
        call.arguments["save_original_format"] = False
    if (given := call.arguments.get("state_dict")) is not None:
        prefixes = tuple(f"{name}." for name in layers)
        ours = {f"{name}.{key}": each for name, own in checkpoint.tensors.items() for key, each in own.items()}
        call.arguments["state_dict"] = {key: each for key, each in given.items() if not key.startswith(prefixes)} | ours
    with ExitStack() as stack:
        for name, layer in layers.items():
            stack.callback(model.set_submodule, name, layer)
            model.set_submodule(name, _holding(checkpoint.tensors[name]))
        _set_for_now(stack, model, "hf_quantizer", _ABSENT)
        _set_for_now(stack, model.config.get_text_config(decoder=True), "quantization_config", _ABSENT)
        _set_for_now(stack, model.config, "quantization_config", checkpoint.config or _ABSENT)
        return save(*call.args, **call.kwargs)


def _holding(tensors: Mapping[str, Tensor]) -> nn.Module:
    root = nn.Module()
    for key, tensor in tensors.items():
        *path, name = key.split(".")
        owner = root
        for step in path:
            owner = owner._modules.setdefault(step, nn.Module())  # type: ignore[assignment]
        owner.register_buffer(name, tensor)
    return root


def _set_for_now(stack: ExitStack, owner: object, name: str, value: object) -> None:
    def put(value: object) -> None:
        vars(owner).pop(name, None)
        if value is not _ABSENT:
            vars(owner)[name] = value

    stack.callback(put, vars(owner).get(name, _ABSENT))
    put(value)
