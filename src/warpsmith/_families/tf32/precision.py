"""Which arithmetic a float32 product gets. PyTorch's settings are only ever read."""

import os
from collections.abc import Mapping
from functools import lru_cache

import torch

from warpsmith._core.errors import LaunchError
from warpsmith._core.runtime import overrides
from warpsmith._core.runtime.devices import processor_for
from warpsmith._core.targets import Target
from warpsmith._core.torch_private import get_fp32_precision

PRECISIONS = ("ieee", "tf32", "tf32x3")

# Set to 0, these turn TF32 off in the vendor's BLAS, and so in PyTorch.
VETOES = {"cuda": "NVIDIA_TF32_OVERRIDE", "hip": "HIPBLASLT_ALLOW_TF32"}


def resolve(request: str | None, torch_setting: str, environment: Mapping[str, str], target: Target | None) -> str:
    """The policy. A target of None is a plain CPU, or a GPU that is too old for our kernels."""
    if target is None or "tf32" not in target.features:
        return "ieee"
    if environment.get(VETOES[target.backend]) == "0":
        return "ieee"
    return request or ("tf32" if torch_setting == "tf32" else "ieee")


def check_precision(name: str, precision: object) -> None:
    if precision is not None and precision not in PRECISIONS:
        raise ValueError(f"{name} is {precision!r}; expected one of {', '.join(PRECISIONS)}, or None")


def mm_precision(device: torch.device | str | int | None = None, precision: str | None = None) -> str:
    """The mode in which ws.mm would really run: "ieee", "tf32" or "tf32x3".

    Args:
        device: By default the current GPU, or the CPU if there is none or the simulator is on.
        precision: What ws.mm would be asked for.
    """
    check_precision("precision", precision)
    if device is None:
        device = "cuda" if torch.cuda.is_available() and not processor_for(torch.device("cpu")) else "cpu"
    place = torch.device(device)
    if place.type == "cuda" and place.index is None:
        place = torch.device("cuda", torch.cuda.current_device())
    return mode_on(place, precision)


def mode_on(device: torch.device, request: str | None) -> str:
    setting = "tf32" if request else get_fp32_precision("cuda", "matmul")
    return resolve(request, setting, os.environ, _target_of(device, overrides.current))


def is_torch_in_ieee(device: torch.device) -> bool:
    """Whether PyTorch's own float32 product is, as things are set now."""
    return get_fp32_precision("cuda" if device.type == "cuda" else "mkldnn", "matmul") in ("ieee", "none")


@lru_cache(maxsize=64)
def _target_of(device: torch.device, _: overrides.Overrides) -> Target | None:
    try:
        processor = processor_for(device)
    except LaunchError:  # we have no kernels for this GPU, and PyTorch's product needs none
        return None
    return processor.target if processor else None
