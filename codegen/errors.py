"""What the generator tells the author of a bad spec."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Location:
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class SpecError(Exception):
    def __init__(self, location: Location, problem: str, hint: str) -> None:
        super().__init__(f"{location}: {problem}\n  hint: {hint}")
        self.problem, self.hint = problem, hint


def suggest(given: object, choices: Iterable[str]) -> str:
    """Name the closest choice, or else all of them."""
    names = sorted(choices)
    if close := difflib.get_close_matches(str(given), names, n=1):
        return f"did you mean {close[0]!r}?"
    return f"use one of: {', '.join(names)}" if names else "nothing of that kind is declared"
