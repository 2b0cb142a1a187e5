"""Make an operator of a generated signature and its model."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from warpsmith._core.runtime.entry import Entry
from warpsmith._core.runtime.interpreter import Interpreter
from warpsmith._core.runtime.operator import OPERATORS, Operator
from warpsmith._core.runtime.registration import register

Result = TypeVar("Result")


def define_operator(signature: Callable[..., Result]) -> Operator[Result]:
    """ws.load_ops gives a module `__folder__`: the folder's path, and the text that stands for its generated/."""
    module = signature.__globals__
    root, rendered = module.get("__folder__") or (Path(module["__file__"]).resolve().parents[2], None)
    operator = Operator(signature, root, rendered)
    interpreter = Interpreter(operator)
    operator.run, operator.plans = interpreter.run, interpreter.plans
    register(operator)
    operator.call = operator.interpret = Entry(operator).call
    OPERATORS[operator.key] = operator
    return operator
