"""The expressions of shapes and rules: what they mean, and how a binding spells them. None is given to `eval`."""

import ast
import operator
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from .errors import Location, SpecError
from .spelling import DTYPES

# For each name whose value is a word rather than a number, the words that it can be.
Words = Mapping[str, Collection[str]]

# Each function's number of arguments, and its meaning.
FUNCTIONS: dict[str, tuple[int, Callable[..., int]]] = {
    "min": (2, min),
    "max": (2, max),
    "ceil_div": (2, lambda a, b: -(-a // b)),
    "itemsize": (1, lambda dtype: DTYPES[dtype].itemsize),
}
ARITHMETIC: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}


@dataclass(frozen=True)
class Vocabulary:
    """What the names in one spec's expressions stand for, if they are no variables."""

    words: Words
    constants: Mapping[str, int]
    sizes: Collection[str]  # all that the spec has, even those that are not in scope yet
    positive: Collection[str]  # the axes that can be neither 0 nor less

    @property
    def dtypes(self) -> set[str]:
        return set(DTYPES).difference(*(each for each in self.words.values() if each is not DTYPES))


@dataclass(frozen=True)
class Expression:
    text: str
    tree: ast.expr
    names: tuple[str, ...]
    location: Location
    vocabulary: Vocabulary = field(compare=False, repr=False)

    @cached_property
    def python(self) -> str:
        """As a binding spells it."""
        return ast.unparse(_ForBinding(self).visit(ast.parse(ast.unparse(self.tree), mode="eval")))

    @property
    def can_overflow(self) -> bool:
        """Its value may need more than 64 bits, although its variables do not."""
        return any(isinstance(node, (ast.Add, ast.Sub, ast.Mult, ast.USub)) or _is_huge(node) for node in self._nodes)

    @property
    def only_grows(self) -> bool:
        """It is negative only if one of its variables is."""
        return not any(isinstance(node, (ast.Sub, ast.USub)) or _is_negative(node) for node in self._nodes)

    @property
    def asks_about_none(self) -> bool:
        return any(isinstance(node, ast.Constant) and node.value is None for node in self._nodes)

    @property
    def weight(self) -> int:
        return len(self._nodes)

    @property
    def _nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.tree))

    def evaluate(self, scope: Mapping[str, object]) -> object:
        try:
            return _evaluate(self.tree, scope)
        except (ArithmeticError, KeyError, TypeError) as error:
            problem = f"{self.text!r} cannot be evaluated: {error}"
            raise SpecError(self.location, problem, "do arithmetic on integers only, and never divide by 0") from None


def _is_huge(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, int) and abs(node.value) >= 2**63


def _is_negative(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, int) and node.value < 0


class _ForBinding(ast.NodeTransformer):
    def __init__(self, expression: Expression) -> None:
        self.location, self.vocabulary = expression.location, expression.vocabulary

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.Name(f"torch.{node.value!s}") if node.value in self.vocabulary.dtypes else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        right = self._divisor(node.right) if isinstance(node.op, (ast.FloorDiv, ast.Mod)) else self.visit(node.right)
        return ast.BinOp(self.visit(node.left), node.op, right)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if ast.unparse(node.func) != "ceil_div":
            return self.generic_visit(node)
        negated = ast.UnaryOp(ast.USub(), self.visit(node.args[0]))
        return ast.UnaryOp(ast.USub(), ast.BinOp(negated, ast.FloorDiv(), self._divisor(node.args[1])))

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Name("_rt.itemsize") if node.id == "itemsize" else node

    def _divisor(self, node: ast.expr) -> ast.expr:
        """One that can be 0 then raises an error that names the spec's line."""
        refusal = ast.Call(
            ast.Name("_rt.zero_divisor"), [ast.Constant(ast.unparse(node)), ast.Constant(str(self.location))], []
        )
        is_safe = self._is_positive(node)
        divisor: ast.expr = self.visit(node)
        return divisor if is_safe else ast.BoolOp(ast.Or(), [divisor, refusal])

    def _is_positive(self, node: ast.expr) -> bool:
        match node:
            case ast.Constant(int(value)):
                return value > 0
            case ast.Name(name):
                return name in self.vocabulary.positive
            case ast.BinOp(left, ast.Add() | ast.Mult(), right):
                return self._is_positive(left) and self._is_positive(right)
            case ast.Call(ast.Name(name), arguments):
                return name == "itemsize" or (name == "max" and any(map(self._is_positive, arguments)))
        return False


def _evaluate(node: ast.expr, scope: Mapping[str, object]) -> Any:
    def value(child: ast.expr) -> Any:
        return _evaluate(child, scope)

    match node:
        case ast.Constant(constant):
            return constant
        case ast.Name(name):
            return scope[name]
        case ast.Attribute(target, attribute):
            return getattr(value(target), attribute)
        case ast.List(items) | ast.Tuple(items):
            return [value(item) for item in items]
        case ast.Call(ast.Name(name), arguments):
            return FUNCTIONS[name][1](*map(value, arguments))
        case ast.BinOp(left, op, right):
            return ARITHMETIC[type(op)](operator.index(value(left)), operator.index(value(right)))
        case ast.UnaryOp(op, operand):
            return not value(operand) if isinstance(op, ast.Not) else -value(operand)
        case ast.BoolOp(op, operands):
            for operand in operands:
                if bool(result := value(operand)) == isinstance(op, ast.Or):
                    break
            return result
        case ast.IfExp(test, body, orelse):
            return value(body if value(test) else orelse)
        case ast.Compare(left, ops, rest):
            steps = zip(ops, [left, *rest], rest, strict=False)
            return all(COMPARISONS[type(op)](value(a), value(b)) for op, a, b in steps)
    raise AssertionError(f"the checker let {ast.dump(node)} through")
