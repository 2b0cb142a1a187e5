"""The expressions of shapes and rules: a whitelisted part of Python's syntax, never given to `eval`."""

import ast
import operator
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from .errors import Location, SpecError, suggest
from .spelling import BYTE_COUNT, DTYPES, as_dtype, bytes_in

MAX_LENGTH = 300
TARGET_FIELDS = ("name", "backend", "warp_size", "smem_per_block", "features")

# For each name whose value is a word rather than a number, the words that it can be.
Words = Mapping[str, Collection[str]]

# Each function's number of arguments, its meaning, and its name in a binding, where min and max may be symbolic.
_FUNCTIONS: dict[str, tuple[int, Callable[..., int], str]] = {
    "min": (2, min, "min"),
    "max": (2, max, "max"),
    "ceil_div": (2, lambda a, b: -(-a // b), ""),
    "itemsize": (1, lambda dtype: DTYPES[dtype].itemsize, "_rt.itemsize"),
}
_ARITHMETIC: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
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
_STRUCTURE = (ast.BinOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.List, ast.Tuple, ast.UnaryOp, ast.Load)
_ALLOWED = (*_STRUCTURE, ast.And, ast.Or, ast.Not, ast.USub, *_ARITHMETIC, *_COMPARISONS)
_SYNTAX = "use integers, names, + - * // %, comparisons, and, or, not, in, if/else, " + ", ".join(_FUNCTIONS)


@dataclass(frozen=True)
class Expression:
    text: str
    tree: ast.expr
    names: tuple[str, ...]
    location: Location

    @property
    def python(self) -> str:
        """As a binding spells it."""
        return ast.unparse(_ForBinding().visit(ast.parse(ast.unparse(self.tree), mode="eval")))

    def evaluate(self, scope: Mapping[str, object]) -> object:
        try:
            return _evaluate(self.tree, scope)
        except (ArithmeticError, KeyError, TypeError) as error:
            problem = f"{self.text!r} cannot be evaluated: {error}"
            raise SpecError(self.location, problem, "do arithmetic on integers only, and never divide by 0") from None


def parse_expression(
    source: object, location: Location, names: Collection[str], words: Words, constants: Mapping[str, int]
) -> Expression:
    """`names` are the variables in scope. Words and dtypes stand for themselves, with or without quotes."""
    text = " ".join(str(source).split())
    if len(text) > MAX_LENGTH:
        raise SpecError(location, f"the expression is longer than {MAX_LENGTH} characters", "split it")
    try:
        tree = ast.parse(BYTE_COUNT.sub(lambda match: str(bytes_in(match)), text), mode="eval").body
    except (SyntaxError, ValueError, MemoryError):
        raise SpecError(location, f"{text!r} is not an expression", f"{_SYNTAX}; quote one that has a comma") from None
    checker = _Checker(location, names, words, constants)
    tree = checker.visit(tree)
    if "target" in checker.used:
        tree = _with_former_names(tree, words["target.name"])
    return Expression(text, tree, tuple(checker.used), location)


def _with_former_names(tree: ast.expr, targets: Collection[str]) -> ast.expr:
    """A rule that was written before a GPU was listed keeps its meaning for that GPU."""
    named = sorted({str(node.value) for node in ast.walk(tree) if isinstance(node, ast.Constant)} & set(targets))
    name = f"(target.name if target.name in {named} else target.formerly or target.name)"
    return ast.parse(re.sub(r"\btarget\.name\b", name, ast.unparse(tree)), mode="eval").body


class _Checker(ast.NodeTransformer):
    def __init__(self, location: Location, names: Collection[str], words: Words, constants: Mapping[str, int]) -> None:
        self.location, self.names, self.words_of, self.constants = location, names, words, constants
        self.words = {word for group in words.values() for word in group}
        self.used: dict[str, None] = {}

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if not isinstance(node, _ALLOWED):
            raise self._refuse(node)
        return super().generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if isinstance(node.value, str):
            return self._word(node.value)
        if node.value is not None and not isinstance(node.value, int):
            raise self._refuse(node)
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self.names:
            self.used[node.id] = None
            return node
        if node.id in self.constants:
            return ast.Constant(self.constants[node.id])
        return ast.Constant(node.id == "true") if node.id in ("true", "false") else self._word(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if ast.unparse(node.value) != "target" or "target" not in self.names:
            raise self._refuse(node)
        if node.attr not in TARGET_FIELDS:
            raise SpecError(self.location, f"a target has no field {node.attr!r}", suggest(node.attr, TARGET_FIELDS))
        self.used["target"] = None
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = ast.unparse(node.func)
        if name not in _FUNCTIONS or node.keywords:
            raise self._refuse(node)
        if len(node.args) != (count := _FUNCTIONS[name][0]):
            raise SpecError(self.location, f"{name} got {len(node.args)} arguments", f"give it {count}")
        node.args = [self.visit(argument) for argument in node.args]
        if name != "itemsize":
            self._expect_numbers(*node.args)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        self._expect_numbers(node.left, node.right)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        sides = [node.left, *node.comparators]
        items = [item for side in sides for item in getattr(side, "elts", [side])]
        for name in self.words_of.keys() & set(map(ast.unparse, sides)):
            for item in items:
                if isinstance(item, ast.Constant) and item.value not in self.words_of[name]:
                    raise SpecError(
                        self.location, f"{name} is never {item.value!r}", suggest(item.value, self.words_of[name])
                    )
        return node

    def _expect_numbers(self, *operands: ast.expr) -> None:
        for operand in operands:
            if (text := ast.unparse(operand)) in self.words_of or isinstance(getattr(operand, "value", None), str):
                raise SpecError(self.location, f"{text} is not a number", "do arithmetic on integers only")

    def _word(self, word: str) -> ast.Constant:
        if known := word if word in self.words else as_dtype(word):
            return ast.Constant(known)
        raise SpecError(
            self.location, f"unknown name {word!r}", suggest(word, {*self.names, *self.constants, *self.words, *DTYPES})
        )

    def _refuse(self, node: ast.AST) -> SpecError:
        what = ast.unparse(node) or type(node).__name__
        return SpecError(self.location, f"{what!r} is not allowed in an expression", _SYNTAX)


class _ForBinding(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.Name(f"torch.{node.value!s}") if node.value in DTYPES else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if ast.unparse(node.func) != "ceil_div":
            return self.generic_visit(node)
        dividend, divisor = map(self.visit, node.args)
        return ast.UnaryOp(ast.USub(), ast.BinOp(ast.UnaryOp(ast.USub(), dividend), ast.FloorDiv(), divisor))

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Name(_FUNCTIONS[node.id][2]) if node.id in _FUNCTIONS else node


def _evaluate(node: ast.expr, scope: Mapping[str, object]) -> Any:
    def value(child: ast.expr) -> Any:
        return _evaluate(child, scope)

    match node:
        case ast.Constant(constant):
            return constant
        case ast.Name(name):
            return scope[name]
        case ast.Attribute(target, field):
            return getattr(value(target), field)
        case ast.List(items) | ast.Tuple(items):
            return [value(item) for item in items]
        case ast.Call(ast.Name(name), arguments):
            return _FUNCTIONS[name][1](*map(value, arguments))
        case ast.BinOp(left, op, right):
            return _ARITHMETIC[type(op)](operator.index(value(left)), operator.index(value(right)))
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
            return all(_COMPARISONS[type(op)](value(a), value(b)) for op, a, b in steps)
    raise AssertionError(f"the checker let {ast.dump(node)} through")
