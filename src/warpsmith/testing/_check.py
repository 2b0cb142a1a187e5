"""Take every variant of an operator through its cases, on the GPU and in the simulator."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

import torch

from warpsmith._core.errors import BuildError, CannotBuildHere, SharedMemoryError
from warpsmith._core.jit.libraries import build_missing
from warpsmith._core.runtime.coverage import GPU, first_places, places_for, target_of, variants_on
from warpsmith._core.runtime.devices import processor_for
from warpsmith._core.runtime.operator import Operator, Variant, find_operators, key_of
from warpsmith._core.runtime.overrides import force_variant, simulate
from warpsmith._core.runtime.planner import Choice
from warpsmith._core.runtime.samples import InputMaker
from warpsmith._core.targets import TARGETS
from warpsmith.testing._bias import Bias
from warpsmith.testing._calls import GRAPH, check_call, check_registration
from warpsmith.testing._cases import Case, Cases, Sizes, spell
from warpsmith.testing._gradients import check_backward
from warpsmith.testing._memory import CONTIGUOUS, MISALIGNED, PITCHED, STRIDED, TRANSPOSED
from warpsmith.testing._tolerances import Tolerance, Tolerances

_MOST_LISTED = 8


def check_operator(
    op: str | Callable[..., Any],
    /,
    *,
    sizes: Sizes | None = None,
    make_inputs: InputMaker | None = None,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    only: Mapping[str, Any] | None = None,
    targets: Sequence[str] | None = None,
    backward: bool = True,
) -> None:
    """Raise AssertionError unless every variant of `op` is reached by a case and agrees with the reference.

    Each runs on empty, ragged, strided and misaligned tensors, and on a GPU in a replayed graph too. The operator
    must also pass torch.library.opcheck, and its `backward` must agree with autograd through the reference.

    Args:
        op: An operator or its name.
        sizes: The cases, or a function from a variant to them. Each is a dict of the spec's sizes and any scalar
            arguments. One that names an axis is for that value alone. Empty cases are added.
        make_inputs: A function from a case's sizes and axes to arguments that replace the random ones.
        rtol: For floating-point results: a number, or a dict by dtype. By default as torch.testing.assert_close,
            and one step for FP8; and the errors must not lean one way.
        atol: The absolute tolerance, given as rtol is.
        only: Check just the variants with these values of axes.
        targets: "gpu", or names of GPUs to simulate. By default the GPU if there is one, then the simulator for the
            variants that are left, with a warning about any that neither can run.
        backward: False skips the check of gradients, for one that is meant to differ, as a straight-through one is.
    """
    [operator] = find_operators([key_of(op)])
    cases, tolerances = Cases(operator, sizes, make_inputs), Tolerances(rtol, atol)
    unreached, registration_checked, differentiated = [], False, set()
    schedule = _schedule(operator, _pins(operator, only or {}), targets)
    build_missing(
        [*(operator.recipe(variant, target_of(place)) for place, variant in schedule), *operator.host_recipes]
    )
    for place, variant in schedule:
        where = f"({spell(operator.labels(variant))}) on {'the GPU' if place == GPU else f'a simulated {place}'}"
        with _entered(place, operator, variant) as device:
            served = [case for case in cases.of(variant) if _serves(variant, case, device)]
            typical = next((case for case in served if not case.empty), None)
            bias = Bias()
            for case in served:
                case.check_reference()
                for way in _ways(case, device, typical=case is typical):
                    with _blaming(f"{operator.name} {where}, case {case.title}, {way}"):
                        check_call(case, device, way, tolerances, bias)
            with _blaming(f"{operator.name} {where}"):
                bias.check()
            for case in _for_gradients(served) if backward and operator.backward else ():
                if id(case) not in differentiated:
                    differentiated.add(id(case))
                    with _blaming(f"{operator.name} {where}, case {case.title}, backward"):
                        check_backward(case, device, tolerances)
            if typical is None:
                unreached.append(where)
            elif not registration_checked:
                with _blaming(f"{operator.name} {where}, case {typical.title}, in opcheck"):
                    check_registration(typical, device, backward)
                registration_checked = True
    if not schedule:
        _check_that_it_compiles(operator)
    cases.check_all_accepted()
    if unreached:
        raise AssertionError(
            f"no case with data reached these variants of {operator.name}:{_listed(unreached)}\n"
            "Give sizes that the spec's checks and rules allow. If a device axis has a fallback, a case must name "
            "each of its other values, and make_inputs must lead the kernel there"
        )


def _check_that_it_compiles(operator: Operator) -> None:
    """All that can be done for a kernel that is for CUDA only, without a GPU. Without nvcc too, nothing can."""
    target = next(each for each in TARGETS.values() if operator.variants(each))
    recipes = [operator.recipe(variant, target) for variant in operator.variants(target)]
    for result in build_missing(recipes).values():
        if isinstance(result, BuildError) and not isinstance(result, CannotBuildHere):
            raise AssertionError(str(result))


def _for_gradients(cases: Sequence[Case]) -> Iterable[Case]:
    """The first with data of each kind: with and without the optional arguments, and with each flag both ways."""
    kinds = {
        tuple(value if type(value) is bool else value is None for value in case.arguments.values()): case
        for case in reversed(cases)
        if not case.empty
    }
    return kinds.values()


def _pins(operator: Operator, only: Mapping[str, Any]) -> Variant:
    pins = {}
    for name, given in only.items():
        if name not in operator.axes:
            raise ValueError(f"only names {name}; expected some of {', '.join(operator.axes)}")
        pins[name] = operator.axes[name].parse(given, f"{name} in only")
    return pins


def _schedule(operator: Operator, pins: Variant, targets: Sequence[str] | None) -> list[tuple[str, Variant]]:
    places = places_for(operator, with_hopper=targets is not None)
    if targets is None:
        schedule = first_places(operator, pins)
        declared = [each for target in TARGETS.values() for each in variants_on(operator, target, pins)]
        reached = {spell(operator.labels(variant)) for _, variant in schedule}
        if left := sorted({spell(operator.labels(variant)) for variant in declared} - reached):
            warnings.warn(
                f"these variants of {operator.name} need a GPU that is not here:{_listed(left)}", stacklevel=3
            )
    elif isinstance(targets, str) or not set(targets) <= set(places):
        raise ValueError(f"targets is {targets!r}; expected a list of those that can run here: {', '.join(places)}")
    else:
        schedule = [(place, each) for place in targets for each in variants_on(operator, target_of(place), pins)]
    if not schedule and not (operator.model.kernel.cuda_only and targets is None):
        raise AssertionError(f"{operator.name} has no variant to check on {', '.join(targets or places)}")
    return schedule


@contextmanager
def _entered(place: str, operator: Operator, variant: Variant) -> Iterator[torch.device]:
    # One width runs backwards, so that a kernel that depends on the order of threads or blocks fails at one of them.
    lanes = variant["warp_size"]
    simulation = nullcontext() if place == GPU else simulate(lanes, target=place, sanitize=True, reverse=lanes == 64)
    with simulation, force_variant(operator.key, **variant):
        yield torch.device("cuda", torch.cuda.current_device()) if place == GPU else torch.device("cpu")


def _serves(variant: Variant, case: Case, device: torch.device) -> bool:
    processor = processor_for(device)
    assert processor is not None
    try:
        return bool(Choice(case.operator, case.call, processor, variant).allowed())
    except (SharedMemoryError, ValueError):
        return False


def _ways(case: Case, device: torch.device, *, typical: bool) -> list[str]:
    """A kernel sees strides or a misaligned address only if it asks to. If it does not, one such case is enough."""
    layouts = {argument.layout for argument in case.operator.arguments} if not case.empty else set()
    asked = [PITCHED] * bool(layouts & {"rows", "any"}) + [TRANSPOSED] * ("any" in layouts)
    if typical:
        can_capture = device.type == "cuda" and os.environ.get("PYTORCH_NO_CUDA_MEMORY_CACHING") != "1"
        can_capture &= not case.operator.model.counters
        return [CONTIGUOUS, MISALIGNED, STRIDED, *asked] + [GRAPH] * can_capture
    parts = (*case.operator.arguments, *case.operator.outputs)
    return [CONTIGUOUS, *asked] + [MISALIGNED] * (
        not case.empty and any(p.type == "tensor" and p.align == 1 for p in parts)
    )


@contextmanager
def _blaming(culprit: str) -> Iterator[None]:
    try:
        yield
    except AssertionError as error:
        raise AssertionError(f"{culprit}: {error}") from None
    except Exception as error:
        raise AssertionError(f"{culprit}: {type(error).__name__}: {error}") from error


def _listed(items: Sequence[str]) -> str:
    more = [f"and {len(items) - _MOST_LISTED} more"] * (len(items) > _MOST_LISTED)
    return "".join(f"\n  {item}" for item in [*items[:_MOST_LISTED], *more])
