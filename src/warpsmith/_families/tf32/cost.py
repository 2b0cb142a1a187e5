"""The TF32 GEMM, with the pass that repacks its operands, as the cost model sees it."""

from typing import Any

from warpsmith._families.gemm import cost
from warpsmith.generated.shared.gemm import STEP_BYTES


def gemm_of(call: Any, m: int, n: int, k: int) -> cost.Gemm:
    in_parts, a_bytes, b_bytes, rows = STEP_BYTES << (call.precision == "tf32x3"), STEP_BYTES, STEP_BYTES, 0
    if call.engine == "wgmma":
        b_bytes, rows = in_parts, m * call.a_copies + n * call.b_copies
    elif call.engine == "wgmma_swapped":
        a_bytes, rows = in_parts, m * call.swapped_copies
    steps = -(-4 * k // STEP_BYTES)
    return cost.Gemm(call.precision, 1, m, n, steps, a_bytes, b_bytes, 4, call.straddled, repacked_bytes=8 * k * rows)


def microseconds(call: Any) -> float:
    return cost.microseconds(call, gemm_of(call, call.M, call.N, call.K))
