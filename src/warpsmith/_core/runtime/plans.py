"""The plan cache. A plan is the ranked kernels for a device, a set of overrides, and a bucket of sizes."""

from collections.abc import Sequence
from typing import Any, NoReturn

from warpsmith._core.runtime import devices, overrides, tuning
from warpsmith._core.runtime.kernel import Kernel, Tensors
from warpsmith._core.runtime.operator import Operator
from warpsmith._core.runtime.planner import Choice, reference_variant

MAX_PLANS = 4096
REFERENCE = object()  # the plan of calls that no kernel serves


def choice_for(operator: Operator, arguments: Sequence[Any]) -> Choice | None:
    """None if the reference serves the call."""
    call, processor = operator.describe(*arguments), devices.processor_for(arguments[0].device)
    forced = overrides.current.pins_for(operator)
    if processor is None:
        reference_variant(operator, call, forced)
        return None
    return Choice(operator, call, processor, forced)


class Plans(dict[tuple[object, ...], Any]):
    """A binding looks its key up itself, and takes the first kernel whose rules hold at the exact sizes."""

    def __init__(self, operator: Operator) -> None:
        self._operator = operator
        self.chosen: dict[tuple[object, ...], Any] = {}  # by exact sizes, for a binding that has several rules
        self.limit = MAX_PLANS

    def add(self, key: tuple[object, ...], arguments: Sequence[Any]) -> Any:
        plan: object = REFERENCE
        if choice := choice_for(self._operator, arguments):
            timings = choice.entry.load()
            plan = kernels = choice.ranked(timings)
            if overrides.current.tuning and len(kernels) > 1:
                plan = [kernel if kernel.name in timings else _Untimed(kernel) for kernel in kernels]
        if len(self) >= self.limit:
            self.clear()
        self[key] = plan
        return plan

    def refuse(self, arguments: Sequence[Any]) -> NoReturn:
        """Raise the error that names the rule which left no variant."""
        if choice := choice_for(self._operator, arguments):
            choice.allowed()
        raise AssertionError(f"the binding of {self._operator.name} disagrees with its rules")


class _Untimed:
    """Stands in for a kernel inside ws.autotune, so that the call which picks it tunes first."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel, self.values = kernel, kernel.values

    def is_ready(self) -> bool:
        return False

    def prepare_and_run(self, arguments: Sequence[Any], out: Tensors | None) -> Any:
        kernel = self._kernel
        if tuning.can_time(kernel) and (choice := choice_for(kernel.operator, arguments)):
            kernel = choice.allowed(choice.ranked(tuning.tune(choice, arguments)))[0]
        return kernel.prepare_and_run(arguments, out)
