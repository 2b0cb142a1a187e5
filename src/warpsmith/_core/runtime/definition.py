"""Make an operator of a generated signature and its model."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from warpsmith._core.runtime.entry import Entry
from warpsmith._core.runtime.interpreter import Interpreter
from warpsmith._core.runtime.operator import OPERATORS, Operator, Sources
from warpsmith._core.runtime.registration import register

Result = TypeVar("Result")


def define_operator(signature: Callable[..., Result]) -> Operator[Result]:
    """ws.load_ops gives a folder's modules their `__sources__`."""
    module = signature.__globals__
    generated = Path(module["__file__"]).resolve().parents[1]
    operator = Operator(signature, module.get("__sources__") or Sources(generated.parent, generated))
    interpreter = Interpreter(operator)
    operator.run = operator.run_in_python = interpreter.run
    operator.plans = interpreter.plans
    register(operator)
    operator.call = operator.interpret = Entry(operator).call
    OPERATORS[operator.key] = operator
    return operator
