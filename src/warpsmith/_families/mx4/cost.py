"""The time of a variant of the MXFP4 product."""

from typing import Any

from warpsmith._families.gemm import rounds
from warpsmith._families.gemm.cost import product
from warpsmith.generated.shared.mx4 import PANEL_BYTES, PANEL_DEPTH, PANEL_ROWS

# Fitted on an H100, to models' layers and to random shapes.
_RATES = rounds.Rates(
    launch=6.18,
    cluster_launch=0,
    second_pass=1.89,
    partial_sums=2.63e6,
    next_tile=0.175,
    column=0.00392,
    padding=0.52,
    into_block=257e3,
    out_of_block=48.9e3,
    l2=7.68e6,
    dram=6.86e6,
)
# A panel's microseconds, and more for each token.
_BY_WARPS, _BY_WGMMA = (0.0694, 0.00548), (0.15, 0.00153)
_WAITING = 0.112  # in each step


def microseconds(call: Any) -> float:
    return ragged(call, call.E, call.M, call.N, call.K, call.splits)


def ragged(call: Any, groups: int, m: int, n: int, k: int, splits: int = 1) -> float:
    if call.engine != "wgmma_swapped":
        groups = min(groups, m) or 1
        return product(call, groups, -(-m // groups), n, 2 * k, splits, 1, 2)
    tile_m, panels, steps = call.tile_m, call.tile_n // PANEL_ROWS, -(-k // PANEL_DEPTH)
    # A group's last tile takes a narrower instruction.
    narrowest = tile_m // (2 if tile_m == 16 or tile_m * panels > 256 else 4)
    tokens = narrowest * rounds.tiles_down(groups, m, narrowest) / rounds.tiles_down(groups, m, tile_m)
    decoding, for_each_token = _BY_WARPS if tile_m == 16 else _BY_WGMMA
    panel = decoding + for_each_token * tokens
    token_bytes = 2 * PANEL_DEPTH * min(tokens / min(tile_m, m or 1), 1)
    step = rounds.Step(panels * panel, -(-panels // 2) * panel + _WAITING, token_bytes, PANEL_BYTES / PANEL_ROWS)
    return rounds.microseconds(call, _RATES, step, groups, m, n, steps, splits)
