"""`warpsmith tune`: time every variant that can serve a call, and show where the planner chose wrongly."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from rich.console import Console
from rich.table import Table

from warpsmith._cli.selection import select_operator
from warpsmith._runtime.devices import processor_for
from warpsmith._runtime.explain import bind
from warpsmith._runtime.model import parameters_of
from warpsmith._runtime.operator import Operator
from warpsmith._runtime.overrides import force_variant
from warpsmith._runtime.planner import choose, estimate, serving
from warpsmith._runtime.samples import sample_arguments
from warpsmith._timing import device_microseconds

REPEATS = 7
TOLERANCE = 1.05  # timings of one variant differ by less


def tune(name: str, shapes: Sequence[str]) -> int:
    """Exit with 1 if the planner's choice is slower than another for some shape."""
    operator = select_operator(name)
    calls = [_parse(operator, shape) for shape in shapes]
    if not torch.cuda.is_available():
        raise ValueError("tuning needs a GPU, and torch finds none")
    device = torch.device("cuda", torch.cuda.current_device())
    losses = [report(operator, shape, given, device) for shape, given in zip(shapes, calls, strict=True)]
    return int(max(losses) > TOLERANCE)


def report(operator: Operator, title: str, given: dict[str, Any], device: torch.device) -> float:
    """Print one shape's table. Returns the time of the planner's choice over the best."""
    arguments = sample_arguments(operator, given, device)
    call, processor = operator.describe(*bind(operator, (), arguments)), processor_for(device)
    assert processor is not None
    variants, chosen = serving(operator, call, processor, {}), choose(operator, call, processor, {})
    run = partial(operator.binding, **arguments)
    times = []
    for variant in variants:
        with force_variant(**variant):
            run()
            times.append(device_microseconds(run, REPEATS))

    varying = [axis for axis in chosen if len({variant[axis] for variant in variants}) > 1]
    table = Table(*varying, "µs", "estimate", "", title=f"{operator.name} {title}", title_justify="left", box=None)
    for time, variant in sorted(zip(times, variants, strict=True), key=lambda pair: pair[0]):
        labels = operator.labels(variant)
        guess = f"{estimate(operator, call, processor, variant):.1f}" if operator.cost else ""
        table.add_row(*(labels[axis] for axis in varying), f"{time:.1f}", guess, "chosen" * (variant == chosen))
    loss = times[variants.index(chosen)] / min(times)
    verdict = "wrongly" if loss > TOLERANCE else "well"
    Console(markup=False, highlight=False, width=120).print(
        table, f"The planner chose {verdict}: {loss:.2f} times the best time.\n"
    )
    return loss


def _parse(operator: Operator, shape: str) -> dict[str, Any]:
    names = parameters_of(operator.layouts)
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
