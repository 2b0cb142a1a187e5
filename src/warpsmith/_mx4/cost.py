"""The time of a variant of the MXFP4 product. Hopper's steps are estimated from their instructions, not fitted."""

from typing import Any

from warpsmith._gemm import cost
from warpsmith.generated.shared.mx4 import PANEL_BYTES, PANEL_DEPTH, PANEL_ROWS

# For one step, in microseconds.
_DECODING = 0.14  # of a panel, by one warpgroup
_PRODUCTS = 0.0024  # of a panel, for each token
_WAITING = 0.07  # for the stage, and for the last product


def microseconds(call: Any) -> float:
    return ragged(call, call.E, call.M, call.N, call.K, call.splits)


def ragged(call: Any, groups: int, m: int, n: int, k: int, splits: int = 1) -> float:
    groups, tile_m, panels = min(groups, m) or 1, call.tile_m, call.tile_n // PANEL_ROWS
    if call.engine != "wgmma_swapped":
        return cost.product(call, groups, -(-m // groups), n, 2 * k, splits, 1, 2, products=1, promotes=False)
    # Uneven groups leave their last tiles half empty.
    down = -(-m // tile_m) if groups == 1 else max(groups, m // tile_m + groups // 2)
    units, steps = down * -(-n // call.tile_n) * splits, -(-k // (PANEL_DEPTH * splits))
    stage = panels * PANEL_BYTES + 2 * PANEL_DEPTH * min(tile_m, m)
    warpgroup = -(-panels // 2) * (_DECODING + _PRODUCTS * tile_m) + _WAITING
    step = cost.overlapped(warpgroup, panels * tile_m * _PRODUCTS, stage / cost.RATES.into_block)
    epilogue = 2 * min(tile_m, m) * call.tile_n / cost.RATES.out_of_block
    blocks = -(-units // call.multiprocessors) * (steps * step + epilogue)
    dram = groups * n * k * PANEL_BYTES / (PANEL_ROWS * PANEL_DEPTH) + 2 * m * (n + k)
    time = cost.RATES.launch + cost.overlapped(blocks, units * steps * stage / cost.RATES.l2, dram / cost.RATES.dram)
    return time + cost.extra_pass(4 * splits * m * n) if splits > 1 else time
