"""How long a variant of a matrix product will take. Only the order matters: the planner takes the lowest.

The first call in a bucket of sizes runs this for every variant, so it is flat arithmetic.
"""

from dataclasses import dataclass
from typing import Any

from warpsmith.generated.shared.gemm import STEP_BYTES

_TILED = {"mma": 1.8, "mma16": 1.98, "plain": 14.4}  # one step of a 128 x 128 tile in the portable kernel
_TILED_LATENCY = 2.2
_TWO_STAGES = 0.75  # the share of a step that is left to the portable kernel, if its stores overlap its products


@dataclass(frozen=True, slots=True)
class Rates:
    """In microseconds, and in bytes for each microsecond. A family fits its own to timings on an H100."""

    launch: float = 5.5
    extra_launch: float = 3.3
    dram: float = 2.9e6
    l2: float = 7.5e6
    into_block: float = 0.12e6
    out_of_block: float = 0.022e6
    load_latency: float = 0.95
    wgmma: float = 0.27  # one step of a 128 x 128 tile
    promotion: float = 0.16  # what a warpgroup spends between steps, if it accumulates outside the tensor cores
    splitting: float = 0.52  # the same, if it also splits A into high and low parts
    fragments: float = 0.12  # the same, if it reads B into registers
    swapped: float = 1.15  # what a step costs with the operands swapped


RATES = Rates()


def overlapped(first: float, second: float, third: float = 0, fourth: float = 0) -> float:
    """Times that overlap well, but not perfectly."""
    return float((first**6 + second**6 + third**6 + fourth**6) ** (1 / 6))


def extra_pass(nbytes: int, rates: Rates = RATES) -> float:
    return rates.extra_launch + nbytes / rates.dram


def product(
    call: Any,
    batches: int,
    m: int,
    n: int,
    row_bytes: int,
    splits: int,
    stages: int,
    result_size: int,
    products: int,
    promotes: bool,
    rates: Rates = RATES,
    traffic: float = 1,
) -> float:
    """`call` has the variant's axes and the GPU's count of multiprocessors. Each batch has m rows.

    `traffic` is what loads cost, which is more if their rows do not start on cache lines.
    """
    tile_m, tile_n = call.tile_m, call.tile_n
    cluster_m, cluster_n, engine = call.cluster_m, call.cluster_n, call.engine
    units = batches * splits * -(-m // (tile_m * cluster_m)) * -(-n // (tile_n * cluster_n))
    steps = -(-row_bytes // (STEP_BYTES * splits))
    a_rows, b_rows = m if m < tile_m else tile_m, n if n < tile_n else tile_n
    area, side_by_side = tile_m * tile_n / 128**2 * products, call.multiprocessors
    row = STEP_BYTES * traffic

    if engine == "wgmma_swapped":
        a_rows *= 2 if products > 1 else 1
        between = rates.splitting if products > 1 else rates.fragments
        step = (
            overlapped(area * rates.wgmma, area * rates.wgmma / 2 + between, (a_rows + b_rows) * row / rates.into_block)
            * rates.swapped
        )
    elif engine == "wgmma":
        b_rows *= 2 if products > 1 else 1
        between = rates.splitting if products > 1 else rates.promotion * tile_n / 128 * promotes
        tensor_cores, warpgroup = area * rates.wgmma, area * rates.wgmma * 64 / tile_m + between
        loads, latency = (a_rows + b_rows) * row / rates.into_block, rates.load_latency / stages
        step = overlapped(tensor_cores, warpgroup, loads, latency)
    else:
        side_by_side *= 2 if tile_m < 128 else 1
        step = overlapped(area * _TILED[engine], _TILED_LATENCY) * (_TWO_STAGES if stages > 1 else 1)

    epilogue = (m if m < tile_m else tile_m) * tile_n * result_size / rates.out_of_block
    waves = -(-units * cluster_m * cluster_n // side_by_side) or 1
    blocks = waves * (steps * step + epilogue) - epilogue  # nothing hides the last tile's epilogue
    l2 = units * steps * (a_rows * cluster_m + b_rows * cluster_n) * row / rates.l2
    results = batches * m * n
    dram = (batches * (m + n) * row_bytes + results * result_size * (1 - 1 / waves)) / rates.dram
    time: float = rates.launch + overlapped(blocks, l2, dram) + epilogue
    return time + extra_pass(4 * splits * results, rates) if splits > 1 else time
