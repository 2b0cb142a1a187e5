"""Compare a spec's `backward` function with what autograd makes of its reference."""

from collections.abc import Sequence
from typing import Any

import torch

from warpsmith._core.runtime.autograd import checked_gradients
from warpsmith._core.runtime.interpreter import as_tuple, reference_results
from warpsmith._core.runtime.registration import in_dispatcher
from warpsmith.testing._cases import Case
from warpsmith.testing._memory import copied_to
from warpsmith.testing._tolerances import Tolerances, is_differentiable


def check_backward(case: Case, device: torch.device, tolerances: Tolerances) -> None:
    """The function runs on the device, with the kernel's own outputs, so it may call other operators."""
    operator = case.operator
    assert operator.backward
    incoming = _random_gradients(case)
    if not (expected := _by_autograd(case, incoming)):
        raise AssertionError(
            "autograd finds no gradient in the reference, so there is nothing to compare the backward function with. "
            "Make the reference differentiable, or pass backward=False"
        )
    arguments = case.arguments_with({name: copied_to(device, each) for name, each in case.inputs.items()})
    results = dict(
        zip(operator.outputs, as_tuple(operator, in_dispatcher(operator, "default")(*arguments)), strict=True)
    )
    given = [
        None if grad is None else copied_to(device, grad)
        for grad, each in zip(incoming, results, strict=True)
        if each.differentiable
    ]
    saved = {output.name: result for output, result in results.items() if output.saved}
    with torch.no_grad():
        found = checked_gradients(
            operator, operator.function(operator.backward)(*given, *operator.grouped(arguments), **saved)
        )

    coarsest = max(
        (each.dtype for each in case.expected.values() if is_differentiable(each)),
        key=lambda each: torch.finfo(each).eps,
    )
    for name, gradient in expected.items():
        argument, _, index = name.rstrip("]").partition("[")
        if argument not in found and gradient.any():
            raise AssertionError(f"backward returns no gradient for {name}. If that is meant, return None for it")
        actual = found.get(argument)
        if (actual := actual[int(index)] if index and actual else actual) is not None:
            # Autograd too sums away the dimensions that broadcasting added.
            tolerances.compare_gradients(name, actual.detach().cpu().sum_to_size(gradient.shape), gradient, coarsest)


def _random_gradients(case: Case) -> list[torch.Tensor | None]:
    """As autograd would hand them over: zeros for an output that it cannot follow, and None for one that is absent."""
    generator, gradients = torch.Generator().manual_seed(0), list[torch.Tensor | None]()
    for output in case.operator.outputs:
        result = case.expected.get(output.name)
        if result is not None and output.differentiable and is_differentiable(result):
            gradients.append(torch.randn(result.shape, generator=generator).to(result.dtype))
        else:
            gradients.append(None if result is None else torch.zeros(result.shape, dtype=result.dtype))
    return gradients


def _by_autograd(case: Case, incoming: Sequence[torch.Tensor | None]) -> dict[str, torch.Tensor]:
    """Empty if the reference cannot be differentiated, or only rounds."""
    leaves = {
        name: each.detach().clone().requires_grad_() for name, each in case.inputs.items() if is_differentiable(each)
    }
    try:
        with torch.enable_grad():
            results: Any = reference_results(case.operator, case.call, case.arguments_with(leaves))
            pairs = [
                (each, grad)
                for each, grad in zip(results, incoming, strict=True)
                if is_differentiable(each) and each.requires_grad
            ]
            gradients = torch.autograd.grad(
                [each for each, _ in pairs], list(leaves.values()), [grad for _, grad in pairs], allow_unused=True
            )
    except (RuntimeError, TypeError, ValueError):  # it goes through NumPy, say, or works in place
        return {}
    found = {
        name: torch.zeros_like(leaf) if grad is None else grad.to_dense()
        for (name, leaf), grad in zip(leaves.items(), gradients, strict=True)
    }
    return found if any(gradient.any() for gradient in found.values()) else {}
