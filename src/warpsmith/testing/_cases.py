"""The calls that an operator is checked with: their sizes, their arguments and what the reference makes of them."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import torch

from warpsmith._core.runtime import staging
from warpsmith._core.runtime.checks import ZeroDivisor
from warpsmith._core.runtime.interpreter import reference_results
from warpsmith._core.runtime.model import Call, spelled
from warpsmith._core.runtime.operator import Operator, Variant
from warpsmith._core.runtime.samples import STAND_INS, InputMaker, free_names, made_inputs, sample_arguments
from warpsmith._core.runtime.sizing import describe

Values = Mapping[str, Any]
Sizes = Iterable[Values] | Callable[[Variant], Iterable[Values]]

_RAGGED = (37, 5, 19, 3)


def spell(values: Values) -> str:
    return ", ".join(f"{name}={spelled(value)}" for name, value in values.items())


@dataclass
class Case:
    operator: Operator
    title: str
    arguments: dict[str, Any]  # in the spec's order, on the CPU
    call: Call
    empty: bool

    @cached_property
    def expected(self) -> dict[str, torch.Tensor]:
        """The outputs, and each input as the call leaves it."""
        operator = self.operator
        after = {
            name: staging.dense_copy(each) if torch.is_tensor(each) else each for name, each in self.arguments.items()
        }
        with torch.no_grad():
            results = reference_results(operator, self.call, list(after.values()))
        found = [None if tensor is None else (tuple(tensor.shape), tensor.dtype) for tensor in results]
        if found != (declared := [each and (tuple(each[0]), each[1]) for each in self.call.outputs]):
            raise AssertionError(f"the reference returns {found}, and the spec declares {declared}")
        outputs = {
            each.name: result for each, result in zip(operator.outputs, results, strict=True) if result is not None
        }
        return outputs | {name: value for name, value in after.items() if torch.is_tensor(value)}


class Cases:
    """Variants that take the same arguments share a case, and so one run of the reference."""

    def __init__(self, operator: Operator, sizes: Sizes | None, make_inputs: InputMaker | None) -> None:
        self._operator, self._make_inputs = operator, make_inputs
        self._scalars = {each.name: each for each in operator.arguments if each.type in ("int", "float", "bool")}
        self._free = [name for name in free_names(operator) if name not in self._of_type("bool")]
        self._ours = sizes is None
        self._sizes = sizes if callable(sizes) else list(self._default_sizes() if sizes is None else sizes)
        self._made: dict[tuple[object, ...], Case | ValueError] = {}
        self._outcomes: dict[str, ValueError | None] = {}  # of the caller's sizes: None once a variant accepts them

    def of(self, variant: Variant) -> Iterator[Case]:
        """The cases that pass the spec's checks. The variant's rules may still leave some out."""
        listed = [self._valid(each) for each in (self._sizes(dict(variant)) if callable(self._sizes) else self._sizes)]
        listed = [sizes for sizes in listed if self._applies(sizes, variant)]
        empty = [{**sizes, name: 0} for sizes in listed[:1] for name in self._free]
        turned = [{name: True, **sizes} for sizes in listed[:1] for name in self._operator.layout_names]
        optional = any(each.type in ("tensor", "float") and each.optional for each in self._operator.arguments)
        turns = max(len(each.dtypes) for each in self._operator.arguments)  # of a dtype that is read at run time
        forms = [(True, 0), *[(False, 0)] * optional, *((True, turn) for turn in range(1, turns))]
        for sizes, (complete, turn) in itertools.product(
            listed + [each for each in turned if each not in listed] + empty, forms
        ):
            case = self._case(sizes, variant, complete, turn)
            if sizes in listed and self._outcomes.get(spell(sizes), True):
                self._outcomes[spell(sizes)] = None if isinstance(case, Case) else case
            if isinstance(case, Case):
                yield case

    def check_all_accepted(self) -> None:
        for sizes, refusal in self._outcomes.items():
            if refusal and not self._ours:
                raise ValueError(f"sizes has ({sizes}), which {self._operator.name} refuses: {refusal}")

    def _of_type(self, kind: str) -> list[str]:
        return [name for name, argument in self._scalars.items() if argument.type == kind]

    def _default_sizes(self) -> Iterator[Values]:
        """Ragged, single and whole, then each size in turn longer than a block, then each flag flipped."""
        ragged = dict(zip(self._free[::-1], itertools.cycle(_RAGGED)))
        yield ragged
        yield dict.fromkeys(self._free, 1)
        yield dict.fromkeys(self._free, 64 if len(self._free) < 3 else 16)
        for name in self._free:
            yield dict.fromkeys(self._free, 3) | {name: 1031}
        yield dict.fromkeys(self._free, 2) | dict.fromkeys(self._free[-1:], 2048)
        for name in self._of_type("bool"):
            yield ragged | {name: not self._scalars[name].default}

    def _valid(self, sizes: Values) -> Values:
        operator = self._operator
        if not isinstance(sizes, Mapping):
            raise TypeError(f"sizes holds {sizes!r}; expected dicts such as {dict.fromkeys(self._free, 8)}")
        known = dict.fromkeys([*self._free, *self._scalars, *operator.axes, *operator.layout_names])
        for name, value in sizes.items():
            if name not in known:
                raise ValueError(f"sizes names {name}; expected some of {', '.join(known)}")
            if axis := operator.axes.get(name):
                axis.parse(value, f"{name} in sizes")
            elif name in self._free and name not in self._scalars and (type(value) is not int or value < 0):
                raise ValueError(f"{name} in sizes is {value!r}; expected a count")
        if missing := [name for name in self._free if name not in sizes]:
            raise ValueError(f"sizes has ({spell(sizes)}); expected a value for {', '.join(missing)} too")
        return sizes

    def _applies(self, sizes: Values, variant: Variant) -> bool:
        for name, axis in self._operator.axes.items():
            if name in sizes and axis.value_of(sizes[name]) != variant[name]:
                return False
            # A pin cannot take a kernel off its fallback. Only the data can, so a case must claim the branch.
            if name not in sizes and axis.fallback not in (None, variant[name]):
                return False
        return True

    def _case(self, sizes: Values, variant: Variant, complete: bool, turn: int) -> Case | ValueError:
        unset = [each for each in self._scalars.values() if each.default is None and each.type in STAND_INS]
        required = [each for each in unset if complete or not each.optional]
        relevant = {*self._operator.free_names, *sizes}
        given = {each.name: STAND_INS[each.type] for each in required} | dict(sizes)
        given |= {name: value for name, value in variant.items() if name in relevant}
        if (key := (complete, turn, *given.items())) not in self._made:
            title = f"({spell(sizes)}){'' if complete else ' without optional tensors'}"
            title += f" with dtype {turn + 1} of each list" if turn else ""
            with torch.random.fork_rng(devices=[]):
                torch.default_generator.manual_seed(0)
                guessed = [each.name for each in required if each.type == "float" and each.name not in sizes]
                self._made[key] = self._make(title, given, complete, turn)
                if guessed and isinstance(self._made[key], ValueError):  # a check may ask for a probability
                    self._made[key] = self._make(title, given | dict.fromkeys(guessed, 0.25), complete, turn)
        return self._made[key]

    def _make(self, title: str, given: dict[str, Any], complete: bool, turn: int) -> Case | ValueError:
        operator = self._operator
        arguments = {each.name: each.default for each in operator.arguments}
        try:
            arguments |= sample_arguments(operator, given, torch.device("cpu"), optional=complete, turn=turn)
            call = self._describe(arguments)
        except ZeroDivisor as error:
            raise AssertionError(f"{operator.name}, case {title}: {error}") from None
        except ValueError as refusal:
            return refusal
        if self._make_inputs:
            for name, value in made_inputs(operator, self._make_inputs, {**call.values, **given}).items():
                if complete or arguments[name] is not None or not torch.is_tensor(value):
                    arguments[name] = value.detach().cpu() if torch.is_tensor(value) else value
            call = self._describe(arguments)
        written = [each[0] for each in call.outputs if each]
        empty = any(each.numel() == 0 for each in arguments.values() if torch.is_tensor(each))
        return Case(operator, title, arguments, call, empty or any(0 in shape for shape in written))

    def _describe(self, arguments: dict[str, Any]) -> Call:
        """Adds seeds if the call needs them. Kernel and reference get the same ones."""
        try:
            return describe(self._operator, list(arguments.values()))
        except ValueError:
            arguments |= {
                each.name: torch.randint(2**62, (1,)) for each in self._operator.arguments if each.type == "seed"
            }
            return describe(self._operator, list(arguments.values()))
