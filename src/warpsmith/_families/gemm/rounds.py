"""The time of Hopper's persistent kernel on dense or ragged rows, from the time of one step of a tile."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

_SHARED_BYTES, _RESERVED_BYTES = 228 * 1024, 1024  # of a multiprocessor, and beside each block's


@dataclass(frozen=True, slots=True)
class Rates:
    """In microseconds, and in bytes for each microsecond. They are fitted to rank variants, and describe no GPU."""

    launch: float
    cluster_launch: float  # more, for blocks in pairs
    second_pass: float
    partial_sums: float
    next_tile: float
    column: float  # of the epilogue, however few its rows
    padding: float  # what a row past the edge costs TMA, beyond one that exists
    into_block: float
    out_of_block: float
    l2: float
    dram: float


class Step(NamedTuple):
    shared: float  # its time on the units that a multiprocessor's blocks share
    alone: float  # its time if the block had them to itself
    token_bytes: float
    weight_bytes: float  # for one column
    traffic: float = 1  # what those bytes cost


def busy_groups(groups: int, m: int) -> float:
    """Their sizes are on the device, so this takes the rows to be dealt out at random."""
    return groups * -math.expm1(-m / groups) if groups > 1 else 1


def tiles_down(groups: int, m: int, height: int) -> float:
    """Uneven groups leave their last tiles half empty."""
    if groups == 1 or m == 0:
        return -(-m // height) or 1
    busy = busy_groups(groups, m)
    return max(busy, m / height + busy / 2)


def _overlapped(*times: float) -> float:
    return float(sum(time**4 for time in times) ** (1 / 4))


def microseconds(
    call: Any, rates: Rates, step: Step, groups: int, m: int, n: int, steps: int, splits: int, result_size: int = 2
) -> float:
    """`call` has the variant's axes and the GPU's count of multiprocessors. The splits share the steps."""
    tile_m, tile_n, cluster_m, cluster_n = call.tile_m, call.tile_n, call.cluster_m, call.cluster_n
    down, across = tiles_down(groups, m, tile_m * cluster_m), -(-n // (tile_n * cluster_n)) or 1
    units, own_steps, busy = down * across * splits, -(-steps // splits), busy_groups(groups, m or 1)
    # A multiprocessor's tiles, and in how many rounds its blocks take them. Many ragged ones are known only roughly.
    tiles = units * cluster_m * cluster_n / call.multiprocessors
    tiles = math.ceil(tiles) if groups == 1 or tiles < 3 else tiles + 0.5
    rounds = tiles / (_SHARED_BYTES // (call.smem_tier + _RESERVED_BYTES))
    rounds = math.ceil(rounds) if groups == 1 or rounds < 3 else rounds

    box_rows = tile_m if cluster_n > 1 else min(tile_m, m)
    tokens, weights = box_rows * step.token_bytes * step.traffic, tile_n * step.weight_bytes * step.traffic
    empty_rows = 0 if groups > 1 else min(box_rows, max((down * cluster_m - 1) * tile_m + box_rows - m, 0))
    empty = empty_rows * step.token_bytes + min(tile_n, across * cluster_n * tile_n - n) * step.weight_bytes
    loads = (tokens + weights + empty * rates.padding / (tiles or 1)) / rates.into_block
    epilogue = tile_n * (rates.column + min(tile_m, m / busy) * (4 if splits > 1 else result_size) / rates.out_of_block)
    blocks = own_steps * _overlapped(tiles * step.shared, tiles * loads, rounds * step.alone)
    blocks += (rounds - 1) * (rates.next_tile + epilogue)

    l2 = units * own_steps * (tokens * cluster_m + weights * cluster_n) / rates.l2
    dram = ((busy * n * step.weight_bytes + m * step.token_bytes) * steps + m * n * result_size) / rates.dram
    time: float = (
        rates.launch + rates.cluster_launch * (cluster_m * cluster_n > 1) + _overlapped(blocks, l2, dram) + epilogue
    )
    return time + rates.second_pass + 4 * splits * m * n / rates.partial_sums if splits > 1 else time
