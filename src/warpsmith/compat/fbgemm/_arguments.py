"""Reads FBGEMM's arguments, and refuses by name those that we lack."""

import dataclasses
import enum
from collections.abc import Mapping
from typing import Any, TypeVar

E = TypeVar("E", bound=enum.Enum)
T = TypeVar("T")


def member(name: str, value: object, kind: type[E]) -> E:
    """From a member of our enum or of FBGEMM's namesake, or from a member's value."""
    if isinstance(value, enum.Enum):
        if type(value).__name__ != kind.__name__:
            raise TypeError(f"{name} is of type {type(value).__name__}; expected {kind.__name__}")
        if value.name not in kind.__members__:
            raise lacking(name, value.name, f"one of {', '.join(kind.__members__)}")
        return kind[value.name]
    try:
        return kind(value)
    except ValueError:
        raise ValueError(f"{name} is {value!r}; expected a member of {kind.__name__}") from None


def translated(name: str, value: object, meanings: Mapping[E, T]) -> T:
    """What an enum's member means here."""
    found = member(name, value, type(next(iter(meanings))))
    if found not in meanings:
        raise lacking(name, found.name, f"one of {', '.join(known.name for known in meanings)}")
    return meanings[found]


def require(expected: object, **arguments: object) -> None:
    """For options of which we have only one setting."""
    for name, value in arguments.items():
        if value is not expected and (expected is None or value != expected):
            raise lacking(name, repr(value), repr(expected))


def require_off(**configs: Any) -> None:
    """For configuration objects, which do nothing while they have their defaults."""
    for name, config in configs.items():
        kind = type(config)
        if config is not None and not (dataclasses.is_dataclass(kind) and config == kind()):
            raise lacking(name, repr(config), "None, or one with everything off")


def lacking(name: str, given: str, expected: str) -> NotImplementedError:
    return NotImplementedError(f"{name} is {given}, which Warpsmith lacks; expected {expected}")
