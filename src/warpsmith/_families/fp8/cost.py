"""The FP8 GEMMs, as the cost model sees them."""

from typing import Any

from warpsmith._families.gemm import cost
from warpsmith.generated.shared.gemm import STEP_BYTES


def gemm_of(call: Any, m: int, n: int, k: int) -> cost.Gemm:
    steps, size, activates = -(-k // STEP_BYTES), call.out_dtype.itemsize, bool(getattr(call, "activation", 0))
    return cost.Gemm(
        call.accumulation, call.E, m, n, steps, STEP_BYTES, STEP_BYTES, size, call.straddled, True, activates
    )


def ragged(call: Any) -> float:
    return cost.microseconds(call, gemm_of(call, call.M, call.N, call.K))


def microseconds(call: Any) -> float:
    """Of f8f8bf16_rowwise_batched. Copies of its spec name this function."""
    math, steps = "fast" if call.use_fast_accum else "promoted", -(-call.K // STEP_BYTES)
    return cost.microseconds(call, cost.Gemm(math, call.B or 1, call.B * call.M, call.N, steps, is_ragged=False))
