"""The parts of an operator's model (codegen/model.py), with PyTorch's dtypes in place of their names."""

import difflib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch

from warpsmith._core.runtime.advice import how_to_add
from warpsmith.codegen import model, syntax

Buffer = tuple[Sequence[int], torch.dtype]
Tensors = Sequence[torch.Tensor | None]

_CLASSES = {
    "tensor": torch.Tensor,
    "seed": torch.Generator,
    "dtype": torch.dtype,
    "enum": str,
    "int": int,
    "float": float,
    "bool": bool,
}


def in_torch(axis: str, value: Any) -> Any:
    """A value of the axis of that name."""
    return getattr(torch, value) if value and (axis == "dtype" or axis.endswith("_dtype")) else value


def strides_of(shape: Sequence[int]) -> tuple[int, ...]:
    """Of a contiguous tensor."""
    strides: tuple[int, ...] = ()
    stride = 1
    for size in shape[::-1]:
        strides = (stride, *strides)
        stride *= size or 1
    return strides


def first_tensor(arguments: Sequence[Any]) -> torch.Tensor:
    """It sets the call's device."""
    first: torch.Tensor = arguments[0][0] if isinstance(arguments[0], (list, tuple)) else arguments[0]
    return first


def tensors_in(*values: object) -> list[torch.Tensor]:
    """Those among these arguments, and in any that are lists."""
    items = (item for value in values for item in (value if isinstance(value, (list, tuple)) else [value]))
    return [item for item in items if isinstance(item, torch.Tensor)]


def named_tensors(name: str, value: object) -> dict[str, torch.Tensor]:
    """An argument's, by the names that errors give them."""
    if isinstance(value, (list, tuple)):
        return {f"{name}[{index}]": tensor for index, tensor in enumerate(tensors_in(value))}
    return {name: value} if isinstance(value, torch.Tensor) else {}


def map_tensors(function: Callable[[torch.Tensor], Any], value: Any) -> Any:
    """An argument, with each of its tensors replaced."""
    if isinstance(value, (list, tuple)):
        return [map_tensors(function, item) for item in value]
    return function(value) if isinstance(value, torch.Tensor) else value


def as_result(outputs: Tensors) -> Any:
    return outputs[0] if len(outputs) == 1 else tuple(outputs) or None


def either(choices: Sequence[str]) -> str:
    return " or ".join(choices) if len(choices) <= 2 else f"one of {', '.join(choices)}"


def spelled(value: object) -> str:
    """As a spec would write it."""
    return str(value).removeprefix("torch.")


@dataclass(frozen=True)
class Argument(model.Argument):
    default: Any = None
    kind: Any = torch.Tensor  # the Python class that a caller gives
    schema: str = ""

    @classmethod
    def of(cls, argument: model.Argument, among: Sequence[model.Argument]) -> "Argument":
        default = in_torch(argument.name, argument.default) if argument.axis_kind else argument.default
        kind, schema = _CLASSES[argument.axis_kind or argument.type], syntax.schema_parameter(argument, among)
        return replace(cls(**vars(argument)), default=default, kind=kind, schema=schema)

    @classmethod
    def of_output(cls, output: model.Argument) -> "Argument":
        schema = f"Tensor({output.name}_!){'?' * output.optional} {output.name}"
        return replace(cls(**vars(output)), mutated=True, schema=schema)


@dataclass(frozen=True)
class Group:
    """A named tuple that callers and references see in place of the arguments from `start` on."""

    name: str
    kind: Any
    start: int


@dataclass(frozen=True)
class Axis:
    name: str
    bind: str
    labels: Mapping[Any, str]  # from each value to its spelling
    location: str
    fallback: Any
    shipped_op: str | None  # the name of its operator, unless that is a user's

    @classmethod
    def of(cls, axis: model.Axis, shipped_op: str | None) -> "Axis":
        labels = {in_torch(axis.name, value): axis.label(value) for value in axis.values}
        return cls(axis.name, axis.bind, labels, str(axis.location), in_torch(axis.name, axis.fallback), shipped_op)

    def value_of(self, given: object) -> Any:
        """A label stands for its value."""
        return next((value for value, label in self.labels.items() if label == given), given)

    def parse(self, given: object, what: str) -> Any:
        """The checked value, from itself or its label."""
        value = self.value_of(given)
        self.check(value, what)
        return value

    def check(self, value: object, what: str, *, may_grow: bool = True) -> None:
        """Unless the axis `may_grow`, the error for a dtype does not advise a new variant."""
        if value in self.labels:
            return
        word, choices = spelled(value), list(self.labels.values())
        edit = f"add {word} to the values of {self.name} at {self.location}"
        lines = f"axes:\n  {self.name}: {{values: [{word}]}}"
        advice = f"If the kernel can serve it, {how_to_add(self.shipped_op, edit, lines)}"
        if isinstance(value, str) and (close := difflib.get_close_matches(word.lower(), choices, n=1, cutoff=0.5)):
            advice = f"Did you mean {close[0]}? {advice}"
        elif isinstance(value, torch.dtype) and _kind_of(value) not in map(_kind_of, self.labels):
            advice = f"Convert it with .to(torch.{choices[-1]})"  # no kernel for numbers of one kind serves another
        elif not may_grow:
            raise TypeError(f"{what} is {word}; expected {either(choices)}")
        error = TypeError if what.startswith("the dtype") else ValueError
        raise error(f"{what} is {word}; expected one of {', '.join(choices)}. {advice}")


def _kind_of(dtype: object) -> str | None:
    """Integers of fewer than 32 bits are codes, and wider ones are ids and counts."""
    if not isinstance(dtype, torch.dtype):
        return None
    if dtype.is_floating_point or dtype.is_complex:
        return "complex" if dtype.is_complex else "real"
    return "code" if dtype.itemsize < 4 else "id"


@dataclass(frozen=True)
class Call:
    """All that follows from one call's arguments."""

    values: Mapping[str, Any]  # sizes, integer arguments, and the axes that arguments set
    outputs: Sequence[Buffer | None]  # None for an optional one that this call leaves out
    known: Mapping[str, Any]  # the values, float arguments, and the lists of integers
    leading: Mapping[str, Sequence[int]]  # the dimensions behind each `...`
    is_symbolic: bool  # then it lacks the outputs, and the sizes that depend on a symbol
