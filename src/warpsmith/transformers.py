"""Quantised checkpoints and ws.moe in Transformers' from_pretrained(). Importing this changes nothing."""

import functools
from collections.abc import Iterable
from typing import Any

try:
    from transformers.integrations.moe import ALL_EXPERTS_FUNCTIONS
    from transformers.quantizers.auto import AUTO_QUANTIZATION_CONFIG_MAPPING, AUTO_QUANTIZER_MAPPING
    from transformers.utils.quantization_config import QuantizationConfigMixin
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "warpsmith.transformers needs Transformers: pip install 'warpsmith[transformers]'"
    ) from error

from warpsmith._checkpoints.loading import CheckpointQuantizer, LoadTimeQuantizer, wrap_loading
from warpsmith._checkpoints.methods import READERS
from warpsmith._quantize.convert import checked_options
from warpsmith._quantize.experts import run_experts

__all__ = ["WarpsmithConfig", "disable", "enable"]

_METHOD = "warpsmith"
_REFUSED = ("modelopt",)  # Transformers would only log that it does not know it, and take its codes for values
_REGISTRIES: tuple[dict[str, Any], ...] = (AUTO_QUANTIZATION_CONFIG_MAPPING, AUTO_QUANTIZER_MAPPING)
_replaced: dict[str, list[Any]] = {}  # by method, what each registry had


class _Config(QuantizationConfigMixin):
    def get(self, key: str, default: Any = None) -> Any:
        """Transformers reads a loaded model's config as a dict, when it is passed to from_pretrained()."""
        return vars(self).get(key, default)


class WarpsmithConfig(_Config):
    """Quantises a float checkpoint as from_pretrained() reads it, a layer at a time.

    The arguments are those of ws.quantize_.
    """

    def __init__(
        self, format: str, *, skip: Iterable[str] = (), head: bool = False, group_size: int | None = None
    ) -> None:
        self.skip = checked_options(format, skip, head, group_size)
        self.quant_method, self.format, self.head, self.group_size = _METHOD, format, head, group_size  # type: ignore[assignment]
        AUTO_QUANTIZER_MAPPING[_METHOD] = LoadTimeQuantizer
        wrap_loading()


class WarpsmithCheckpointConfig(_Config):
    """A checkpoint's quantization_config as it stands. Transformers' own classes would need other packages."""

    def __init__(self, **settings: Any) -> None:
        vars(self).update(settings)


def enable() -> None:
    """From now on, from_pretrained() loads quantised checkpoints into Warpsmith's layers.

    The methods are fp8, fbgemm_fp8, mxfp4, compressed-tensors, gptq and awq. It also takes
    experts_implementation="warpsmith", with which float experts run and train on ws.moe.
    """
    wrap_loading()
    ALL_EXPERTS_FUNCTIONS.register(_METHOD, run_experts)
    for method in (*READERS, *_REFUSED):
        if method not in _replaced:
            _replaced[method] = [registry.get(method) for registry in _REGISTRIES]
            ours = WarpsmithCheckpointConfig, functools.partial(_quantizer_for, _replaced[method][1])
            for registry, entry in zip(_REGISTRIES, ours, strict=True):
                registry[method] = entry


def disable() -> None:
    """Gives those methods back to Transformers. Models that are loaded stay as they are."""
    while _replaced:
        method, entries = _replaced.popitem()
        for registry, entry in zip(_REGISTRIES, entries, strict=True):
            registry.pop(method, None)
            if entry:
                registry[method] = entry


def _quantizer_for(stock: Any, config: Any, **options: Any) -> Any:
    """One of Transformers' own configs, which asks it to quantise a float model, is still its own."""
    return (CheckpointQuantizer if isinstance(config, WarpsmithCheckpointConfig) else stock)(config, **options)
