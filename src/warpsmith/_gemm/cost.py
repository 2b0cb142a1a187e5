"""How long a variant of a matrix product will take. Only the order matters: the planner takes the lowest.

The first call in a bucket of sizes runs this for every variant, so it is flat arithmetic.
"""

from typing import Any

from warpsmith.generated.shared.gemm import STEP_BYTES

# In microseconds, and in bytes for each microsecond, as fitted to `warpsmith tune` on an H100.
LAUNCH = 5.5
_EXTRA_LAUNCH = 3.3
DRAM, L2, INTO_BLOCK, OUT_OF_BLOCK = 2.9e6, 7.5e6, 0.12e6, 0.022e6
_LOAD_LATENCY = 0.95
_WGMMA = 0.27  # one step of a 128 x 128 tile
_PROMOTION = 0.16  # what a warpgroup spends between steps, if it accumulates outside the tensor cores
_SPLITTING = 0.52  # the same, if it also splits A into high and low parts
_TILED = {"mma": 1.8, "mma16": 1.98, "plain": 14.4}  # one step of a 128 x 128 tile in the portable kernel
_TILED_LATENCY = 2.2

# Estimated, and not fitted.
_FRAGMENTS = 0.12  # what a warpgroup spends between steps, if it reads B into registers
_SWAPPED = 1.15  # a margin, so that the operands are swapped only for a clear gain
_TWO_STAGES = 0.75  # the share of a step that is left to the portable kernel, if its stores overlap its products


def overlapped(first: float, second: float, third: float = 0, fourth: float = 0) -> float:
    """Times that overlap well, but not perfectly."""
    return float((first**6 + second**6 + third**6 + fourth**6) ** (1 / 6))


def extra_pass(nbytes: int) -> float:
    return _EXTRA_LAUNCH + nbytes / DRAM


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
) -> float:
    """`call` has the variant's axes and the GPU's count of multiprocessors. Each batch has m rows."""
    tile_m, tile_n = call.tile_m, call.tile_n
    cluster_m, cluster_n, engine = call.cluster_m, call.cluster_n, call.engine
    units = batches * splits * -(-m // (tile_m * cluster_m)) * -(-n // (tile_n * cluster_n))
    steps = -(-row_bytes // (STEP_BYTES * splits))
    a_rows, b_rows = m if m < tile_m else tile_m, n if n < tile_n else tile_n
    area, side_by_side = tile_m * tile_n / 128**2 * products, call.multiprocessors

    if engine == "wgmma_swapped":
        a_rows *= 2 if products > 1 else 1
        between = _SPLITTING if products > 1 else _FRAGMENTS
        step = (
            overlapped(area * _WGMMA, area * _WGMMA / 2 + between, (a_rows + b_rows) * STEP_BYTES / INTO_BLOCK)
            * _SWAPPED
        )
    elif engine == "wgmma":
        b_rows *= 2 if products > 1 else 1
        between = _SPLITTING if products > 1 else _PROMOTION * tile_n / 128 * promotes
        tensor_cores, warpgroup = area * _WGMMA, area * _WGMMA * 64 / tile_m + between
        loads, latency = (a_rows + b_rows) * STEP_BYTES / INTO_BLOCK, _LOAD_LATENCY / stages
        step = overlapped(tensor_cores, warpgroup, loads, latency)
    else:
        side_by_side *= 2 if tile_m < 128 else 1
        step = overlapped(area * _TILED[engine], _TILED_LATENCY) * (_TWO_STAGES if stages > 1 else 1)

    epilogue = (m if m < tile_m else tile_m) * tile_n * result_size / OUT_OF_BLOCK
    waves = -(-units * cluster_m * cluster_n // side_by_side) or 1
    blocks = waves * (steps * step + epilogue) - epilogue  # nothing hides the last tile's epilogue
    l2 = units * steps * (a_rows * cluster_m + b_rows * cluster_n) * STEP_BYTES / L2
    results = batches * m * n
    dram = (batches * (m + n) * row_bytes + results * result_size * (1 - 1 / waves)) / DRAM
    time: float = LAUNCH + overlapped(blocks, l2, dram) + epilogue
    return time + extra_pass(4 * splits * results) if splits > 1 else time
