"""Solve a dimension such as `2 * H + 1` for its one new name."""

import ast
from collections.abc import Collection

from .expressions import variables_in

DIMENSION = "_dimension"  # in a solution, the tensor's own size


def unknowns_of(tree: ast.expr, known: Collection[str]) -> list[str]:
    """With repeats."""
    return [node.id for node in variables_in(tree) if node.id not in known]


def solve(tree: ast.expr, name: str) -> str | None:
    """None unless only +, - and * lead to the name. Division rounds down, so the caller must check the result."""
    value = DIMENSION
    while isinstance(tree, ast.BinOp):
        on_left = name in unknowns_of(tree.left, ())
        other = f"({ast.unparse(tree.right if on_left else tree.left)})"
        match tree.op:
            case ast.Add():
                value = f"({value} - {other})"
            case ast.Sub():
                value = f"({value} + {other})" if on_left else f"({other} - {value})"
            case ast.Mult():
                value = f"({value} // {other})"
            case _:
                return None
        tree = tree.left if on_left else tree.right
    return value if isinstance(tree, ast.Name) else None
