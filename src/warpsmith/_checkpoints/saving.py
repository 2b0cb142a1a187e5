"""Teaches Transformers' save_pretrained() to write our layers. Nothing here imports it before it is in use."""

import functools
import inspect
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch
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
    from warpsmith._checkpoints.loading import wrap_loading  # these import Transformers
    from warpsmith._checkpoints.writing import written

    layers = {
        name: each for name, each in model.named_modules(remove_duplicate=False) if isinstance(each, WeightHolder)
    }
    checkpoint = written(model, layers)
    wrap_loading()  # the model's own config does not describe this folder, and a load with it must raise
    placeholder = {"gate_proj.weight": torch.empty(0, 0, device="cpu")}
    if checkpoint.keeps_model_names:
        call.arguments["save_original_format"] = False
    if (given := call.arguments.get("state_dict")) is not None:
        _check_same_weights(given, layers)
        prefixes = tuple(f"{name}." for name in layers)
        ours = {f"{name}.{key}": each for name, own in checkpoint.tensors.items() for key, each in own.items()}
        ours |= {f"{name}.0.{key}": each for name in checkpoint.barred for key, each in placeholder.items()}
        call.arguments["state_dict"] = {key: each for key, each in given.items() if not key.startswith(prefixes)} | ours
    with ExitStack() as stack:
        for name, layer in layers.items():
            stack.callback(model.set_submodule, name, layer)
            model.set_submodule(name, _holding(checkpoint.tensors[name]))
        for experts in map(model.get_submodule, checkpoint.barred):
            stack.callback(delattr, experts, "0")
            experts.add_module("0", _holding(placeholder))
        _set_for_now(stack, model, "hf_quantizer", _ABSENT)
        _set_for_now(stack, model.config.get_text_config(decoder=True), "quantization_config", _ABSENT)
        _set_for_now(stack, model.config, "quantization_config", checkpoint.config or _ABSENT)
        result = save(*call.args, **call.kwargs)
    _remove_stale_file(Path(call.arguments["save_directory"]), call.arguments.get("variant"))
    return result


def _check_same_weights(given: Mapping[str, Tensor], layers: Mapping[str, WeightHolder]) -> None:
    def bits_of(tensor: Tensor) -> Tensor:
        return tensor.detach().flatten().view(torch.uint8).cpu()

    for name, layer in layers.items():
        for key, own in layer.state_dict(prefix=f"{name}.").items():
            if key in given and not torch.equal(bits_of(given[key]), bits_of(own)):
                raise ValueError(f"state_dict has another {key} than the model; load it into the model, and save that")


def _remove_stale_file(folder: Path, variant: str | None) -> None:
    """Transformers leaves a single file that shards have replaced, and would load it in their place."""
    single = folder / ".".join(filter(None, ["model", variant, "safetensors"]))
    index = folder / ".".join(filter(None, ["model.safetensors.index", variant, "json"]))
    if single.exists() and index.exists() and index.stat().st_mtime_ns > single.stat().st_mtime_ns:
        single.unlink()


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
