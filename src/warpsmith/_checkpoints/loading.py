"""Our quantizers, which from_pretrained() calls.

Transformers builds the float model on the meta device, and loads all that stays in floats. Our layers' float weights
are empty meanwhile. Once it has placed and initialised the model, each is replaced with its quantised layer.
"""

import dataclasses
import functools
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Literal

import torch
from torch import nn
from transformers import PreTrainedModel
from transformers.integrations.accelerate import get_device
from transformers.quantizers.base import HfQuantizer

from warpsmith._checkpoints import reading
from warpsmith._checkpoints.files import Stored, check_floats, open_files
from warpsmith._checkpoints.methods import read_method
from warpsmith._checkpoints.places import Places
from warpsmith._checkpoints.plan import Layer, Plan, plan_floats, plan_quantised, tied_once_loaded
from warpsmith._families.linear.held import FORMATS
from warpsmith._quantize.convert import convertible_layers, warn_of
from warpsmith._quantize.layers import FloatLayer, put


class _Quantizer(HfQuantizer):
    quantization_config: Any
    writes_through_warpsmith = True  # for saving.py, which does not import Transformers
    backend: Literal["mmap", "pread"]
    threads: int

    def plan_for(self, model: Any, places: Places, files: dict[str, Stored]) -> Plan:
        raise NotImplementedError

    def read(self, layer: Layer, device: torch.device) -> nn.Module:
        raise NotImplementedError

    def bits_of(self, layer: Layer) -> float:
        raise NotImplementedError

    @property
    def is_trainable(self) -> bool:
        """With adapters."""
        return True

    @property
    def is_compileable(self) -> bool:
        return True

    def is_serializable(self) -> bool:
        return True

    def _convert_model_for_quantization(self, model: Any) -> None:
        """Transformers would give Llama 4 a module for each expert."""

    def _process_model_before_weight_loading(self, model: Any, **given: Any) -> None:
        if not given.get("checkpoint_files"):
            raise ValueError("Warpsmith loads from files; expected a folder or a name, in place of state_dict")
        self._files = open_files(given["checkpoint_files"], self.backend)
        self._places = Places(model)
        self._plan = self.plan_for(model, self._places, self._files)
        wrap_loading()

    def param_element_size(self, model: Any, param_name: str, param: torch.Tensor) -> float:
        module, _, own = param_name.rpartition(".")
        layer = self._plan.layers.get(module)
        return self.bits_of(layer) / 8 if layer and own in layer.floats.parameters else param.element_size()

    def load_floats(self, load: Callable[..., Any], model: Any, files: Sequence[str], config: Any) -> Any:
        if config.device_mesh is not None:
            raise ValueError("Warpsmith cannot load a model for tensor parallelism; expected a device_map")
        if _patterns(config.weight_mapping) != _patterns(self._places.conversions):  # the caller gave a key_mapping
            self._plan = self.plan_for(model, Places(model, config.weight_mapping), self._files)
        plan, self._dtype = self._plan, config.dtype
        self._devices = {
            name: _device_of(f"{name}.{each.floats.parameters[0]}", config.device_map)
            for name, each in plan.layers.items()
        }
        for piece in (piece for pieces in plan.dequantised.values() for piece in pieces):
            _device_of(piece.place.name, config.device_map)
        emptied = {
            key for name, layer in plan.layers.items() for key in _empty(name, layer.floats, self._devices[name])
        }
        info, offloaded = load(model, plan.rest, files, dataclasses.replace(config, hf_quantizer=None))
        info.missing_keys -= emptied
        _check_complete(model, info)
        vars(model).pop("_weight_conversions", None)  # those that were used, which ours are not among
        return info, offloaded

    def _process_model_after_weight_loading(self, model: Any, **given: Any) -> Any:
        plan = self._plan
        del self._plan, self._files, self._places

        def module_for(name: str) -> nn.Module:
            try:
                return self.read(plan.layers[name], self._devices[name])
            except (TypeError, ValueError) as error:
                raise ValueError(f"Warpsmith cannot load {name}: {error}") from error

        with ThreadPoolExecutor(self.threads) as pool:
            modules = pool.map(module_for, plan.layers) if self.threads > 1 else map(module_for, plan.layers)
            for name, module in zip(plan.layers, modules, strict=True):
                put(model, [name], module)
        if plan.dequantised:
            reasons = {
                reason: dict.fromkeys(each.place.module for each in own) for reason, own in plan.dequantised.items()
            }
            listed = "".join(f"\n  {', '.join(names)}: {reason}" for reason, names in reasons.items())
            warnings.warn(f"Warpsmith dequantised these modules:{listed}", stacklevel=4)
        return model


class CheckpointQuantizer(_Quantizer):
    backend, threads = "mmap", 4  # so that some layers cross to the GPU while others are repacked

    def __init__(self, quantization_config: Any, **options: Any) -> None:
        super().__init__(quantization_config, **options)
        self._method = read_method(quantization_config.to_dict())

    def plan_for(self, model: Any, places: Places, files: dict[str, Stored]) -> Plan:
        return plan_quantised(model, places, self._method, files)

    def read(self, layer: Layer, device: torch.device) -> nn.Module:
        return reading.read_quantised(layer, device, self._dtype, self._method.activation_bound)

    def bits_of(self, layer: Layer) -> float:
        layout = layer.weights[0][0][0].layout
        assert layout
        return FORMATS[layout.format].bits


