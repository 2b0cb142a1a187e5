"""Time the variants that can serve a call, on that call's own tensors."""

import math
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import torch

from warpsmith._core.errors import LaunchError, SimulationError
from warpsmith._core.locks import Lock
from warpsmith._core.runtime import overrides, staging
from warpsmith._core.runtime.kernel import Kernel
from warpsmith._core.runtime.model import named_tensors
from warpsmith._core.runtime.planner import Choice
from warpsmith._core.runtime.winners import Timings
from warpsmith._core.timing import Action, DeviceTimer, HostTimer

_REPEATS = 7
_lock = Lock()  # two threads would time each other's kernels


def tune(choice: Choice, arguments: Sequence[Any], rivals: Mapping[str, Action] | None = None) -> Timings:
    """Stores the timings too. Each run starts from the arguments as they were given, and so does the caller's.

    `rivals` are other ways to serve the call, which are timed under their own names.
    """
    gpu, timings, failures = choice.processor.index, {}, []
    with _lock, nullcontext() if gpu is None else torch.cuda.device(gpu):
        timer = HostTimer() if gpu is None else DeviceTimer()
        declared = zip(choice.operator.arguments, arguments, strict=True)
        saved = [
            (tensor, staging.writable_copy(name, tensor))
            for each, value in declared
            if each.mutated
            for name, tensor in named_tensors(each.name, value).items()
        ]

        def restore() -> None:
            for tensor, original in saved:
                staging.write_back(tensor, original)

        runs: dict[str, Action] = {
            kernel.name: partial(kernel.run, choice.call, arguments) for kernel in choice.allowed()
        }
        for name, run in {**runs, **(rivals or {})}.items():
            try:
                run()
                timings[name] = timer.microseconds(run, _REPEATS, before=restore)
            except SimulationError:
                raise
            except LaunchError as error:
                timings[name] = math.inf
                failures.append(error)
            finally:
                restore()
    if len(failures) == len(timings):
        raise failures[0]
    choice.entry.add(timings)
    overrides.forget_plans()
    return timings


def can_time(kernel: Kernel) -> bool:
    if kernel.processor.index is None:
        return True
    with torch.cuda.device(kernel.processor.index):
        return not torch.cuda.is_current_stream_capturing()
