"""The time of a variant of the MXFP4 product."""

from typing import Any

from warpsmith._gemm import rounds
from warpsmith._gemm.cost import product
from warpsmith.generated.shared.mx4 import PANEL_BYTES, PANEL_DEPTH, PANEL_ROWS

# Fitted to every variant's time on an H100, for seeded random shapes.
_RATES = rounds.Rates(5.5, 0, 1.5, 2e6, 0.3, 0.12e6, 0.03e6, 7.5e6, 3e6)
# A panel's microseconds, and more for each token: by warps, and by wgmma.
_PANELS = {True: (0.1, 0.002), False: (0.14, 0.002)}
_WAITING = (0.06,)  # in each step


def microseconds(call: Any) -> float:
    return ragged(call, call.E, call.M, call.N, call.K, call.splits)


def ragged(call: Any, groups: int, m: int, n: int, k: int, splits: int = 1) -> float:
    if call.engine != "wgmma_swapped":
        groups = min(groups, m) or 1
        return product(call, groups, -(-m // groups), n, 2 * k, splits, 1, 2, products=1, promotes=False)
    tile_m, panels, steps = call.tile_m, call.tile_n // PANEL_ROWS, -(-k // PANEL_DEPTH)
    # A group's last tile takes a narrower instruction.
    narrowest = tile_m // (2 if tile_m == 16 or tile_m * panels > 256 else 4)
    tokens = narrowest * rounds.tiles_down(groups, m, narrowest) / rounds.tiles_down(groups, m, tile_m)
    decoding, for_each_token = _PANELS[tile_m == 16]
    panel = decoding + for_each_token * tokens
    return rounds.microseconds(
        call,
        _RATES,
        (groups, m, n, steps),
        splits,
        -(-steps // splits),
        panels * panel,
        -(-panels // 2) * panel + _WAITING[0],
        2 * PANEL_DEPTH * tokens / min(tile_m, m or 1),
        PANEL_BYTES / PANEL_ROWS,
    )
