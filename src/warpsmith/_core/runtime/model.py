"""The parts of an operator, as a generated binding declares them."""

import difflib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch

Buffer = tuple[Sequence[int], torch.dtype]

REGENERATE = "run python build.py, or for a folder of your own, load it again"


def ceil_div(a: int, b: int) -> int:
    return -(-a // b)


def itemsize(dtype: torch.dtype) -> int:
    return dtype.itemsize


def optional_float(value: float | None) -> tuple[float, bool]:
    """The fields of a ws::Optional."""
    return 0.0 if value is None else value, value is not None


def strides_of(shape: Sequence[int]) -> tuple[int, ...]:
    """Of a contiguous tensor."""
    strides: tuple[int, ...] = ()
    stride = 1
    for size in shape[::-1]:
        strides = (stride, *strides)
        stride *= size or 1
    return strides


def parameters_of(function: Callable[..., Any]) -> tuple[str, ...]:
    return function.__code__.co_varnames[: function.__code__.co_argcount]


def call_by_name(function: Callable[..., Any], known: Mapping[str, object]) -> Any:
    """Give a function the values that its parameters name. A binding holds a spec's expressions as such lambdas."""
    return function(*[known[name] for name in parameters_of(function)])


def spelled(value: object) -> str:
    """As a spec would write it."""
    return str(value).removeprefix("torch.")


@dataclass(frozen=True)
class Argument:
    name: str
    type: str
    kind: Any  # the Python class that a caller gives
    schema: str
    optional: bool = False
    default: object = None
    align: int = 1
    mutated: bool = False
    layout: str = "contiguous"
    zeroed: bool = False
    saved: bool = False
    differentiable: bool = True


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
    fallback: Any = None

    def value_of(self, given: object) -> Any:
        """A label stands for its value."""
        return next((value for value, label in self.labels.items() if label == given), given)

    def parse(self, given: object, what: str) -> Any:
        """The checked value, from itself or its label."""
        value = self.value_of(given)
        self.check(value, what)
        return value

    def check(self, value: object, what: str) -> None:
        if value in self.labels:
            return
        word, choices = spelled(value), list(self.labels.values())
        advice = (
            f"If the kernel can serve it, add {word} to the values of {self.name} at {self.location} and {REGENERATE}"
        )
        if isinstance(value, str) and (close := difflib.get_close_matches(word.lower(), choices, n=1, cutoff=0.5)):
            advice = f"Did you mean {close[0]}? {advice}"
        elif isinstance(value, torch.dtype) and _kind_of(value) not in map(_kind_of, self.labels):
            advice = f"Convert it with .to(torch.{choices[-1]})"  # no kernel for numbers of one kind serves another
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
class Rule:
    condition: Callable[..., object]
    text: str
    why: str
    location: str

    def allows(self, known: Mapping[str, object]) -> bool:
        """A rule about something that is not known yet forbids nothing."""
        try:
            return bool(call_by_name(self.condition, known))
        except KeyError:
            return True

    def __str__(self) -> str:
        return f"`{self.text}` at {self.location} ({self.why})"


@dataclass(frozen=True)
class Call:
    """All that follows from one call's arguments."""

    values: Mapping[str, Any]  # sizes, integer arguments, and the axes that arguments set
    outputs: Sequence[Buffer | None]  # None for an optional one that this call leaves out
