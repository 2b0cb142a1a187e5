"""Read an expression, and refuse all but the whitelisted part of Python's syntax."""

import ast
import keyword
import re
from collections.abc import Collection

from .errors import Location, SpecError, suggest
from .expressions import FUNCTIONS, POWER_OF_2, Expression, Vocabulary
from .spelling import BYTE_COUNT, DTYPES, as_dtype, bytes_in

MAX_LENGTH = 1000
MAX_DEPTH = 150
TARGET_FIELDS = ("name", "backend", "warp_size", "smem_per_block", "features")
_STRUCTURE = (ast.BinOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.List, ast.Tuple, ast.UnaryOp, ast.Load)
_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod, ast.USub)
_BITWISE = (ast.BitAnd, ast.BitOr, ast.BitXor, ast.Invert, ast.LShift, ast.RShift)
_ALLOWED = (*_STRUCTURE, *_ARITHMETIC, *_BITWISE, ast.And, ast.Or, ast.Not, ast.cmpop)
_SYNTAX = "use integers, names, + - * // % & | ^ ~ << >>, comparisons, and, or, not, in, if/else, " + ", ".join(
    FUNCTIONS
)


def parse_expression(
    source: object, location: Location, names: Collection[str], vocabulary: Vocabulary, floats: Collection[str] = ()
) -> Expression:
    """`names` are the variables in scope, and `floats` are more. Words and dtypes stand for themselves."""
    text = " ".join(str(source).split())
    if len(text) > MAX_LENGTH:
        raise SpecError(location, f"the expression is longer than {MAX_LENGTH} characters", "split it")
    for count, unit in re.findall(r"\b([0-9]+) ?([A-Za-z]\w*)", text):
        if (unit in names or unit in vocabulary.sizes) and not re.search(r"\bsmem_(tier|per_block)\b", text):
            kilobytes = f", or {count}KiB for {int(count) * 1024}" if unit in ("K", "k") else ""
            raise SpecError(
                location, f"{count}{unit} is unclear, as {unit} is a size", f"write {count} * {unit}{kilobytes}"
            )
    checker = _Checker(location, {*names, *floats}, vocabulary, takes_floats=bool(floats))
    return Expression(text, ast.unparse(checker.visit(parse_syntax(text, location))), location)


def parse_syntax(text: str, location: Location) -> ast.expr:
    try:
        tree = ast.parse(BYTE_COUNT.sub(lambda match: str(bytes_in(match)), text), mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        product = re.search(r"\b([0-9]+) ?([A-Za-z]\w*)", text)
        hint = f"{_SYNTAX}; quote one that has a comma"
        hint = f"write {product[1]} * {product[2]}" if product and not keyword.iskeyword(product[2]) else hint
        raise SpecError(location, f"{text!r} is not an expression", hint) from None
    level: list[ast.AST] = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise SpecError(location, f"the expression is more than {MAX_DEPTH} levels deep", "split it")
    return tree


class _Checker(ast.NodeTransformer):
    def __init__(self, location: Location, names: Collection[str], vocabulary: Vocabulary, takes_floats: bool) -> None:
        self.location, self.names, self.words_of = location, names, vocabulary.words
        self.constants, self.numbers = vocabulary.constants, (int, float) if takes_floats else (int,)
        self.words = {word for group in self.words_of.values() for word in group}

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if not isinstance(node, _ALLOWED):
            raise self._refuse(node)
        return super().generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if isinstance(node.value, str):
            return self._word(node.value)
        if node.value is not None and not isinstance(node.value, self.numbers):
            raise self._refuse(node)
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self.names:
            return node
        if node.id in self.constants:
            return ast.Constant(self.constants[node.id])
        return ast.Constant(node.id == "true") if node.id in ("true", "false") else self._word(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if ast.unparse(node.value) != "target" or "target" not in self.names:
            raise self._refuse(node)
        if node.attr not in TARGET_FIELDS:
            raise SpecError(self.location, f"a target has no field {node.attr!r}", suggest(node.attr, TARGET_FIELDS))
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = ast.unparse(node.func)
        if name not in FUNCTIONS or node.keywords:
            raise self._refuse(node)
        if len(node.args) != (count := FUNCTIONS[name][0]):
            raise SpecError(self.location, f"{name} got {len(node.args)} arguments", f"give it {count}")
        node.args = [self.visit(argument) for argument in node.args]
        if name != "itemsize":
            self._expect_numbers(*node.args)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        self._expect_numbers(node.left, node.right)
        if not isinstance(node.op, (ast.LShift, ast.RShift)):
            return node
        power = ast.Call(ast.Name(POWER_OF_2), [node.right], [])
        return ast.BinOp(node.left, ast.Mult() if isinstance(node.op, ast.LShift) else ast.FloorDiv(), power)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Invert):
            return node
        self._expect_numbers(node.operand)
        return ast.BinOp(ast.Constant(-1), ast.Sub(), node.operand)  # a symbolic size has no ~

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
        """Python would repeat a word or a list that is multiplied."""
        for operand in operands:
            is_word = ast.unparse(operand) in self.words_of or isinstance(getattr(operand, "value", None), str)
            if is_word or isinstance(operand, (ast.List, ast.Tuple)):
                raise SpecError(
                    self.location, f"{ast.unparse(operand)} is not a number", "do arithmetic on integers only"
                )
            if isinstance(operand, ast.BoolOp):
                self._expect_numbers(*operand.values)
            elif isinstance(operand, ast.IfExp):
                self._expect_numbers(operand.body, operand.orelse)

    def _word(self, word: str) -> ast.Constant:
        if known := word if word in self.words else as_dtype(word):
            return ast.Constant(known)
        raise SpecError(
            self.location, f"unknown name {word!r}", suggest(word, {*self.names, *self.constants, *self.words, *DTYPES})
        )

    def _refuse(self, node: ast.AST) -> SpecError:
        what = ast.unparse(node) or type(node).__name__
        return SpecError(self.location, f"{what!r} is not allowed in an expression", _SYNTAX)
