"""A spec's expressions in C++, on the Value of templates/binding/value.h."""

import ast
import math
from collections.abc import Sequence

from .expressions import Expression

_UNKNOWN = "ws::Value()"  # the binding leaves the call to the interpreter
# The tighter an operator binds, the higher its number.
_ATOM, _UNARY, _PRODUCT, _SUM, _COMPARISON, _AND, _OR = range(7, 0, -1)
_SIGNS: dict[type, tuple[str, int]] = {
    ast.Mult: ("*", _PRODUCT),
    ast.Mod: ("%", _PRODUCT),
    ast.Add: ("+", _SUM),
    ast.Sub: ("-", _SUM),
    ast.Eq: ("==", _COMPARISON),
    ast.NotEq: ("!=", _COMPARISON),
    ast.Lt: ("<", _COMPARISON),
    ast.LtE: ("<=", _COMPARISON),
    ast.Gt: (">", _COMPARISON),
    ast.GtE: (">=", _COMPARISON),
    ast.And: ("&&", _AND),
    ast.Or: ("||", _OR),
}

_FUNCTIONS = {ast.FloorDiv: "floor_div", ast.BitAnd: "bit_and", ast.BitOr: "bit_or", ast.BitXor: "bit_xor"}

_Text = tuple[str, int]  # and how tightly it binds


def cpp_enumerator(word: str) -> str:
    return "_bool" if word == "bool" else word  # the one dtype that is a keyword


def cpp_constant(value: object) -> str:
    if isinstance(value, str):
        return f"ws::Word::{cpp_enumerator(value)}"
    if isinstance(value, float):
        return repr(value) if math.isfinite(value) else "__builtin_inf()"
    if isinstance(value, int):
        return str(value).lower() if abs(value) < 2**63 else _UNKNOWN
    return "ws::Value::none"


def cpp_expression(expression: Expression, facts: Sequence[Expression] = ()) -> str:
    """`facts` are the operator's variant_facts, for an expression that reads the target."""
    return _Writer([fact.code for fact in facts]).write(expression.tree)[0]


class _Writer:
    def __init__(self, facts: Sequence[str]) -> None:
        self._facts = facts

    def write(self, node: ast.expr) -> _Text:
        if not isinstance(node, ast.Name) and (code := ast.unparse(node)) in self._facts:
            return f"_call.variant({self._facts.index(code)})", _ATOM
        match node:
            case ast.Constant(value):
                return cpp_constant(value), _ATOM
            case ast.Name(name):
                return name, _ATOM
            case ast.Call(ast.Name(name), arguments):
                return self._call("_call.itemsize" if name == "itemsize" else f"ws::{name.lstrip('_')}", *arguments)
            case ast.IfExp(test, body, orelse):
                return self._call("ws::select", test, body, orelse)
            case ast.UnaryOp(op, operand):
                return ("!" if isinstance(op, ast.Not) else "-") + _within(_ATOM, self._as_value(operand)), _UNARY
            case ast.BinOp(left, op, right) if type(op) in _FUNCTIONS:
                return self._call(f"ws::{_FUNCTIONS[type(op)]}", left, right)
            case ast.BinOp(left, op, right):
                return self._binary(op, left, right)
            case ast.BoolOp(op, [first, *others]):
                return _joined(op, self._as_value(first), *map(self.write, others))
            case ast.Compare(left, ops, rest):
                first_step, *steps = map(self._comparison, ops, [left, *rest], rest)
                return _joined(ast.And(), first_step, *steps) if steps else first_step
        return _UNKNOWN, _ATOM

    def _comparison(self, op: ast.cmpop, left: ast.expr, right: ast.expr) -> _Text:
        negation = "!" * isinstance(op, (ast.NotIn, ast.IsNot))
        match op, right:
            case ((ast.In() | ast.NotIn()), (ast.List(items) | ast.Tuple(items))):
                choices = ", ".join(self.write(item)[0] for item in items)
                return f"{negation}ws::is_among({self.write(left)[0]}, {{{choices}}})", _UNARY
            case ((ast.Is() | ast.IsNot()), ast.Constant(None)):
                return f"{negation}ws::is_none({self.write(left)[0]})", _UNARY
        return self._binary(op, left, right) if type(op) in _SIGNS else (_UNKNOWN, _ATOM)

    def _binary(self, op: ast.AST, left: ast.expr, right: ast.expr) -> _Text:
        return _joined(op, (self._as_value if isinstance(right, ast.Constant) else self.write)(left), self.write(right))

    def _call(self, function: str, *arguments: ast.expr) -> _Text:
        return f"{function}({', '.join(self.write(each)[0] for each in arguments)})", _ATOM

    def _as_value(self, node: ast.expr) -> _Text:
        """Between constants, C++'s own operators would apply."""
        return self._call("ws::Value", node) if isinstance(node, ast.Constant) else self.write(node)


def _within(least: int, text: _Text) -> str:
    return text[0] if text[1] >= least else f"({text[0]})"


def _joined(op: ast.AST, first: _Text, *others: _Text) -> _Text:
    sign, binding = _SIGNS[type(op)]
    least = _COMPARISON if binding == _OR else binding + 1  # `a || (b && c)` is easier to read
    left = _within(binding if binding in (_PRODUCT, _SUM) else least, first)
    return f" {sign} ".join([left, *(_within(least, each) for each in others)]), binding
