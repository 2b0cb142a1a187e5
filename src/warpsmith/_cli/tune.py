"""`warpsmith tune`: time every variant that can serve a call, store the winner, and judge the spec's own choice."""

import pkgutil
import runpy
from collections.abc import Sequence
from typing import Any

import torch
from rich.console import Console
from rich.table import Table

from warpsmith._cli.selection import select_operator
from warpsmith._core.runtime import tuning
from warpsmith._core.runtime.explain import flat_arguments
from warpsmith._core.runtime.model import map_tensors
from warpsmith._core.runtime.operator import Operator
from warpsmith._core.runtime.plans import choice_for
from warpsmith._core.runtime.samples import STAND_INS, InputMaker, made_inputs, sample_arguments
from warpsmith._core.runtime.sizing import describe

TOLERANCE = 1.05  # timings of one variant differ by less


def tune(name: str, shapes: Sequence[str], maker: str | None) -> int:
    """Exit with 1 if, for some shape, the variant that the spec would choose is slower than another."""
    operator = select_operator(name)
    calls = [_parse(operator, shape) for shape in shapes]
    make_inputs = None if maker is None else _find_maker(operator, maker)
    device = _gpu()
    losses = [_report(operator, *each, device, make_inputs) for each in zip(shapes, calls, strict=True)]
    return int(max(losses) > TOLERANCE)


def _gpu() -> torch.device:
    if not torch.cuda.is_available():
        raise ValueError("tuning needs a GPU, and torch finds none")
    return torch.device("cuda", torch.cuda.current_device())


def _report(
    operator: Operator, title: str, given: dict[str, Any], device: torch.device, make_inputs: InputMaker | None
) -> float:
    """Tune one shape and print its table. Returns the time of the spec's choice over the best."""
    arguments = _arguments(operator, given, device, make_inputs)
    choice = choice_for(operator, arguments)
    assert choice is not None
    timings, kernels = tuning.tune(choice, arguments), choice.allowed(choice.by_spec())
    chosen = kernels[0]

    varying = [axis for axis in chosen.variant if len({kernel.variant[axis] for kernel in kernels}) > 1]
    table = Table(*varying, "µs", "estimate", "", title=f"{operator.name} {title}", title_justify="left", box=None)
    for kernel in sorted(kernels, key=lambda kernel: timings[kernel.name]):
        labels = operator.labels(kernel.variant)
        figures = [f"{timings[kernel.name]:.1f}", f"{choice.estimate(kernel):.1f}" if operator.cost else ""]
        table.add_row(*(labels[axis] for axis in varying), *figures, "chosen" * (kernel is chosen))
    loss = timings[chosen.name] / min(timings.values())
    verdict = "wrongly" if loss > TOLERANCE else "well"
    Console(markup=False, highlight=False, width=120).print(
        table, f"The planner chose {verdict}: {loss:.2f} times the best time. From now on the first line is used.\n"
    )
    return loss


def _arguments(
    operator: Operator, given: dict[str, Any], device: torch.device, make_inputs: InputMaker | None
) -> list[Any]:
    required = [each for each in operator.arguments if each.type in STAND_INS and each.default is None]
    given = {each.name: STAND_INS[each.type] for each in required} | given
    arguments = sample_arguments(operator, given, device)
    if make_inputs:
        call = describe(operator, flat_arguments(operator, arguments))
        case = {**call.values, **given, **{name: call.known[name] for name in operator.model.integer_lists}}
        made = made_inputs(operator, make_inputs, case)
        arguments |= {name: map_tensors(lambda tensor: tensor.to(device), value) for name, value in made.items()}
    return flat_arguments(operator, arguments)


def _find_maker(operator: Operator, name: str) -> InputMaker:
    file, _, function = name.rpartition(":")
    try:
        if file.endswith(".py"):
            found = runpy.run_path(file)[function]
        else:
            found = operator.function(name) if name.startswith(".") else pkgutil.resolve_name(name)
    except (AttributeError, ImportError, KeyError) as error:
        raise ValueError(f"--make-inputs is {name}, which cannot be found: {error}") from None
    if not callable(found):
        raise ValueError(f"--make-inputs is {name}, of type {type(found).__name__}; expected a function")
    maker: InputMaker = found
    return maker


def _parse(operator: Operator, shape: str) -> dict[str, Any]:
    names = [*operator.free_names, *operator.layout_names]
    given: dict[str, Any] = {}
    for item in shape.split(","):
        name, _, text = (part.strip() for part in item.partition("="))
        if name not in names:
            raise ValueError(f"{operator.name} has no {name!r}; expected NAME=VALUE pairs of {', '.join(names)}")
        if axis := operator.axes.get(name):
            given[name] = axis.parse(text, name)
        elif text in ("true", "false") or text.isdecimal():
            given[name] = int(text) if text.isdecimal() else text == "true"
        else:
            raise ValueError(f"{name} is {text!r}; expected a count, true or false")
    return given
