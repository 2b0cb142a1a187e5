"""Exported programs give an operator's dtype arguments by name, to a twin of each overload.

The AOTInductor of torch 2.11 hands a custom operator the wrong dtype: float32 for float16, say. It says nothing, and
then reads the result as the dtype that it asked for.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

import torch

from warpsmith._core.torch_private import is_compiling_ahead_of_time

SUFFIX = "_with_named_dtypes"
_TYPE = "ScalarType"


def are_among(parameters: Sequence[str]) -> bool:
    return any(each.startswith(_TYPE) for each in parameters)


def as_strings(parameters: Sequence[str]) -> list[str]:
    """A binding passes every argument, so the twin needs no defaults."""
    return [re.sub(f"^{_TYPE}", "str", each.partition("=")[0]) for each in parameters]


def dtype_of(value: object) -> object:
    return getattr(torch, value) if isinstance(value, str) else value


def taking_names(function: Callable[..., Any], parameters: Sequence[str]) -> Callable[..., Any]:
    named = [each.startswith(_TYPE) for each in parameters]
    return lambda *values: function(*(dtype_of(v) if is_name else v for v, is_name in zip(values, named, strict=True)))


def name_of(value: object) -> object:
    return str(value).removeprefix("torch.") if isinstance(value, torch.dtype) else value


def refusing_old_aot_inductor(fake: Callable[..., Any], name: str) -> Callable[..., Any]:
    """For the overloads that take dtypes, which a program can also call through torch.ops."""

    def checked(*values: object) -> Any:
        if torch.__version__ < "2.13" and is_compiling_ahead_of_time():
            raise RuntimeError(
                f"this torch's AOTInductor would pass {name} a wrong dtype; call its function, not torch.ops"
            )
        return fake(*values)

    return checked
