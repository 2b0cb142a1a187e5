"""How long a variant of a matrix product will take. Only the order matters: the planner takes the lowest.

The rates are fitted to `warpsmith tune` on an H100.
"""

from typing import Any, NamedTuple

from warpsmith._runtime.model import ceil_div

_STEP_BYTES = 128  # kStepBytes in templates/gemm/problem.h


class Rates(NamedTuple):
    """In microseconds, and in megabytes for each microsecond."""

    launch: float = 5.5
    dram: float = 2.9
    l2: float = 7.5
    into_block: float = 0.12
    out_of_block: float = 0.022
    load_latency: float = 0.95
    product: float = 0.27  # of one step of a 128 x 128 tile on Hopper's tensor cores
    adding_up: float = 0.16  # what a warpgroup spends between steps, if it sums outside the tensor cores
    splitting: float = 0.52  # the same, if it also splits A
    extra_pass: float = 3.3
    tiled_product: float = 1.8
    tiled_latency: float = 2.2


RATES = Rates()
_SLOWDOWN = {"mma": 1, "mma16": 1.1, "plain": 8}


class Work(NamedTuple):
    batches: int
    m: int
    n: int
    row_bytes: int
    result_size: int
    products: int
    sums_outside: bool


def fp8_microseconds(call: Any) -> float:
    work = Work(call.B, call.M, call.N, call.K, 2, 1, not call.use_fast_accum)
    return _product(call, work)


def tf32_microseconds(call: Any) -> float:
    three = call.precision == "tf32x3"
    time = _product(call, Work(1, call.M, call.N, 4 * call.K, 4, 3 if three else 1, three))
    copies = [(call.M, call.a_copies), (call.N, call.b_copies)] if call.engine == "wgmma" else []
    moved = sum(4 * call.K * rows * count for rows, count in copies)
    return time + (RATES.extra_pass + 2 * moved / 1e6 / RATES.dram if moved else 0)


def _product(tile: Any, work: Work) -> float:
    """`tile` has the variant's axes, and the GPU's count of multiprocessors."""
    down, across = ceil_div(work.m, tile.tile_m * tile.cluster_m), ceil_div(work.n, tile.tile_n * tile.cluster_n)
    units, cluster = work.batches * tile.splits * down * across, tile.cluster_m * tile.cluster_n
    steps = ceil_div(work.row_bytes, _STEP_BYTES * tile.splits)
    a_rows = min(work.m, tile.tile_m)
    b_rows = min(work.n, tile.tile_n) * (2 if work.products > 1 and tile.engine == "wgmma" else 1)

    writing = a_rows * tile.tile_n * work.result_size / 1e6 / RATES.out_of_block
    side_by_side = tile.multiprocessors * (2 if tile.engine != "wgmma" and tile.tile_m < 128 else 1)
    rounds = max(ceil_div(units * cluster, side_by_side), 1)
    blocks = rounds * (steps * _step(tile, work, a_rows + b_rows) + writing)
    l2 = units * steps * (a_rows * tile.cluster_m + b_rows * tile.cluster_n) * _STEP_BYTES / 1e6 / RATES.l2
    results = work.batches * work.m * work.n
    dram = (
        (work.batches * (work.m + work.n) * work.row_bytes + results * work.result_size * (1 - 1 / rounds))
        / 1e6
        / RATES.dram
    )
    partials = RATES.extra_pass + 4 * tile.splits * results / 1e6 / RATES.dram if tile.splits > 1 else 0
    # Nothing hides the last tile's writing.
    return float(RATES.launch + _slowest(blocks - writing, l2, dram) + writing + partials)


def _step(tile: Any, work: Work, rows: int) -> float:
    area = tile.tile_m * tile.tile_n / 128**2 * work.products
    if tile.engine != "wgmma":
        return _slowest(area * RATES.tiled_product * _SLOWDOWN[tile.engine], RATES.tiled_latency)
    groups, products = tile.tile_m // 64, area * RATES.product
    between = RATES.splitting if work.products > 1 else RATES.adding_up * tile.tile_n / 128 * work.sums_outside
    loads = rows * _STEP_BYTES / 1e6 / RATES.into_block
    return _slowest(products, products / groups + between, loads, RATES.load_latency / tile.stages)


def _slowest(*times: float) -> float:
    """Things that overlap well, but not perfectly."""
    return float(sum(time**6 for time in times) ** (1 / 6))
