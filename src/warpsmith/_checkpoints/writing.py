"""A model's quantised layers in a public layout: the tensors, and the quantization_config that describes them."""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import gcd
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from warpsmith._checkpoints import layouts
from warpsmith._checkpoints.layouts import Layout, key_of
from warpsmith._checkpoints.methods import BLOCK, COMPRESSED_FORMATS
from warpsmith._checkpoints.places import JOINT, PROJECTIONS, Places
from warpsmith._checkpoints.standard import Standard
from warpsmith._families.linear.holder import WeightHolder
from warpsmith._families.linear.weight_only_formats import GROUP_SIZES
from warpsmith._families.moe.module import QuantizedExperts, StackedExperts
from warpsmith._families.weight_only.codings import NVFP4_BLOCK
from warpsmith._quantize.experts import STACKED
from warpsmith.generated.shared.gemm import SCALE_BLOCK
from warpsmith.generated.shared.mx4 import SCALE_GROUP


class Checkpoint(NamedTuple):
    tensors: dict[str, dict[str, Tensor]]  # by layer
    config: dict[str, Any] | None
    keeps_model_names: bool  # since Transformers' way back to a file's names would rearrange our tensors
    barred: tuple[str, ...] = ()  # float experts, which Transformers alone would draw at random


class _Weight(NamedTuple):
    layer: str
    key: str  # that it would have in floats, inside the layer
    standard: Standard

    @property
    def target(self) -> str:
        """For compressed-tensors."""
        projection = self.key.split(".")[1:2]
        return rf"re:{re.escape(self.layer)}\.\d+\.{projection[0]}$" if projection else self.layer


def written(model: Any, layers: Mapping[str, WeightHolder]) -> Checkpoint:
    if not layers:
        return Checkpoint({}, None, False)
    if any(buffer.is_meta for layer in layers.values() for buffer in layer.buffers()):
        raise ValueError("the model is on the meta device; expected one with data")
    places, tensors = Places(model), {name: _biases(layer) for name, layer in layers.items()}
    in_floats = [name for name, each in model.named_modules() if _has_float_matrix(each)]
    if all(getattr(each, "activation", None) == "gpt_oss" and each._format == "mxfp4" for each in layers.values()):
        weights = [
            _Weight(name, key, _standard(each, own))
            for name, each in layers.items()
            for own, key in (("up", JOINT), ("down", "down_proj"))
        ]
        config, chosen = (
            {"quant_method": "mxfp4", "modules_to_not_convert": in_floats},
            [layouts.Mxfp4Blocks()] * len(weights),
        )
        keeps_names = False
    else:
        weights, keeps_names = [], False
        for name, layer in layers.items():
            keeps_names |= _add_weights(weights, tensors[name], name, layer, places)
        config, chosen = _described(weights, layers, in_floats)  # type: ignore[assignment]
    for weight, layout in zip(weights, chosen, strict=True):
        try:
            own = layout.write(weight.standard)
        except ValueError as error:
            raise ValueError(f"{weight.layer} cannot be saved: {error}") from None
        for name, tensor in own.items():
            key = key_of(f".{weight.key}", name).removeprefix(".")
            tensors[weight.layer][key] = tensor.clone(memory_format=torch.contiguous_format)
    _bar_conv1d(model, layers, tensors)
    barred = [name for name in in_floats if type(model.get_submodule(name)).__name__ == STACKED and "ignore" in config]
    in_floats += [rf"re:{re.escape(name)}\..*" for name in barred]
    return Checkpoint(tensors, config, keeps_names, tuple(barred))


def _bar_conv1d(model: Any, layers: Mapping[str, WeightHolder], tensors: dict[str, dict[str, Tensor]]) -> None:
    """Transformers alone cannot decode a Conv1D. A `weight` of another shape makes it raise."""
    parents = {name: type(model.get_submodule(name.rpartition(".")[0])) for name in layers}
    names = [name for name, parent in parents.items() if hasattr(sys.modules[parent.__module__], "Conv1D")]
    weights = [tensors[name].setdefault("weight", torch.empty(0, 0, device="cpu")) for name in names]
    if weights and all(len(each) == each.shape[1] > 0 for each in weights):
        raise ValueError(f"Transformers would take the codes of {names[0]} for values; quantise its neighbours too")


def _has_float_matrix(module: nn.Module) -> bool:
    is_projection = any(each.dim() >= 2 for each in module.parameters(recurse=False))
    return is_projection and not isinstance(module, (nn.Embedding, WeightHolder))


def _standard(layer: WeightHolder, name: str) -> Standard:
    return Standard.of(layer._held(name), getattr(layer, f"{name}_order", None))


def _biases(layer: WeightHolder) -> dict[str, Tensor]:
    names = {"up_bias": f"{JOINT if getattr(layer, 'gated', False) else 'up_proj'}_bias", "down_bias": "down_proj_bias"}
    return {names.get(name, name): bias.detach() for name, bias in layer.named_parameters()}


