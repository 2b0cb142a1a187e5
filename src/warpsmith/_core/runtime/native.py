"""Load an operator's binding, and put it in front of the interpreter. templates/binding/ has the other side."""

import ctypes
import os
import struct
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

import torch
from torch.autograd import forward_ad, profiler

from warpsmith._core import settings, torch_private
from warpsmith._core.errors import CannotBuildHere
from warpsmith._core.jit.libraries import find_or_build, load
from warpsmith._core.jit.recipe import Recipe
from warpsmith._core.locks import Lock
from warpsmith._core.runtime import lengths, overrides, staging
from warpsmith._core.runtime.devices import count_multiprocessors
from warpsmith._core.runtime.operator import Operator
from warpsmith.codegen.spelling import DTYPES

_UNKNOWN, _INTEGER, _WORD = range(3)  # the kinds of a ws::Value

_tried: set[Operator] = set()
_lock = Lock()


def pending_recipes(operator: Operator) -> list[Recipe]:
    """To build beside its first kernel."""
    return [] if operator in _tried else operator.host_recipes


def install(operator: Operator) -> None:
    """Where the binding cannot be had, the interpreter goes on serving every call."""
    if operator in _tried:
        return
    maker = function_maker(operator.host_recipes[0])
    with _lock:
        if maker and operator not in _tried:
            _put_in_front(operator, maker)
        _tried.add(operator)


def uninstall(operator: Operator) -> None:
    """For an operator whose model has changed. Its next kernel brings the new binding."""
    with _lock:
        operator.call, operator.run = operator.interpret, operator.run_in_python
        _tried.discard(operator)


def _put_in_front(operator: Operator, maker: Callable[..., Any]) -> None:
    model, words = operator.model, operator.words
    classes = {group.name: group.kind for group in operator.groups}
    shared = {
        "words": dict(words),
        "dtypes": {getattr(torch, word): index for word, index in words.items() if word in DTYPES},
        "objects": tuple(getattr(torch, word) if word in DTYPES else word for word in words),
        "itemsizes": tuple(DTYPES[word].itemsize if word in DTYPES else 0 for word in words),
        "plans": {},
        "make_plan": operator.plans.packed_plan,
        "count_multiprocessors": lambda tensor: count_multiprocessors(tensor.device),
        "trim": partial(lengths.trimmed_result, operator) if model.counters else None,
        "is_seen_by_autograd": model.is_seen_by_autograd,
    }
    groups, count = tuple(classes.get(each.name) for each in model.parameters), len(operator.arguments)
    out = next((place for place, each in enumerate(model.parameters) if each.type == "out"), -1)
    operator.call = maker(**shared, groups=groups, out=out, is_direct=True, interpreter=operator.interpret)
    operator.run = maker(
        **shared, groups=(None,) * (count + 1), out=count, is_direct=False, interpreter=operator.run_in_python
    )


def function_maker(recipe: Recipe) -> Callable[..., Any] | None:
    """What makes a library's Python function from the attributes that it asks for. None if it cannot be had."""
    with suppress(CannotBuildHere):
        if names := _torch_names():
            make = load(find_or_build(recipe), ctypes.PyDLL).ws_make_function
            make.argtypes, make.restype = (ctypes.py_object, ctypes.py_object), ctypes.py_object
            return lambda **attributes: make(names, SimpleNamespace(**attributes))
    return None


def packed_value(operator: Operator, value: object) -> bytes:
    """As a ws::Value."""
    if isinstance(value, str):
        return struct.pack("qq", _WORD, operator.words.get(value, -1))
    return struct.pack("qq", _INTEGER, value) if isinstance(value, int) else struct.pack("qq", _UNKNOWN, 0)


@cache
def _torch_names() -> SimpleNamespace | None:
    """The members of ws::Torch. None if this torch lacks one."""
    exchange = getattr(torch.Tensor, "__dlpack_c_exchange_api__", None)
    flags = {"is_profiling_name": (profiler, "_is_profiler_enabled"), "level_name": (forward_ad, "_current_level")}
    if not (exchange and _dlpack_version(exchange) == 1 and all(hasattr(*each) for each in flags.values())):
        return None
    return SimpleNamespace(
        exchange=exchange,
        epoch=ctypes.addressof(overrides.epoch),
        Tensor=torch.Tensor,
        Parameter=torch.nn.Parameter,
        is_neg=torch.Tensor.is_neg,
        is_grad_enabled=torch.is_grad_enabled,
        increment_versions=torch_private.increment_versions,
        allocate_on_cpu=torch_private.allocators["cpu"],
        allocate_on_gpu=torch_private.allocators["cuda"],
        exchange_gpu=torch_private.exchange_gpu,
        restore_gpu=torch_private.restore_gpu,
        current_stream=torch_private.current_stream,
        dense_copy=staging.dense_copy,
        dense_transpose=staging.dense_transpose,
        fill_with_zeros=staging.fill_with_zeros,
        watchers=torch_private.WATCHERS,
        environment=vars(os.environ)["_data"],
        smem_limit_name=settings.SMEM_LIMIT.encode(),
        profiler=profiler,
        forward_mode=forward_ad,
        **{key: name for key, (_, name) in flags.items()},
    )


def _dlpack_version(capsule: object) -> int:
    pointer_in = ctypes.PYFUNCTYPE(ctypes.POINTER(ctypes.c_uint32), ctypes.py_object, ctypes.c_char_p)
    major: int = pointer_in(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dlpack_exchange_api")[0]
    return major
