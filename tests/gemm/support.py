"""What the tests of the GEMMs share."""

import contextlib

import pytest
import torch

import warpsmith as ws
from warpsmith._core.runtime.devices import processor_for
from warpsmith._core.runtime.operator import OPERATORS
from warpsmith._core.targets import TARGETS

LAUNCH_AXES = ("cluster_m", "cluster_n", "splits")
TILE_AXES = ("engine", "tile_m", "tile_n", "stages", "smem_tier", *LAUNCH_AXES)


def tile_cases(op, simulated, simulated_splits=4, every_launch=False, **settled):
    """Each variant of an H100, and each tile of those simulated GPUs. Unless `every_launch`, the latter take turns at
    their clusters and splits, which do not change the kernel."""
    cases, axes = [], [axis for axis in TILE_AXES if axis in OPERATORS[op].axes]
    for name in [*simulated, "H100"]:
        on_gpu, launches = name == "H100", {}
        for variant in OPERATORS[op].variants(TARGETS["sm_90a" if on_gpu else name]):
            is_hopper, tile = variant["engine"].startswith("wgmma"), {axis: variant[axis] for axis in axes}
            # The other engines of sm_90a are those of sm_89.
            is_simulated = (is_hopper or name != "sm_90a") and tile["splits"] <= min(
                simulated_splits, 2 + 2 * is_hopper
            )
            if settled.items() <= variant.items() and (on_gpu or is_simulated):
                kernel = tuple(tile[axis] for axis in axes if axis not in LAUNCH_AXES or not is_hopper)
                launches.setdefault(kernel, {})["-".join(map(str, [name, *tile.values()]))] = tile
        for turn, own in enumerate(map(list, map(dict.items, launches.values()))):
            for label, tile in own if on_gpu or every_launch else [own[turn % len(own)]]:
                cases.append(pytest.param(name, tile, id=label, marks=[pytest.mark.gpu] * on_gpu))
    return cases


@contextlib.contextmanager
def running(target, tile=None):
    """The device whose tensors run on that target and tile."""
    on_gpu = target == "H100"
    if on_gpu and processor_for(torch.device("cuda", 0)).target.name != "sm_90a":
        pytest.skip("needs a Hopper GPU")
    lanes = 32 if on_gpu else TARGETS[target].warp_size
    simulation = (
        contextlib.nullcontext() if on_gpu else ws.simulate(lanes, target=target, sanitize=True, reverse=lanes == 64)
    )
    with simulation, ws.force_variant(**tile or {}):
        yield torch.device("cuda" if on_gpu else "cpu")


def boundary_shapes(tile, step, on_gpu):
    """M, N and K on both sides of a tile's edges. `step` is how much of K a block holds at a time."""
    m, n, line = tile["tile_m"] * tile["cluster_m"], tile["tile_n"] * tile["cluster_n"], step // 8
    k = step * tile["splits"]
    odd = 0 if tile["engine"].startswith("wgmma") else 3
    shapes = [(m + 1, n - 1, k + line + odd), (3, n + 8, k)]
    if on_gpu:
        shapes += [
            (m + down, n + across, k + more)
            for down in (-1, 0, 1)
            for across, more in ((-8, 0), (0, line), (1, 2 * step - line))
        ]
        # More tiles than multiprocessors, and more steps than stages.
        shapes += [(1, 1, k), (tile["tile_m"] + 1, tile["tile_n"] + 8, 20 * k), (13 * m + 5, 11 * n + 16, k + step)]
    elif tile["engine"].startswith("wgmma"):
        shapes += [(m // 2 + 17, n + 16, 7 * k)]  # two tiles of it go round the longest ring
    elif tile["smem_tier"] > 48 * 1024:
        shapes += [(17, 24, 5 * k)]  # each of its two stages is used again
    return shapes


def relative_error(result, exact):
    return ((result.double() - exact).norm() / exact.norm()).item()


def small_integers(case, *dimensions):
    """Every matrix unit adds their products exactly."""
    return torch.randint(-2, 3, [case[name] for name in dimensions]).float()


def one_split_in_the_simulator(target):
    return {} if target == "gpu" else {"splits": 1}
