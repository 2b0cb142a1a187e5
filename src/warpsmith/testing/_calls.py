"""The ways to call one variant on one case, each of which raises if the result is wrong."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch

from warpsmith._core.runtime import staging
from warpsmith._core.runtime.lengths import read_lengths
from warpsmith._core.runtime.model import Tensors
from warpsmith._core.runtime.operator import Operator
from warpsmith._core.runtime.registration import in_dispatcher
from warpsmith._core.runtime.sizing import describe
from warpsmith.testing._bias import Bias
from warpsmith.testing._cases import Case, tensors_by_name
from warpsmith.testing._memory import CONTIGUOUS, TRANSPOSED, Guarded, copied_to
from warpsmith.testing._tolerances import Tolerances, is_differentiable

GRAPH = "replayed in a graph"


def check_call(case: Case, device: torch.device, way: str, tolerances: Tolerances, bias: Bias) -> None:
    """`way` is a layout, or GRAPH. Outputs start poisoned, so an earlier call's result cannot pass for this one's."""
    operator, expected = case.operator, case.expected

    def layout_of(name: str) -> str:
        """A column-major matrix stays so, since the variant was chosen for that."""
        is_matrix = f"{name}_transposed" in operator.layout_names
        if is_matrix and case.call.values[f"{name}_transposed"]:
            return TRANSPOSED
        return CONTIGUOUS if way == GRAPH or (is_matrix and way == TRANSPOSED) else way

    shapes = {name: tuple(tensor.shape) for name, tensor in expected.items()}
    shapes |= {each.name: tuple(own[0]) for each, own in zip(operator.outputs, case.call.outputs, strict=True) if own}
    memory = {name: Guarded(shapes[name], tensor.dtype, device, layout_of(name)) for name, tensor in expected.items()}
    targets = [memory[output.name].tensor if output.name in memory else None for output in operator.outputs]
    arguments = case.arguments_with({name: each.tensor for name, each in memory.items()})
    call: Callable[[], dict[str, int] | None]
    if operator.model.counters:
        call = partial(_run_with_lengths, operator, targets, arguments)
    else:
        call = partial(in_dispatcher(operator, "into" if targets else "default"), *targets, *arguments)

    def fill() -> None:
        for name, each in memory.items():
            each.poison()
            if name in case.inputs:
                staging.write_back(each.tensor, case.inputs[name])

    fill()
    if way == GRAPH:
        call = partial(_captured(call).replay)
        fill()  # undoes the work of a kernel that ran at once, instead of being captured
    lengths = call() or {}

    mutated = {each.name: case.arguments[each.name] for each in operator.arguments if each.mutated}
    written = {*(output.name for output in operator.outputs), *tensors_by_name(mutated)}
    for name, each in memory.items():
        actual = copied_to("cpu", each.tensor[: lengths[name]] if name in lengths else each.tensor)
        if not each.guards_intact():
            raise AssertionError(f"the kernel wrote outside {name}")
        if name in written:
            tolerances.compare(name, actual, expected[name])
            if way == CONTIGUOUS and tolerances.are_usual(actual.dtype):
                bias.add(name, actual, expected[name])
        elif not torch.equal(_bytes(actual), _bytes(case.inputs[name])):
            raise AssertionError(f"the kernel changed {name}, which the spec does not mark as mutated")


def _run_with_lengths(operator: Operator, targets: Tensors, arguments: list[Any]) -> dict[str, int]:
    """Such an operator has no `out=`, so its kernel is given the guarded memory directly."""
    call = describe(operator, arguments)
    buffers = operator.plans.kernel_for(call, arguments).run(call, arguments, targets)
    staging.finish_writes(targets, buffers[: len(targets)])
    lengths = zip(operator.outputs, read_lengths(operator, buffers), strict=True)
    return {output.name: length for output, length in lengths if length is not None}


def _bytes(tensor: torch.Tensor) -> torch.Tensor:
    return copied_to("cpu", tensor).as_strided((tensor.numel(),), (1,)).view(torch.uint8)


def _captured(call: Callable[[], Any]) -> torch.cuda.CUDAGraph:
    # Not torch.cuda.graph, which empties the allocator's cache each time.
    graph = torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        graph.capture_begin()
        try:
            call()
        finally:
            graph.capture_end()
    torch.cuda.synchronize()
    return graph


def check_registration(case: Case, device: torch.device, backward: bool) -> None:
    """PyTorch's own checks of the schema, the fake kernel, autograd and tracing."""
    operator, tensors = case.operator, {name: copied_to(device, each) for name, each in case.inputs.items()}
    for tensor in tensors.values():
        tensor.requires_grad_(backward and bool(operator.backward) and is_differentiable(tensor))
    arguments = case.arguments_with(tensors)
    checks = ["test_faketensor", "test_autograd_registration"]
    # The other two compare tensors. Neither can for floats of a byte or less, and the last takes NaN for a difference.
    floats = [tensor for tensor in case.expected.values() if tensor.is_floating_point()]
    if all(tensor.itemsize > 1 for tensor in floats):
        checks += ["test_schema"] + ["test_aot_dispatch_dynamic"] * all(not each.isnan().any() for each in floats)
    torch.library.opcheck(in_dispatcher(operator, "default"), tuple(arguments), test_utils=checks)