def _add_weights(
    weights: list[_Weight], tensors: dict[str, Tensor], name: str, layer: WeightHolder, places: Places
) -> bool:
    """Says whether the file must keep the model's names."""
    if not isinstance(layer, QuantizedExperts):
        weights.append(_Weight(name, "weight", _standard(layer, "weight")))
        return places.would_rearrange(f"{name}.weight")
    known = [each for each in PROJECTIONS if places.stacks(f"{name}.0.{each[2]}.weight")]
    # Transformers drops the global scales of the experts that it stacks, so NVFP4's take names that it does not know.
    names = min(PROJECTIONS, key=lambda each: (each in known) == (layer._format == "nvfp4"))
    projections = dict(_projections(layer, names))
    weights += [
        _Weight(name, f"{expert}.{projection}.weight", standard.expert(expert))
        for projection, standard in projections.items()
        for expert in range(layer.num_experts)
    ]
    # Transformers alone would not find these experts, and would draw them at random. This makes it raise.
    if JOINT in projections or not (names in known or isinstance(layer, StackedExperts)):
        tensors["down_proj"] = torch.empty(0, 0, 0, device="cpu")
        return True
    return False


def _projections(layer: QuantizedExperts, names: tuple[str, str, str]) -> Iterator[tuple[str, Standard]]:
    up, down = (_standard(layer, name) for name in ("up", "down"))
    _, hidden, inner = layer.down.shape
    interleaves = layer.activation == "gpt_oss"
    if not layer.gated:
        yield names[1], up
    elif up.in_blocks and (interleaves or inner % SCALE_BLOCK):
        yield JOINT, up
    else:
        halves = [slice(0, None, 2), slice(1, None, 2)] if interleaves else [slice(inner), slice(inner, None)]
        for name, rows in zip(names, halves, strict=False):
            yield name, up.rows(rows).resized(layer.unpadded_inner, hidden) if layer.unpadded_inner else up.rows(rows)
    yield names[2], down.resized(hidden, layer.unpadded_inner) if layer.unpadded_inner else down


def _described(
    weights: list[_Weight], layers: Mapping[str, WeightHolder], in_floats: list[str]
) -> tuple[dict[str, Any], list[Layout]]:
    standards = [each.standard for each in weights]
    if any(each.order is not None for each in standards):  # for which compressed-tensors has no place any more
        if {each.format for each in standards} != {"int4"}:
            raise ValueError(
                "a model with GPTQ's activation order can be saved only if all its quantised layers are INT4"
            )
        size = gcd(*(each.group_size for each in standards))
        is_symmetric = all(each.zeros is None for each in standards)
        config = {"quant_method": "gptq", "checkpoint_format": "gptq_v2", "bits": 4, "group_size": size}
        return config | {"desc_act": True, "sym": is_symmetric}, [layouts.Gptq(size, 0)] * len(weights)
    # Transformers decodes experts' blocks only under its own method, and there only if they are whole.
    has_experts = any(type(each) is QuantizedExperts for each in layers.values())
    if has_experts and all(
        each.format == "fp8_block" and gcd(*each.data.shape) % SCALE_BLOCK == 0 for each in standards
    ):
        config = {"quant_method": "fp8", "activation_scheme": "dynamic", "weight_block_size": BLOCK}
        return config | {"modules_to_not_convert": in_floats}, [layouts.Fp8(("block",), ("_scale_inv",))] * len(weights)

    groups: dict[str, dict[str, None]] = defaultdict(dict)  # by each group as JSON, its targets in order
    chosen = []
    for weight in weights:
        layout, group = _compressed(weight.standard)
        groups[json.dumps(group | {"format": COMPRESSED_FORMATS[type(layout)]})][weight.target] = None
        chosen.append(layout)
    described = [
        json.loads(group) | {"targets": list(own) if len(groups) > 1 else ["Linear"]} for group, own in groups.items()
    ]
    formats = {each["format"] for each in described}
    bounds = {bound for each in layers.values() if (bound := getattr(each, "bound", None)) is not None}
    return {
        "quant_method": "compressed-tensors",
        "quantization_status": "compressed",
        "format": formats.pop() if len(formats) == 1 else "mixed-precision",
        "config_groups": {f"group_{index}": group for index, group in enumerate(described)},
        "ignore": in_floats,
    } | ({"activation_scale_ub": bounds.pop()} if bounds else {}), chosen


def _compressed(weight: Standard) -> tuple[Layout, dict[str, Any]]:
    """Its layout and its group in compressed-tensors."""

    def group(bits: int, type: str = "float", inputs: dict[str, Any] | None = None, **rest: Any) -> dict[str, Any]:
        common = {"num_bits": bits, "type": type, "symmetric": True}
        return {
            "weights": common | {"dynamic": False} | rest,
            "input_activations": inputs and common | {"dynamic": True} | inputs,
        }

    if weight.format == "int4":
        size = weight.group_size if weight.group_size in GROUP_SIZES else None
        settings: dict[str, Any] = {
            "strategy": "group" if size else "channel",
            "group_size": size,
            "symmetric": weight.zeros is None,
        }
        return layouts.PackedInt4(size), group(4, "int", **settings)
    if weight.format == "mxfp4":
        return layouts.Mxfp4(), group(4, strategy="group", group_size=SCALE_GROUP, scale_dtype="torch.uint8")
    if weight.format == "nvfp4":
        return layouts.Nvfp4(), group(
            4, strategy="tensor_group", group_size=NVFP4_BLOCK, scale_dtype="torch.float8_e4m3fn"
        )
    inputs: dict[str, Any] = (
        {"strategy": "group", "group_size": SCALE_BLOCK} if weight.in_blocks else {"strategy": "token"}
    )
    settings = {"strategy": "block", "block_structure": BLOCK} if weight.in_blocks else {"strategy": "channel"}
    return layouts.Fp8(()), group(8, inputs=None if weight.format == "fp8_weight_only" else inputs, **settings)
