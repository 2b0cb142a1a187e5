"""What a quantization_config says: the layout of each weight, or else why the checkpoint is refused."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from warpsmith._checkpoints import layouts
from warpsmith._checkpoints.layouts import Layout
from warpsmith._families.linear.weight_only_formats import GROUP_SIZES
from warpsmith._families.weight_only.codings import NVFP4_BLOCK
from warpsmith.generated.shared.gemm import SCALE_BLOCK
from warpsmith.generated.shared.mx4 import SCALE_GROUP

Config = Mapping[str, Any]
BLOCK = [SCALE_BLOCK, SCALE_BLOCK]
# The `format` of compressed-tensors for each of its layouts.
COMPRESSED_FORMATS = {
    layouts.Fp8: "float-quantized",
    layouts.PackedInt4: "pack-quantized",
    layouts.Mxfp4: "mxfp4-pack-quantized",
    layouts.Nvfp4: "nvfp4-pack-quantized",
}


@dataclass(frozen=True)
class Rule:
    layout: Layout
    targets: Sequence[str] = ("Linear",)  # names of modules, `re:` and a pattern, or names of classes

    def rank(self, names: Sequence[str], classes: Sequence[str]) -> int:
        """The closer a target names the module, the higher."""
        patterns = [each.removeprefix("re:") for each in self.targets if each.startswith("re:")]
        if any(name in self.targets for name in names):
            return 3
        if any(re.match(pattern, name) for pattern in patterns for name in names):
            return 2
        return int(any(each in self.targets for each in classes))


@dataclass(frozen=True)
class Method:
    """A layer's tensors say whether it is quantised, so no list of skipped layers is needed."""

    rules: Sequence[Rule]
    activation_bound: float | None = None


def read_method(config: Config) -> Method:
    _expect(config, "quant_method", *READERS)
    _expect(config, "kv_cache_scheme", None, {})
    return READERS[config["quant_method"]](config)


def _expect(config: Config, key: str, *allowed: Any, default: Any = None) -> Any:
    """Words are taken in any case, and as the enums of Transformers."""
    value = config.get(key, default)
    if (value := value.lower() if isinstance(value, str) else value) not in allowed:
        expected = " or ".join(repr(each) for each in allowed if each is not None) or "none"
        raise ValueError(f"Warpsmith cannot load this checkpoint: its {key} is {value!r}; expected {expected}")
    return value


def _group_size(config: Config, default: int | None = None) -> int | None:
    size = config.get("group_size", default)
    if size not in (None, -1) and not (isinstance(size, int) and size > 0 and size % GROUP_SIZES[-1] == 0):
        raise ValueError(
            f"Warpsmith cannot load this checkpoint: its group_size is {size!r}; expected a multiple of 32, or -1"
        )
    return None if size == -1 else size


def _fp8(config: Config) -> Method:
    _expect(config, "activation_scheme", "dynamic", "static", None)
    _expect(config, "scale_fmt", "float", "ue8m0", None)
    _expect(config, "fmt", "e4m3", None)
    size = config.get("weight_block_size")
    in_blocks = _expect({"weight_block_size": list(size) if size else None}, "weight_block_size", BLOCK, None)
    # Without a size, vLLM means one scale for a tensor, and Transformers means blocks.
    fp8 = [layouts.Fp8(("block",))] if in_blocks else [layouts.Fp8(("tensor", "channel")), layouts.Fp8(("block",))]
    fp4 = [layouts.Mxfp4InFp8()] if _expect(config, "expert_dtype", "fp8", "fp4", None) == "fp4" else []
    return Method([Rule(each) for each in (*fp8, *fp4)])


def _fbgemm_fp8(config: Config) -> Method:
    return Method([Rule(layouts.Fp8(("channel",)))], config.get("activation_scale_ub", 1200.0))


def _gptq(config: Config) -> Method:
    _expect(config, "bits", 4)
    _expect(config, "pack_dtype", "int32", None)
    _expect(config, "adapter", None)
    _expect(config, "rotation", None)
    version = _expect(
        config, "checkpoint_format" if config.get("checkpoint_format") else "format", "gptq", "gptq_v2", None
    )

    def layout_of(own: Config) -> Layout:
        _expect(own, "bits", 4)
        return layouts.Gptq(_group_size(own, 128), int(version != "gptq_v2"), bool(own.get("desc_act")))

    # GPTQModel's overrides are patterns. One that starts with a minus names layers that stay in floats.
    overrides = {key.removeprefix("+:"): own for key, own in (config.get("dynamic") or {}).items() if key[:2] != "-:"}
    return Method(
        [
            Rule(layout_of(config)),
            *(Rule(layout_of({**config, **own}), [f"re:{key}"]) for key, own in overrides.items()),
        ]
    )


def _awq(config: Config) -> Method:
    _expect(config, "bits", 4, default=config.get("w_bit", 4))
    _expect(config, "version", "gemm", None)
    _expect(config, "format", "gemm", None)
    return Method([Rule(layouts.Awq(_group_size(config, config.get("q_group_size", 128))))])


def _compressed_tensors(config: Config) -> Method:
    _expect(config, "transform_config", None, {})
    _expect(config, "sparsity_config", None, {})
    _expect(config, "quantization_status", "compressed", "frozen", None)
    rules = []
    for name, group in (config.get("config_groups") or {}).items():
        if not (isinstance(group, Mapping) and group.get("weights")):
            raise ValueError(f"Warpsmith cannot load this checkpoint: its group {name!r} describes no weights")
        layout = _compressed_layout(group)
        own = COMPRESSED_FORMATS[type(layout)]
        _expect(
            group if group.get("format") else config,
            "format",
            own,
            "mixed-precision",
            *["naive-quantized"] * isinstance(layout, layouts.Fp8),
        )
        rules.append(Rule(layout, group.get("targets") or ()))
    return Method(rules, config.get("activation_scale_ub"))


def _compressed_layout(group: Config) -> Layout:
    weights, activations = group["weights"], group.get("input_activations")
    _expect(group, "output_activations", None)
    is_float = _expect(weights, "type", "int", "float", default="int") == "float"
    bits = _expect(weights, "num_bits", *((4, 8) if is_float else (4,)), default=8)
    if not is_float:
        _expect(group, "input_activations", None)
        by_row = _expect(weights, "strategy", "group", "channel", None) == "channel"
        has_order = weights.get("actorder") in (True, "group", "dynamic")
        return layouts.PackedInt4(
            None if by_row else _group_size(weights), not weights.get("symmetric", True), has_order
        )
    _expect(weights, "symmetric", True, None)
    if activations:  # those of 4 bits stay in 16, and dynamic scales stand in for static ones
        _expect(activations, "type", "float")
        _expect(activations, "num_bits", bits)
    if bits == 4:
        return (
            layouts.Mxfp4()
            if _expect(weights, "group_size", SCALE_GROUP, NVFP4_BLOCK) == SCALE_GROUP
            else layouts.Nvfp4()
        )
    if (strategy := _expect(weights, "strategy", "tensor", "channel", "block")) == "block":
        _expect(weights, "block_structure", BLOCK, "128x128")
    return layouts.Fp8((strategy,), weight_only=not activations)


READERS: dict[str, Callable[[Config], Method]] = {
    "fp8": _fp8,
    "fbgemm_fp8": _fbgemm_fp8,
    "mxfp4": lambda config: Method([Rule(layouts.Mxfp4Blocks())]),
    "compressed-tensors": _compressed_tensors,
    "gptq": _gptq,
    "awq": _awq,
}
