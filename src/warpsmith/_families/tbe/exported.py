"""Lookups in exported programs. A file has no module, so one alarm on each device serves all that raise."""

from functools import cache
from typing import Any, NoReturn

import torch
from torch import Tensor

from warpsmith._core.runtime import named_dtypes
from warpsmith._core.runtime.operator import OPERATORS
from warpsmith._core.runtime.registration import Kernels, define, without_writes
from warpsmith._families.tbe.bad_indices import Alarm
from warpsmith.generated import ops


def refuse(module: torch.nn.Module, what: str, remedy: str) -> NoReturn:
    raise NotImplementedError(f"a {type(module).__name__} with {what} cannot be exported; {remedy}")


def look_up(module: torch.nn.Module, on_bad_index: str, name: str, *arguments: Any) -> Tensor:
    """Calls the operator of that name, whose BadIndices have no tensors."""
    if on_bad_index == "raise":
        refuse(module, "on_bad_index='raise'", "load its state_dict() into one with 'raise_later'")
    if on_bad_index == "raise_later":
        flat = [each for given in arguments for each in (given if isinstance(given, tuple) else [given])]
        arguments = tuple(named_dtypes.name_of(each) for each in flat)
    operator = getattr(torch.ops.warpsmith, f"{name}_raising") if on_bad_index == "raise_later" else getattr(ops, name)
    output: Tensor = operator(*arguments)
    return output


@cache
def _alarm_on(device: torch.device) -> Alarm:
    with torch.inference_mode(False):
        return Alarm(torch.zeros(1, dtype=torch.int64, device=device), "raise_later")


def _define_raising(name: str) -> None:
    operator = OPERATORS[name]
    parameters, names = ([getattr(each, part) for each in operator.arguments] for part in ("schema", "name"))

    def run(*values: Any) -> Tensor:
        device = values[0].device
        alarm = _alarm_on(device)
        total = torch.zeros(1, dtype=torch.int64, device=device) if alarm.raises_at_once else None
        alarm.before_lookup()
        given = dict(zip(names, values, strict=True)) | {"total": total, "flag": alarm.operands.flag}
        output: Tensor = operator.run(*given.values(), None)
        if total:
            raise IndexError(f"this batch has {int(total)} indices out of range, or bad offsets")
        return output

    schema = without_writes(named_dtypes.as_strings(parameters))
    real, fake = (named_dtypes.taking_names(each, parameters) for each in (run, Kernels(operator).fake))
    define(f"{name}_raising", schema, ["Tensor"], real, fake, runs_python=True)


_define_raising("tbe_forward")
_define_raising("packed_lookup")
