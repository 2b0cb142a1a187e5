"""Which arithmetic a float32 product gets, and how PyTorch's own product is held to IEEE."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

import torch

from warpsmith._errors import LaunchError
from warpsmith._locks import Lock
from warpsmith._runtime import overrides
from warpsmith._runtime.devices import processor_for
from warpsmith._targets import Target
from warpsmith._torch_private import get_fp32_precision as _get
from warpsmith._torch_private import set_fp32_precision as _set

PRECISIONS = ("ieee", "tf32", "tf32x3")

# A setting that is "none" takes the value of the one before it.
_Level = tuple[str, str]
_GPU_LEVELS = [("generic", "all"), ("cuda", "all"), ("cuda", "matmul")]
_CPU_LEVELS = [("generic", "all"), ("mkldnn", "all"), ("mkldnn", "matmul")]

_settings_lock = Lock()
held_to_ieee = ContextVar("held_to_ieee", default=False)


def resolve(request: str | None, torch_setting: str, environment: Mapping[str, str], target: Target | None) -> str:
    """The policy. A target of None is a plain CPU, or a GPU that is too old for our kernels."""
    if target is None or "tf32" not in target.features:
        return "ieee"
    if target.backend == "hip" and environment.get("HIPBLASLT_ALLOW_TF32") == "0":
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
    target = _target_of(device, overrides.current)
    if request or _get("cuda", "matmul") == "tf32":
        return resolve(request, "tf32", os.environ, target)
    with _settings_lock:  # another thread may be holding the setting to IEEE for a moment
        return resolve(None, _get("cuda", "matmul"), os.environ, target)


@lru_cache(maxsize=64)
def _target_of(device: torch.device, _: overrides.Overrides) -> Target | None:
    try:
        processor = processor_for(device)
    except LaunchError:  # we have no kernels for this GPU, and PyTorch's product needs none
        return None
    return processor.target if processor else None


@contextmanager
def torch_in_ieee(device: torch.device) -> Iterator[None]:
    """PyTorch has no such switch for one call or one thread. override_aten stands aside too."""
    levels = _GPU_LEVELS if device.type == "cuda" else _CPU_LEVELS
    with _settings_lock:
        already = _get(*levels[-1]) in ("ieee", "none")
    token = held_to_ieee.set(True)
    try:
        if already:
            yield
        else:
            with _settings_lock, _gpu_set_to_ieee() if levels is _GPU_LEVELS else _set_to_ieee(levels):
                yield
    finally:
        held_to_ieee.reset(token)


@contextmanager
def _gpu_set_to_ieee() -> Iterator[None]:
    """PyTorch's older getters, which TunableOp calls, raise unless the older setting agrees with the newer one.

    The older setter changes both at once, and the CPU's with them.
    """
    with _set_to_ieee(_CPU_LEVELS):
        try:
            older = torch.get_float32_matmul_precision()
        except RuntimeError:  # TF32 was turned on through the newer setting alone
            older = "highest"
        own = _own_value(_GPU_LEVELS)
        torch.set_float32_matmul_precision("highest")
        try:
            yield
        finally:
            torch.set_float32_matmul_precision(older)
            _set(*_GPU_LEVELS[-1], own)


@contextmanager
def _set_to_ieee(levels: Sequence[_Level]) -> Iterator[None]:
    own = _own_value(levels)
    _set(*levels[-1], "ieee")
    try:
        yield
    finally:
        _set(*levels[-1], own)


def _own_value(levels: Sequence[_Level]) -> str:
    """PyTorch reports an inherited value like one that was set, so only clearing those above it tells them apart."""
    value = str(_get(*levels[-1]))
    if value != _get(*levels[-2]):
        return value
    cleared = []
    for level in levels[:-1]:
        cleared.append((level, _get(*level)))
        _set(*level, "none")
    value = str(_get(*levels[-1]))
    for level, own in reversed(cleared):
        _set(*level, own)
    return value
