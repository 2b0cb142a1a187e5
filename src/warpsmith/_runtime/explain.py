"""Say what a call would run, without compiling or running it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

from warpsmith._runtime import overrides
from warpsmith._runtime.checks import expect
from warpsmith._runtime.devices import processor_for
from warpsmith._runtime.operator import Operator, find_operators, key_of
from warpsmith._runtime.planner import choose, reason_for


@dataclass(frozen=True)
class Explanation:
    op: str
    backend: str  # "cuda", "hip", "simulator", "reference", or for an IEEE product "torch"
    target: str | None
    library: str | None
    variant: dict[str, str]  # each axis's value, as `warpsmith list` spells it
    reasons: dict[str, str]  # for the back end, and for each axis

    def __str__(self) -> str:
        where = f"{self.backend} for {self.target}" if self.target else self.backend
        lines = [f"{self.op} runs on {where}: {self.reasons['backend']}"]
        for name, reason in self.reasons.items():
            if name != "backend":
                lines.append(f"  {name}{'=' + self.variant[name] if name in self.variant else ''}: {reason}")
        return "\n".join(lines)


# For the public functions that prepare an operator's arguments.
EXPLAINERS: dict[str, Callable[..., Explanation]] = {}


def explain(op: str | Callable[..., Any], /, *args: Any, **kwargs: Any) -> Explanation:
    """The back end and variant that op(*args, **kwargs) would use, and why. `op` is an operator or its name."""
    name = key_of(op)
    return EXPLAINERS.get(name, partial(explain_operator, name))(*args, **kwargs)


def explain_operator(name: str, /, *args: Any, **kwargs: Any) -> Explanation:
    [operator] = find_operators([name])
    values = bind(operator, args, kwargs)
    device = values[0].device
    processor = processor_for(device)
    call, forced = operator.describe(*values), overrides.current.pins_for(operator)
    variant = choose(operator, call, processor, forced)
    labels = operator.labels(variant)
    if processor is None:
        reasons = {"backend": "CPU tensors take the PyTorch reference", **dict.fromkeys(labels, "set by the arguments")}
        return Explanation(operator.name, "reference", None, None, labels, reasons)
    target = processor.target
    reasons = {"backend": f"the tensors are on {device}, {processor.name}"}
    reasons |= {axis: reason_for(operator, axis, call, processor, forced) for axis in operator.axes}
    library = operator.recipe(variant, target).name
    backend, arch = ("simulator", target.name) if target.simulated else (target.backend, target.arch)
    return Explanation(operator.name, backend, arch, library, labels, reasons)


def bind(operator: Operator, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Any]:
    signature = inspect.signature(operator.binding)
    bound = signature.bind(*args, **kwargs)
    bound.apply_defaults()
    values: list[Any] = []
    for argument in operator.arguments:
        parameter, value = signature.parameters[argument.name], bound.arguments[argument.name]
        if value is not None or parameter.default is not None:
            value = expect(argument.name, value, getattr(parameter.annotation, "__args__", [parameter.annotation])[0])
        if argument.type == "seed":  # a stand-in, so that no generator advances
            value = torch.empty(1, dtype=torch.int64, device=values[0].device)
        values.append(value)
    return values
