"""What runs a tensor's kernels: a GPU, as torch.cuda describes it on CUDA and on ROCm, or the simulator."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import torch

from warpsmith._core import settings
from warpsmith._core.errors import LaunchError
from warpsmith._core.runtime import overrides
from warpsmith._core.targets import Target, find_target

_SIMULATED_MULTIPROCESSORS = 3


@dataclass(frozen=True)
class Processor:
    name: str
    target: Target
    smem_per_block: int
    multiprocessors: int
    index: int | None = None  # of a GPU
    simulation: overrides.Simulation | None = None


def processor_for(device: torch.device) -> Processor | None:
    """None if the reference serves this device."""
    simulation = overrides.current.simulation
    if device.type == "cuda":
        processor = gpu(device.index)
    elif device.type != "cpu":
        raise ValueError(f"the first argument is on {device}; expected a CPU or a GPU")
    elif simulation:
        target = simulation.target
        name = f"a simulated {target.name}"
        processor = Processor(name, target, target.smem_per_block, _SIMULATED_MULTIPROCESSORS, simulation=simulation)
    else:
        return None
    limit = settings.smem_limit()
    return processor if limit is None else replace(processor, smem_per_block=min(limit, processor.smem_per_block))


def count_multiprocessors(device: torch.device) -> int:
    """1 where no kernel runs. Only a kernel's own sizes can depend on it."""
    if device.type == "cuda":
        return gpu(device.index).multiprocessors
    return _SIMULATED_MULTIPROCESSORS if overrides.current.simulation else 1


@cache
def gpu(index: int) -> Processor:
    properties: Any = torch.cuda.get_device_properties(index)
    if torch.version.hip:
        target = find_target(properties.gcnArchName)
        smem = getattr(properties, "shared_memory_per_block", target.smem_per_block)
    else:
        target = find_target(f"sm_{properties.major}{properties.minor}")
        smem = properties.shared_memory_per_block_optin
    if properties.warp_size != target.warp_size:
        raise LaunchError(
            f"{properties.name} has warps of {properties.warp_size} lanes, "
            f"but specs/targets.yaml gives {target.name} {target.warp_size}"
        )
    return Processor(properties.name, target, min(smem, target.smem_per_block), properties.multi_processor_count, index)
