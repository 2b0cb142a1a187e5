"""The time of Hopper's persistent kernel on dense or ragged rows, from the time of one step of a tile."""

import math
from dataclasses import dataclass
from typing import Any

from warpsmith._gemm.cost import overlapped


@dataclass(frozen=True, slots=True)
class Rates:
    """In microseconds, and in bytes for each microsecond."""

    launch: float
    cluster_launch: float  # more, for blocks in pairs
    second_pass: float
    partial_sums: float
    next_tile: float
    into_block: float
    out_of_block: float
    l2: float
    dram: float


def busy_groups(groups: int, m: int) -> float:
    """Their sizes are on the device, so this takes the rows to be dealt out at random."""
    return groups * -math.expm1(-m / groups) if groups > 1 else 1


def tiles_down(groups: int, m: int, height: int) -> float:
    """Uneven groups leave their last tiles half empty."""
    if groups == 1 or m == 0:
        return -(-m // height) or 1
    busy = busy_groups(groups, m)
    return max(busy, m / height + busy / 2)


def microseconds(
    call: Any,
    rates: Rates,
    shape: tuple[int, int, int, int],
    splits: int,
    steps: int,
    products: float,
    chain: float,
    token_bytes: float,
    weight_bytes: float,
    traffic: float = 1,
    result_size: int = 2,
) -> float:
    """`shape` is the count of groups, M, N and the steps of all splits. The rest is for one step.

    `products` is a tile's time on the units that a multiprocessor's blocks share, and `chain` its time if it had them
    to itself. The bytes are those of one token and of one row of weights.
    """
    groups, m, n, all_steps = shape
    tile_m, tile_n, cluster_m, cluster_n = call.tile_m, call.tile_n, call.cluster_m, call.cluster_n
    units = tiles_down(groups, m, tile_m * cluster_m) * -(-n // (tile_n * cluster_n)) * splits
    each = units * cluster_m * cluster_n / call.multiprocessors
    each = math.ceil(each) if groups == 1 or each < 3 else each + 0.5
    rounds = (
        math.ceil(each / (228 * 1024 // (call.smem_tier + 1024)))
        if each < 12
        else each / (228 * 1024 // (call.smem_tier + 1024))
    )
    tokens, weights = min(tile_m, m) * token_bytes * traffic, tile_n * weight_bytes * traffic

    shared = each * steps * overlapped(products, (tokens + weights) / rates.into_block)
    rows = min(tile_m, m / busy_groups(groups, m or 1))
    epilogue = rows * tile_n * (4 if splits > 1 else result_size) / rates.out_of_block
    blocks = overlapped(shared, rounds * steps * chain) + (rounds - 1) * (rates.next_tile + epilogue)
    l2 = units * steps * (tokens * cluster_m + weights * cluster_n) / rates.l2
    dram = (busy_groups(groups, m) * n * weight_bytes + m * token_bytes) * all_steps + m * n * result_size
    time: float = rates.launch + overlapped(blocks, l2, dram / rates.dram) + epilogue
    if cluster_m * cluster_n > 1:
        time += rates.cluster_launch
    return time + rates.second_pass + 4 * splits * m * n / rates.partial_sums if splits > 1 else time
