"""The time of a variant of the TF32 product, with the pass that repacks its operands."""

from typing import Any

from warpsmith._gemm.cost import extra_pass, product


def microseconds(call: Any) -> float:
    three = call.precision == "tf32x3"
    time = product(
        call, 1, call.M, call.N, 4 * call.K, call.splits, call.stages, 4, products=3 if three else 1, promotes=three
    )
    if call.engine == "wgmma":
        repacked = 4 * call.K * (call.M * call.a_copies + call.N * call.b_copies)
    else:
        repacked = 4 * call.K * call.M * call.swapped_copies if call.engine == "wgmma_swapped" else 0
    return time + extra_pass(2 * repacked) if repacked else time
