"""The operators that a command's arguments name: OP, FOLDER or FOLDER:OP."""

from collections.abc import Sequence
from pathlib import Path

from warpsmith._core.folders import load_ops
from warpsmith._core.runtime.operator import OPERATORS, Operator, find_operators, key_of


def select_operators(names: Sequence[str]) -> list[Operator]:
    return [operator for name in names for operator in _named(name)] if names else find_operators([])


def select_operator(name: str) -> Operator:
    operator, *others = _named(name)
    if others:
        raise ValueError(f"{name} has {len(others) + 1} operators; expected one, as in {name}:{operator.name}")
    return operator


def _named(name: str) -> list[Operator]:
    """A shipped operator wins over a folder of its name, which ./NAME still reaches."""
    folder, colon, only = (name, "", "") if Path(name).is_dir() or ":" not in name else name.rpartition(":")
    if name in OPERATORS or not (colon or "/" in name or Path(name).is_dir()):
        return find_operators([name])
    ops = load_ops(folder)
    if colon and only not in ops.__all__:
        raise ValueError(f"op is {only}; expected one of {', '.join(ops.__all__)}, which {folder} has")
    return find_operators([key_of(getattr(ops, each)) for each in ([only] if colon else ops.__all__)])
