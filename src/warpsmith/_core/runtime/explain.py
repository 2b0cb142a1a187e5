"""Say what a call would run, without compiling or running it."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import torch

from warpsmith._core.runtime.checks import expect, expect_argument
from warpsmith._core.runtime.model import first_tensor, named_tensors
from warpsmith._core.runtime.operator import Operator, find_operators, key_of
from warpsmith._core.runtime.planner import Choice, reference_variant
from warpsmith._core.runtime.plans import choice_for
from warpsmith._core.runtime.sizing import describe
from warpsmith._core.runtime.staging import needs_copy
from warpsmith.codegen.model import Argument


@dataclass(frozen=True)
class Explanation:
    op: str
    backend: str  # "cuda", "hip", "simulator", "reference", or for ws.mm "torch" or "cublas"
    target: str | None
    library: str | None
    variant: dict[str, str]  # each axis's value, as `warpsmith list` spells it
    reasons: dict[str, str]  # for the back end, and for each axis
    copies: dict[str, str] = field(default_factory=dict)  # for each tensor that a call copies, what would avoid that

    def __str__(self) -> str:
        where = f"{self.backend} for {self.target}" if self.target else self.backend
        lines = [f"{self.op} runs on {where}: {self.reasons['backend']}"]
        for name, reason in self.reasons.items():
            if name != "backend":
                lines.append(f"  {name}{'=' + self.variant[name] if name in self.variant else ''}: {reason}")
        return "\n".join(lines + [f"  {name} is {reason}" for name, reason in self.copies.items()])


# For the public functions that prepare an operator's arguments.
EXPLAINERS: dict[str, Callable[..., Explanation]] = {}


def explain(op: str | Callable[..., Any], /, *args: Any, **kwargs: Any) -> Explanation:
    """The back end and variant that op(*args, **kwargs) would use, and why. `op` is an operator or its name."""
    name = key_of(op)
    return EXPLAINERS.get(name, partial(explain_operator, name))(*args, **kwargs)


def explain_through(name: str, prepare: Callable[..., dict[str, Any]]) -> None:
    """For a function that has its operator's name, and calls it with the keywords that `prepare` makes."""
    EXPLAINERS[name] = lambda *args, **kwargs: explain_operator(name, **prepare(*args, **kwargs))


def explain_operator(name: str, /, *args: Any, **kwargs: Any) -> Explanation:
    [operator] = find_operators([name])
    values = bind(operator, args, kwargs)
    choice = choice_for(operator, values)
    if choice is None:
        labels = operator.labels(reference_variant(operator, describe(operator, values), {}))
        reasons = {"backend": "CPU tensors take the PyTorch reference", **dict.fromkeys(labels, "set by the arguments")}
        return Explanation(operator.name, "reference", None, None, labels, reasons)
    kernel, target = choice.best(), choice.processor.target
    tuned = kernel.name in choice.entry.load()
    reasons = {"backend": f"the tensors are on {first_tensor(values).device}, {choice.processor.name}"}
    reasons |= {axis: _reason_for(axis, choice, tuned) for axis in operator.axes}
    backend, arch = ("simulator", target.name) if target.simulated else (target.backend, target.arch)
    copies = {
        name: _reason_for_copy(argument, tensor)
        for argument, value in zip(operator.arguments, values, strict=True)
        for name, tensor in named_tensors(argument.name, value).items()
        if needs_copy(argument, tensor)
    }
    labels = operator.labels(kernel.variant)
    return Explanation(operator.name, backend, arch, kernel.recipe.name, labels, reasons, copies)


def _reason_for_copy(argument: Argument, tensor: torch.Tensor) -> str:
    """With the least change to the spec that would let the kernel take the tensor where it lies."""
    has_strides = argument.shape and (argument.shape.dims or argument.shape.batch)
    layouts = ["rows", "any"] if has_strides and not (argument.length or argument.broadcast) else []
    changes: list[dict[str, Any]] = [{"align": 1}, *({"layout": each} for each in layouts)]
    changes += [{"layout": each, "align": 1} for each in layouts]
    remedy = "pass a contiguous tensor"
    if change := next((each for each in changes if not needs_copy(replace(argument, **each), tensor)), None):
        keys = " and ".join(f"`{key}: {value}`" for key, value in change.items())
        remedy = f"a kernel for {keys} would take it as it lies"
    return f"copied {'in and out ' * argument.mutated}at each call ({tensor.nbytes} bytes): {remedy}"


def _reason_for(axis: str, choice: Choice, tuned: bool) -> str:
    if axis in choice.forced:
        return "forced"
    if axis in choice.call.values:
        return "set by the arguments"
    if axis == "warp_size":
        return f"the width of {choice.processor.name}"
    if choice.operator.axes[axis].bind == "device":
        return "chosen inside the kernel"
    if tuned:
        return "tuned: part of the stored winner for these sizes"
    if choice.operator.cost:
        return "part of the variant with the lowest estimated time"
    if axis == "smem_tier":
        return f"the largest tier that fits in {choice.processor.smem_per_block} bytes"
    return "the first value that the rules allow"


def bind(operator: Operator, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Any]:
    """From the arguments of an operator's function to those of PyTorch's schema."""
    bound = inspect.signature(operator.signature).bind(*args, **kwargs)
    bound.apply_defaults()
    given = dict(bound.arguments)
    for group in operator.groups:
        given |= expect(group.name, given[group.name], group.kind)._asdict()
    return flat_arguments(operator, given)


def flat_arguments(operator: Operator, given: Mapping[str, Any]) -> list[Any]:
    values: list[Any] = []
    for argument in operator.arguments:
        value = given.get(argument.name, argument.default)
        value = expect_argument(argument.name, value, argument.kind, argument.optional, bool(argument.length))
        if argument.type == "seed":  # a stand-in, so that no generator advances
            value = torch.empty(1, dtype=torch.int64, device=first_tensor(values).device)
        values.append(value)
    return values
