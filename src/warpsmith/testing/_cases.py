"""The calls that an operator is checked with: their sizes, their arguments and what the reference makes of them."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import torch

from warpsmith._core.runtime import staging
from warpsmith._core.runtime.checks import ZeroDivisor
from warpsmith._core.runtime.interpreter import reference_results
from warpsmith._core.runtime.model import Call, map_tensors, named_tensors, spelled, tensors_in
from warpsmith._core.runtime.operator import Operator, Variant
from warpsmith._core.runtime.samples import STAND_INS, InputMaker, free_names, made_inputs, sample_arguments
from warpsmith._core.runtime.sizing import describe

Values = Mapping[str, Any]
Sizes = Iterable[Values] | Callable[[Variant], Iterable[Values]]

_RAGGED = (37, 5, 19, 3)
_LONG_LIST = 150  # so that a kernel which takes its items in slices needs several


def spell(values: Values) -> str:
    return ", ".join(f"{name}={spelled(value)}" for name, value in values.items())


@dataclass
class Case:
    operator: Operator
    title: str
    arguments: dict[str, Any]  # in the spec's order, on the CPU
    call: Call
    empty: bool
    is_invented: bool  # its sizes are not the caller's

    @cached_property
    def inputs(self) -> dict[str, torch.Tensor]:
        return tensors_by_name(self.arguments)

    def arguments_with(self, tensors: Mapping[str, torch.Tensor]) -> list[Any]:
        """With these in place of the `inputs` of the same names."""
        replacements = iter([tensors.get(name, own) for name, own in self.inputs.items()])
        return [map_tensors(lambda _: next(replacements), value) for value in self.arguments.values()]

    def check_reference(self) -> None:
        """If the reference refuses the case, no kernel is at fault."""
        try:
            _ = self._by_reference
        except Exception as error:
            raise _bad_case("the reference", self.operator, self.title, self.is_invented, error) from error

    @cached_property
    def _by_reference(self) -> tuple[Sequence[torch.Tensor | None], dict[str, torch.Tensor]]:
        after = {name: staging.dense_copy(each) for name, each in self.inputs.items()}
        with torch.no_grad():
            return reference_results(self.operator, self.call, self.arguments_with(after)), after

    @cached_property
    def expected(self) -> dict[str, torch.Tensor]:
        """The outputs, and each input as the call leaves it."""
        outputs, (results, after) = self.operator.outputs, self._by_reference
        found = [None if tensor is None else (tuple(tensor.shape), tensor.dtype) for tensor in results]
        declared = [each and (tuple(each[0]), each[1]) for each in self.call.outputs]
        for place, (output, own, bound) in enumerate(zip(outputs, found, declared, strict=False)):
            if output.counter and own and bound and own[0][:1] <= bound[0][:1]:
                declared[place] = ((*own[0][:1], *bound[0][1:]), bound[1])
        if found != declared:
            raise AssertionError(f"the reference returns {found}, and the spec declares {declared}")
        return {each.name: result for each, result in zip(outputs, results, strict=True) if result is not None} | after


def tensors_by_name(arguments: Values) -> dict[str, torch.Tensor]:
    return dict(item for each in arguments.items() for item in named_tensors(*each).items())


def _bad_case(who: str, operator: Operator, title: str, is_invented: bool, error: Exception) -> AssertionError:
    origin = ", which check_operator made up" if is_invented else ""
    return AssertionError(
        f"the case {title}{origin}, may be no valid call of {operator.name}: "
        f"{who} raises {type(error).__name__}: {error}\n"
        "If its sizes are at fault, refuse them with a rule under `checks` in the spec. If its random values are, "
        "such as indices, pass make_inputs"
    )


class Cases:
    """Variants that take the same arguments share a case, and so one run of the reference."""

    def __init__(self, operator: Operator, sizes: Sizes | None, make_inputs: InputMaker | None) -> None:
        self._operator, self._make_inputs = operator, make_inputs
        self._scalars = {each.name: each for each in operator.arguments if each.type in ("int", "float", "bool")}
        self._lengths = {each.length.code for each in operator.model.lists if each.length}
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
            case = self._case(sizes, variant, complete, turn, is_invented=self._ours or sizes not in listed)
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
            yield dict.fromkeys(self._free, 3) | {name: _LONG_LIST if name in self._lengths else 1031}
        yield dict.fromkeys(self._free, 2) | dict.fromkeys(set(self._free[-1:]) - self._lengths, 2048)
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
            elif name in self._free and name not in self._scalars:
                counts = value if name in operator.model.integer_lists and isinstance(value, (list, tuple)) else [value]
                if any(type(count) is not int or count < 0 for count in counts):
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

    def _case(self, sizes: Values, variant: Variant, complete: bool, turn: int, is_invented: bool) -> Case | ValueError:
        unset = [each for each in self._scalars.values() if each.default is None and each.type in STAND_INS]
        required = [each for each in unset if complete or not each.optional]
        relevant = {*self._operator.free_names, *sizes}
        given = {each.name: STAND_INS[each.type] for each in required} | dict(sizes)
        given |= {name: value for name, value in variant.items() if name in relevant}
        if (key := (complete, turn, repr(given))) not in self._made:
            title = f"({spell(sizes)}){'' if complete else ' without optional tensors'}"
            title += f" with dtype {turn + 1} of each list" if turn else ""
            with torch.random.fork_rng(devices=[]):
                torch.default_generator.manual_seed(0)
                guessed = [each.name for each in required if each.type == "float" and each.name not in sizes]
                self._made[key] = self._make(title, given, complete, turn, is_invented)
                if guessed and isinstance(self._made[key], ValueError):  # a check may ask for a probability
                    self._made[key] = self._make(
                        title, given | dict.fromkeys(guessed, 0.25), complete, turn, is_invented
                    )
        return self._made[key]

    def _make(
        self, title: str, given: dict[str, Any], complete: bool, turn: int, is_invented: bool
    ) -> Case | ValueError:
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
            lists = {name: call.known[name] for name in operator.model.integer_lists}
            made = made_inputs(
                operator, partial(self._made_by_caller, title, is_invented), {**call.values, **given, **lists}
            )
            for name, value in made.items():
                if complete or arguments[name] is not None or not torch.is_tensor(value):
                    arguments[name] = map_tensors(lambda tensor: tensor.detach().cpu(), value)
            call = self._describe(arguments)
        written = [each[0] for each in call.outputs if each]
        empty = any(all(each.numel() == 0 for each in some) for some in map(tensors_in, arguments.values()) if some)
        return Case(operator, title, arguments, call, empty or any(0 in shape for shape in written), is_invented)

    def _made_by_caller(self, title: str, is_invented: bool, case: dict[str, Any]) -> Values:
        assert self._make_inputs
        try:
            return self._make_inputs(case)
        except Exception as error:
            if not is_invented:
                raise
            raise _bad_case("make_inputs", self._operator, title, is_invented, error) from error

    def _describe(self, arguments: dict[str, Any]) -> Call:
        """Adds seeds if the call needs them. Kernel and reference get the same ones."""
        try:
            return describe(self._operator, list(arguments.values()))
        except ValueError:
            arguments |= {
                each.name: torch.randint(2**62, (1,)) for each in self._operator.arguments if each.type == "seed"
            }
            return describe(self._operator, list(arguments.values()))
