"""Make an operator known to PyTorch, as torch.ops.<namespace>.<name> and <name>.into."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import Any

import torch

from warpsmith._core.runtime import editions, named_dtypes
from warpsmith._core.runtime.autograd import register_backward
from warpsmith._core.runtime.interpreter import check_targets, fake_results
from warpsmith._core.runtime.model import as_result, first_tensor
from warpsmith._core.runtime.operator import SHIPPED, Operator
from warpsmith._core.runtime.refusal import refusing_kernel
from warpsmith._core.runtime.sizing import describe
from warpsmith._core.torch_private import is_exporting
from warpsmith._core.torch_private.aot_inductor import with_checked_calls


@cache
def _library(namespace: str) -> torch.library.Library:
    # Library rather than custom_op, whose wrappers cost more than the rest of a call.
    return torch.library.Library(namespace, "FRAGMENT")


LIBRARY = _library(SHIPPED)


class Kernels:
    """The real and fake kernels of an operator's overloads. The dispatcher drops trailing defaults from a call."""

    def __init__(self, operator: Operator) -> None:
        self._operator, self._outputs = operator, len(operator.outputs)
        self._defaults = tuple(argument.default for argument in operator.arguments)

    def run(self, *given: Any) -> Any:
        return self._operator.run(*given, *self._defaults[len(given) :], None)

    def run_into(self, *given: Any) -> None:
        targets, arguments = self._split(given)
        if (out := as_result(targets)) is None:  # which to `run` would mean that there is no target
            self.fake_into(*given)
        self._operator.run(*arguments, out)

    def fake(self, *given: Any) -> Any:
        return fake_results(self._operator, (*given, *self._defaults[len(given) :]))

    def fake_into(self, *given: Any) -> None:
        targets, arguments = self._split(given)
        check_targets(self._operator, targets, describe(self._operator, arguments), first_tensor(arguments).device)

    def _split(self, given: tuple[Any, ...]) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
        return given[: self._outputs], given[self._outputs :] + self._defaults[len(given) - self._outputs :]


def has_pure_overload(operator: Operator) -> bool:
    """AOTInductor fails on a call that could write to arguments, and is given none of them."""
    written = [argument for argument in operator.arguments if argument.mutated]
    return bool(operator.outputs and written) and all(argument.optional for argument in written)


def register(operator: Operator) -> None:
    kernels, library = Kernels(operator), _library(operator.namespace)
    constants = [place for place, output in enumerate(operator.outputs) if not output.differentiable]

    def add(name: str, parameters: list[str], returns: list[str], *functions: Callable[..., Any]) -> None:
        formula = operator.backward if name == "default" else None
        plain, twin = f"{operator.name}.{name}".removesuffix(".default"), editions.twin_of(operator, name)
        forms = dict.fromkeys((plain, twin), (parameters, functions))
        if named_dtypes.are_among(parameters):
            guarded = named_dtypes.refusing_old_aot_inductor(functions[1], operator.name)
            forms[plain] = parameters, (functions[0], guarded)
            taking_names = tuple(named_dtypes.taking_names(each, parameters) for each in functions)
            forms[f"{operator.name}.{name}{named_dtypes.SUFFIX}"] = named_dtypes.as_strings(parameters), taking_names
        for form, (schema, (real, fake)) in forms.items():
            define(
                form,
                schema,
                returns,
                real,
                fake if form == twin else editions.keying_the_cache(fake, operator),
                bool(formula),
                library,
                constants,
                known_as=operator.name,
                reports_lengths=bool(operator.model.counters),
            )
            if formula:
                register_backward(library, form, operator, formula)

    parameters = [argument.schema for argument in operator.arguments]
    returns = ["Tensor?" if output.optional else "Tensor" for output in operator.outputs]
    add("default", parameters, returns, kernels.run, kernels.fake)
    if operator.model.out:
        targets = [output.schema for output in operator.outputs]
        add("into", targets + parameters, [], kernels.run_into, kernels.fake_into)
    if has_pure_overload(operator):
        add("pure", without_writes(parameters), returns, kernels.run, kernels.fake)


def in_dispatcher(operator: Operator, name: str) -> Any:
    return getattr(getattr(getattr(torch.ops, operator.namespace), operator.name), name)


def without_writes(parameters: Sequence[str]) -> list[str]:
    return [re.sub(r"^Tensor\(\w+!\)", "Tensor", parameter) for parameter in parameters]


def overload(operator: Operator, name: str) -> Callable[..., Any]:
    """What an operator's function calls for that overload."""
    plain = in_dispatcher(operator, name)
    compiled = getattr(getattr(torch.ops, operator.namespace), editions.twin_of(operator, name)).default
    has_dtypes = named_dtypes.are_among([argument.schema for argument in operator.arguments])
    with_names = in_dispatcher(operator, name + named_dtypes.SUFFIX) if has_dtypes else plain

    def call(*values: object) -> Any:
        if is_exporting():
            return with_names(*[named_dtypes.name_of(each) for each in values])
        return (compiled if torch.compiler.is_compiling() else plain)(*values)

    return call


def define(
    name: str,
    parameters: list[str],
    returns: list[str],
    real: Callable[..., Any],
    fake: Callable[..., Any],
    differentiable: bool = False,
    library: torch.library.Library = LIBRARY,
    constants: Collection[int] = (),
    runs_python: bool = False,
    known_as: str | None = None,
    reports_lengths: bool = False,
) -> None:
    """Unless it is `differentiable`, a backward pass through it raises, but for the results in `constants`.

    `runs_python` keeps it out of torch.compile's CUDA graphs, whose replays would leave out what it does on the host.
    """
    tags = [torch.Tag.pt2_compliant_tag, *[torch.Tag.cudagraph_unsafe] * (runs_python or reports_lengths)]
    tags += [torch.Tag.dynamic_output_shape] * reports_lengths
    library.define(f"{name}({', '.join(parameters)}) -> ({', '.join(returns)})", tags=tags)
    library.impl(name, real, "CPU")
    library.impl(name, real, "CUDA")
    torch.library.register_fake(f"{library.ns}::{name}", with_checked_calls(fake), lib=library)
    if not differentiable:
        op, _, form = name.partition(".")
        defined = getattr(getattr(getattr(torch.ops, library.ns), op), form or "default")
        library.impl(name, refusing_kernel(defined, known_as or op, constants), "Autograd")
