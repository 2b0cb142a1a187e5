"""The plan cache. A plan is the ranked kernels for a device, a set of overrides, and a bucket of sizes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from warpsmith._core import settings
from warpsmith._core.runtime import devices, overrides, tuning
from warpsmith._core.runtime.buckets import bucket
from warpsmith._core.runtime.kernel import Kernel
from warpsmith._core.runtime.model import Call, first_tensor
from warpsmith._core.runtime.operator import Operator
from warpsmith._core.runtime.planner import Choice, reference_variant
from warpsmith._core.runtime.sizing import describe

MAX_PLANS = 4096


class _Plan(NamedTuple):
    kernels: Sequence[Kernel]  # best first; empty where the reference serves
    untimed: Sequence[Kernel] = ()  # inside ws.autotune, a call that picks one of these tunes first


def choice_for(operator: Operator, arguments: Sequence[Any], call: Call | None = None) -> Choice | None:
    """None if the reference serves the call."""
    call, processor = call or describe(operator, arguments), devices.processor_for(first_tensor(arguments).device)
    forced = overrides.current.pins_for(operator)
    if processor is None:
        reference_variant(operator, call, forced)
        return None
    return Choice(operator, call, processor, forced)


class Plans:
    """A call takes the first kernel of its plan whose rules hold at its exact sizes."""

    def __init__(self, operator: Operator) -> None:
        self._operator = operator
        self._plans: dict[tuple[object, ...], _Plan] = {}

    def kernel_for(self, call: Call, arguments: Sequence[Any]) -> Kernel | None:
        """None if the reference serves the call."""
        operator, plan = self._operator, self._plan(call, arguments)
        if not plan.kernels:
            if operator.model.size_rules:
                reference_variant(operator, call, {})
            return None
        known = {**call.values, "target": plan.kernels[0].processor.target}
        for kernel in plan.kernels:
            if all(operator.allows(rule, known | kernel.variant) for rule in operator.model.size_rules):
                if kernel not in plan.untimed or not tuning.can_time(kernel):
                    return kernel
                break
        choice = choice_for(operator, arguments, call)
        assert choice
        choice.allowed()  # which names the rule that leaves no variant
        return choice.allowed(choice.ranked(tuning.tune(choice, arguments)))[0]

    def packed_plan(self, *arguments: Any) -> bytes:
        """For the binding, which keeps it."""
        kernels, untimed = self._plan(describe(self._operator, arguments), arguments)
        return b"".join(kernel.idle_record if kernel in untimed else kernel.record for kernel in kernels)

    def _plan(self, call: Call, arguments: Sequence[Any]) -> _Plan:
        operator, current = self._operator, overrides.current
        sizes = [value and bucket(value) for name, value in call.values.items() if name not in operator.axes]
        axes = [value for name, value in call.values.items() if name in operator.axes]
        key = first_tensor(arguments).device, current, settings.smem_limit(), *axes, *sizes * operator.model.has_choice
        if not (plan := self._plans.get(key)):
            plan = _Plan(())
            if choice := choice_for(operator, arguments, call):
                kernels = choice.ranked(timings := choice.entry.load())
                is_tuning = current.tuning and len(kernels) > 1
                plan = _Plan(kernels, [kernel for kernel in kernels if is_tuning and kernel.name not in timings])
            if len(self._plans) >= MAX_PLANS:
                self._plans.clear()
            self._plans[key] = plan
        return plan
