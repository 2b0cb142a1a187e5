"""The expressions of shapes and rules, and what they mean. parsing.py lets only a small part of Python through."""

import ast
import operator
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .errors import Location, SpecError
from .spelling import DTYPES

# For each name whose value is a word rather than a number, the words that it can be.
Words = Mapping[str, Collection[str]]


def ceil_div(a: int, b: int) -> int:
    return (a + b - 1) // b if isinstance(b, int) and b > 0 else -(-a // b)  # the first suits a symbolic `a`


def next_power_of_2(n: int) -> int:
    power = 1
    while power < n:  # comparisons suit a symbolic `n`, which has no bit_length()
        power *= 2
    return power


class BadShift(ArithmeticError):
    """Python would shift by any count, for as long as its memory lasts."""


def _power_of_2(count: int) -> int:
    if not 0 <= count < 64:
        raise BadShift(f"shifts by {count} bits; expected 0 to 63")
    return 1 << int(count)


# Each function's number of arguments, and its meaning.
FUNCTIONS: dict[str, tuple[int, Callable[..., int]]] = {
    "min": (2, min),
    "max": (2, max),
    "ceil_div": (2, ceil_div),
    "next_power_of_2": (1, next_power_of_2),
    "itemsize": (1, lambda dtype: DTYPES[dtype].itemsize),
}
POWER_OF_2 = "_power_of_2"  # parsing.py turns a shift into a product or a quotient with this
_MEANINGS = {name: meaning for name, (_, meaning) in FUNCTIONS.items()} | {POWER_OF_2: _power_of_2}


@dataclass(frozen=True)
class Vocabulary:
    """What the names in one spec's expressions stand for, if they are no variables."""

    words: Words
    constants: Mapping[str, int]
    sizes: Collection[str]  # all that the spec has, even those that are not in scope yet


@dataclass(frozen=True)
class Expression:
    text: str  # as the spec has it
    code: str  # as Python has it: constants are numbers, and words and dtypes are strings
    location: Location

    @cached_property
    def tree(self) -> ast.expr:
        return ast.parse(self.code, mode="eval").body

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Its variables, from left to right."""
        found = sorted(variables_in(self.tree), key=operator.attrgetter("col_offset"))
        return tuple(dict.fromkeys(node.id for node in found))

    @cached_property
    def constants(self) -> list[object]:
        return [node.value for node in ast.walk(self.tree) if isinstance(node, ast.Constant)]

    @property
    def divisors(self) -> list[ast.expr]:
        """Those that are no constants, unless they are 0."""
        found = [
            node.right
            for node in ast.walk(self.tree)
            if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.FloorDiv, ast.Mod))
        ]
        found += [
            node.args[1]
            for node in ast.walk(self.tree)
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "ceil_div"
        ]
        return [node for node in found if not (isinstance(node, ast.Constant) and node.value)]

    @property
    def weight(self) -> int:
        return sum(1 for _ in ast.walk(self.tree))

    def compiled(self, **meanings: Callable[..., Any]) -> Callable[..., Any]:
        """A function of its `names`. `meanings` replace those of FUNCTIONS."""
        source = f"lambda {', '.join(self.names)}: {self.code}"
        function: Callable[..., Any] = eval(source, {"__builtins__": {}, **_MEANINGS, **meanings})
        return function

    def evaluate(self, scope: Mapping[str, object]) -> object:
        try:
            return self._function(*[scope[name] for name in self.names])
        except (ArithmeticError, KeyError, TypeError) as error:
            problem = f"{self.text!r} cannot be evaluated: {error}"
            raise SpecError(self.location, problem, "do arithmetic on integers only, and never divide by 0") from None

    def part(self, node: ast.expr) -> "Expression":
        return Expression(code := ast.unparse(node), code, self.location)

    @cached_property
    def _function(self) -> Callable[..., Any]:
        return self.compiled()


def variables_in(tree: ast.expr) -> list[ast.Name]:
    """With repeats."""
    called = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
    return [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in called]