class LoadTimeQuantizer(_Quantizer):
    backend, threads = "pread", 1  # a mapped file's pages would stay in memory

    def plan_for(self, model: Any, places: Places, files: dict[str, Stored]) -> Plan:
        if self.pre_quantized:
            raise ValueError(
                "this folder's config.json has a WarpsmithConfig, which only from_pretrained() takes; remove it"
            )
        config = self.quantization_config
        tied = tied_once_loaded(model)
        layers, self._left = convertible_layers(model, config.format, config.skip, config.head, config.group_size, tied)
        plan = plan_floats(model, places, {each.names[0]: each for each in layers if not each.names[1:]}, files)
        self._later = [each for each in layers if each.names[0] not in plan.layers]
        return plan

    def read(self, layer: Layer, device: torch.device) -> nn.Module:
        return reading.read_floats(
            layer, device, self._dtype, self.quantization_config.format, self.quantization_config.group_size
        )

    def bits_of(self, layer: Layer) -> float:
        return FORMATS[self.quantization_config.format].bits

    def _process_model_after_weight_loading(self, model: Any, **given: Any) -> Any:
        super()._process_model_after_weight_loading(model)
        while self._later:
            floats = self._later.pop()
            put(
                model,
                floats.names,
                floats.quantised(self.quantization_config.format, self.quantization_config.group_size),
            )
        warn_of("WarpsmithConfig", self._left, stacklevel=5)
        return model


@functools.cache
def wrap_loading() -> None:
    """A quantizer has no other way to keep tensors from Transformers' loader. A float model loads as before."""
    load = PreTrainedModel._load_pretrained_model

    @functools.wraps(load)
    def load_model(
        model: Any, state_dict: Any, checkpoint_files: Any, load_config: Any, *args: Any, **kwargs: Any
    ) -> Any:
        quantizer = load_config.hf_quantizer
        if isinstance(quantizer, _Quantizer) and hasattr(quantizer, "_plan"):  # or else it is for an adapter
            return quantizer.load_floats(load, model, checkpoint_files, load_config)
        if quantizer is None and not getattr(model, "hf_quantizer", None):
            paths = [each for each in checkpoint_files or () if str(each).endswith(".safetensors")]
            keys = {key.removeprefix(f"{model.base_model_prefix}.") for key in model.state_dict()}
            check_floats(open_files(paths, "pread"), keys | {f"{model.base_model_prefix}.{key}" for key in keys})
        return load(model, state_dict, checkpoint_files, load_config, *args, **kwargs)

    PreTrainedModel._load_pretrained_model = staticmethod(load_model)  # type: ignore[method-assign]


def _patterns(conversions: Sequence[Any]) -> list[Any]:
    return [each.source_patterns for each in conversions]


def _device_of(parameter: str, device_map: dict[str, Any] | None) -> torch.device:
    device = get_device(device_map, parameter)
    has_gpu = any(str(each) not in ("cpu", "disk") for each in (device_map or {}).values())
    if device == "disk" or (has_gpu and str(device) == "cpu"):
        raise ValueError(
            f"the device_map offloads {parameter} to {device}; expected a device that runs it, as Warpsmith's "
            "quantised weights cannot be offloaded"
        )
    return torch.device(device)


def _empty(name: str, floats: FloatLayer, device: torch.device) -> Iterator[str]:
    for parameter in floats.parameters:
        old = getattr(floats.module, parameter)
        empty = nn.Parameter(torch.empty([0] * old.dim(), dtype=old.dtype, device=device), requires_grad=False)
        empty._is_hf_initialized = True  # type: ignore[attr-defined]
        setattr(floats.module, parameter, empty)
        yield f"{name}.{parameter}"


def _check_complete(model: Any, info: Any) -> None:
    """Transformers would draw what is missing at random. Only a head for a new task may be."""
    ties, base, head = model.all_tied_weights_keys, set(model.base_model.modules()), model.get_output_embeddings()
    sources = {key: ties.get(key, key) for key in (*ties, *ties.values())}
    filled = {source for key, source in sources.items() if key not in info.missing_keys}
    ignored = model._keys_to_ignore_on_load_missing or ()

    def is_needed(key: str) -> bool:
        owner = model.get_submodule(key.rpartition(".")[0])
        is_new_head = (owner not in base or "pooler" in key.split(".")) and head is None
        return not (is_new_head or sources.get(key) in filled or any(re.search(each, key) for each in ignored))

    if missing := sorted(filter(is_needed, info.missing_keys)):
        raise ValueError(
            f"the checkpoint lacks {', '.join(missing[:5])}" + f" and {len(missing) - 5} more" * (len(missing) > 5)
        )
    for key, stored, expected in sorted(info.mismatched_keys):
        if is_needed(key):
            raise ValueError(f"{key} has shape {list(stored)} in the checkpoint; expected {list(expected)}")
