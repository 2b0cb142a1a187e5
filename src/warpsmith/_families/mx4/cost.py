"""The MXFP4 GEMM, as the cost model sees it."""

from typing import Any

from warpsmith._families.gemm import cost
from warpsmith.generated.shared.gemm import PANEL_DEPTH, PANEL_ROWS
from warpsmith.generated.shared.mx4 import PANEL_BYTES


def gemm_of(call: Any, m: int, n: int, k: int) -> cost.Gemm:
    steps = -(-k // PANEL_DEPTH)
    return cost.Gemm(
        "mxfp4", call.E, m, n, steps, 2 * PANEL_DEPTH, PANEL_BYTES / PANEL_ROWS, activates=bool(call.activation)
    )


def ragged(call: Any) -> float:
    return cost.microseconds(call, gemm_of(call, call.M, call.N, call.K))
