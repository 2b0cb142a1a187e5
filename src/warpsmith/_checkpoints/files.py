"""A checkpoint's tensors, whose shapes and dtypes are known before any is read."""

from collections.abc import Container, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import torch
from safetensors import safe_open
from torch import Tensor

_DTYPES = {
    **{"F64": torch.float64, "F32": torch.float32, "F16": torch.float16, "BF16": torch.bfloat16},
    **{"F8_E4M3": torch.float8_e4m3fn, "F8_E4M3FNUZ": torch.float8_e4m3fnuz, "F8_E5M2": torch.float8_e5m2},
    **{"F8_E8M0": torch.float8_e8m0fnu, "U8": torch.uint8, "I8": torch.int8, "I32": torch.int32, "I64": torch.int64},
}
_CODES = (".qweight", ".weight_packed", "_proj_blocks")


class Stored(NamedTuple):
    key: str
    shape: tuple[int, ...]
    dtype: torch.dtype | str  # by its name in the file, if no layout has a use for it
    source: Any  # source[...] reads it

    def read(self, device: torch.device) -> Tensor:
        tensor: Tensor = self.source[...]
        return tensor.to(device)


def open_files(paths: Sequence[str], backend: Literal["mmap", "pread"]) -> dict[str, Stored]:
    tensors = {}
    for path in map(str, paths):
        if path.endswith(".safetensors"):
            file: Any = safe_open(path, framework="pt", backend=backend)
            for key in file.keys():  # noqa: SIM118 (it is no mapping)
                source = file.get_slice(key)
                dtype = _DTYPES.get(source.get_dtype(), source.get_dtype())
                tensors[key] = Stored(key, tuple(source.get_shape()), dtype, source)
        else:
            for key, tensor in torch.load(path, map_location="cpu", weights_only=True, mmap=True).items():
                tensors[key] = Stored(key, tuple(tensor.shape), tensor.dtype, tensor)
    return tensors


def check_floats(files: Mapping[str, Stored], known: Container[str]) -> None:
    """For a load without a quantizer, in which Transformers would take codes for values, or draw weights at random."""
    for key, stored in files.items():
        has_scales = "float8" in str(stored.dtype) and key.endswith(".weight")
        signs = [f"{key}_scale", f"{key}_scale_inv"] if has_scales else [key] * key.endswith(_CODES)
        if any(each in files and each not in known for each in signs):
            raise ValueError(
                f"{key} is quantised, but the model's config has no quantization_config that says how. Restore that "
                "in config.json, and do not pass a `config` that lacks it. Warpsmith cannot load ModelOpt's files"
            )


def stacked(tensors: Sequence[Stored], device: torch.device) -> Tensor:
    """They have one shape and dtype."""
    first = tensors[0].read(device)
    stack = first.new_empty(len(tensors), *first.shape)
    for index, each in enumerate(tensors):
        stack[index] = each.source[...] if index else first
    return stack
