"""Where each variant of an operator can run on this machine: on its GPU, or on a simulated one."""

import itertools

import torch

from warpsmith._core.runtime.devices import gpu
from warpsmith._core.runtime.operator import Operator, Variant
from warpsmith._core.targets import TARGETS, Target, simulated_target

GPU = "gpu"  # the other places are named after the GPUs that are simulated


def places_for(operator: Operator, *, with_hopper: bool) -> list[str]:
    """A variant that only Hopper has is likely to be written in PTX, which the simulator cannot build."""
    simulated = [name for name, target in TARGETS.items() if with_hopper or "wgmma" not in target.features]
    return [GPU] * torch.cuda.is_available() + ([] if operator.model.kernel.cuda_only else simulated)


def target_of(place: str) -> Target:
    if place == GPU:
        return gpu(torch.cuda.current_device()).target
    return simulated_target(TARGETS[place].warp_size, place, sanitize=True)


def variants_on(operator: Operator, target: Target, pins: Variant) -> list[Variant]:
    """With each value of the device axes."""
    axes = operator.bound_at("device")
    branches = list(itertools.product(*([(axis.name, value) for value in axis.labels] for axis in axes)))
    variants = [variant | dict(branch) for variant in operator.variants(target) for branch in branches]
    return [variant for variant in variants if pins.items() <= variant.items()]


def first_places(operator: Operator, pins: Variant) -> list[tuple[str, Variant]]:
    """Each variant once, with the first place that has it."""
    first: dict[frozenset[object], tuple[str, Variant]] = {}
    for place in places_for(operator, with_hopper=False):
        for variant in variants_on(operator, target_of(place), pins):
            first.setdefault(frozenset(variant.items()), (place, variant))
    return list(first.values())
