"""All that can be worked out once for the calls that share their shapes, dtypes, device and settings."""

import math
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import torch

from warpsmith._runtime import devices, overrides
from warpsmith._runtime.library import Kernel, SimulatedKernel
from warpsmith._runtime.model import Buffer, Call, call_by_name, ceil_div
from warpsmith._runtime.operator import Operator
from warpsmith._runtime.planner import choose

Allocator = Callable[[], torch.Tensor]

_ALIGNMENT = 512  # as PyTorch's allocator has it


@dataclass(slots=True)
class Plan:
    call: Call
    kernel: Kernel | None = None  # None: the reference
    gpu: int | None = None
    integers: bytes = b""
    outputs: Sequence[Allocator] = ()
    workspaces: Sequence[Allocator | None] = ()
    carving: Sequence[int | None] = ()  # if there is one allocation for all workspaces, where each begins


def make_plan(operator: Operator, args: Sequence[Any]) -> Plan:
    call, device = operator.describe(*args), args[0].device
    processor = devices.processor_for(device)
    variant = choose(operator, call, processor, overrides.current.pins_for(operator))
    if processor is None:
        return Plan(call)
    integers = [call.values[name] for name in operator.integers]
    for axis in operator.bound_at("device"):
        integers.append(list(axis.labels).index(variant[axis.name]) if axis.name in variant else -1)
    workspaces = call_by_name(operator.workspaces, {**call.values, **variant, "target": processor.target})
    # It allocates on the current device, as torch.compile's output does. torch.empty takes twice as long.
    allocate = getattr(torch._C._dynamo.guards, f"_empty_strided_{device.type}")
    kernel = _kernel(operator, tuple(variant.items()), processor, len(workspaces))
    carving: list[int | None] = []
    if len(workspaces) > 1 and not processor.simulation:  # the simulator checks each one's bounds
        workspaces, carving = _merged(workspaces)
    return Plan(
        call,
        kernel,
        processor.index,
        struct.pack(f"{len(integers)}q", *integers),
        [_allocator(allocate, output) for output in call.outputs],
        [workspace and _allocator(allocate, workspace) for workspace in workspaces],
        carving,
    )


def _merged(workspaces: Sequence[Buffer | None]) -> tuple[list[Buffer], list[int | None]]:
    total = 0
    starts: list[int | None] = []
    for workspace in workspaces:
        starts.append(total if workspace else None)
        if workspace:
            total += ceil_div(math.prod(workspace[0]) * workspace[1].itemsize, _ALIGNMENT) * _ALIGNMENT
    return [((total,), torch.uint8)], starts


@cache
def _kernel(
    operator: Operator, variant: tuple[tuple[str, Any], ...], processor: devices.Processor, workspaces: int
) -> Kernel:
    types = [argument.type for argument in operator.arguments]
    return (SimulatedKernel if processor.simulation else Kernel)(
        operator.recipe(dict(variant), processor.target),
        operator.entry_name(dict(variant)),
        processor,
        inputs=types.count("tensor") + types.count("seed"),
        buffers=len(operator.outputs) + workspaces,
        floats=types.count("float"),
    )


def _allocator(allocate: Callable[..., torch.Tensor], buffer: Buffer) -> Allocator:
    shape, dtype = buffer
    strides = [1]
    for size in shape[:0:-1]:
        strides.append(strides[-1] * max(size, 1))
    return partial(allocate, tuple(shape), tuple(strides[::-1]) if shape else (), dtype)
