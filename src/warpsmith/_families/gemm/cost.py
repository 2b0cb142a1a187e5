"""How long the portable kernel takes, or a batched FP8 product. Only the order matters: the planner takes the lowest.

The first call in a bucket of sizes runs this for every variant, so it is flat arithmetic.
"""

from typing import Any

from warpsmith.generated.shared.gemm import STEP_BYTES

# In microseconds, and in bytes for each microsecond. Fitted to timings on an H100.
_LAUNCH, _SECOND_PASS = 5.5, 3.3
_DRAM, _L2, _INTO_BLOCK, _OUT_OF_BLOCK = 2.9e6, 7.5e6, 0.12e6, 0.022e6
_LOAD_LATENCY = 0.95
_WGMMA = 0.27  # one step of a 128 x 128 tile
_PROMOTION = 0.16  # what a warpgroup spends between steps, if it accumulates outside the tensor cores
_TILED = {"mma": 1.8, "mma16": 1.98, "plain": 14.4}  # one step of a 128 x 128 tile in the portable kernel
_TILED_LATENCY = 2.2
_TWO_STAGES = 0.75  # the share of a step that is left to the portable kernel, if its stores overlap its products


def _overlapped(first: float, second: float, third: float = 0, fourth: float = 0) -> float:
    """Times that overlap well, but not perfectly."""
    return float((first**6 + second**6 + third**6 + fourth**6) ** (1 / 6))


def product(
    call: Any,
    batches: int,
    m: int,
    n: int,
    row_bytes: int,
    splits: int,
    stages: int,
    result_size: int,
    products: int = 1,
    promotes: bool = False,
) -> float:
    """`call` has the variant's axes and the GPU's count of multiprocessors. Each batch has m rows."""
    tile_m, tile_n = call.tile_m, call.tile_n
    cluster_m, cluster_n, engine = call.cluster_m, call.cluster_n, call.engine
    units = batches * splits * -(-m // (tile_m * cluster_m)) * -(-n // (tile_n * cluster_n))
    steps = -(-row_bytes // (STEP_BYTES * splits))
    a_rows, b_rows = m if m < tile_m else tile_m, n if n < tile_n else tile_n
    area, side_by_side = tile_m * tile_n / 128**2 * products, call.multiprocessors

    if engine == "wgmma":
        warpgroup = area * _WGMMA * 64 / tile_m + _PROMOTION * tile_n / 128 * promotes
        loads = (a_rows + b_rows) * STEP_BYTES / _INTO_BLOCK
        step = _overlapped(area * _WGMMA, warpgroup, loads, _LOAD_LATENCY / stages)
    else:
        side_by_side *= 2 if tile_m < 128 else 1
        step = _overlapped(area * _TILED[engine], _TILED_LATENCY) * (_TWO_STAGES if stages > 1 else 1)

    epilogue = a_rows * tile_n * result_size / _OUT_OF_BLOCK
    waves = -(-units * cluster_m * cluster_n // side_by_side) or 1
    blocks = waves * (steps * step + epilogue) - epilogue  # nothing hides the last tile's epilogue
    l2 = units * steps * (a_rows * cluster_m + b_rows * cluster_n) * STEP_BYTES / _L2
    results = batches * m * n
    dram = (batches * (m + n) * row_bytes + results * result_size * (1 - 1 / waves)) / _DRAM
    time: float = _LAUNCH + _overlapped(blocks, l2, dram) + epilogue
    return time + _SECOND_PASS + 4 * splits * results / _DRAM if splits > 1 else time
