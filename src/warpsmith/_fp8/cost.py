"""The time of a variant of the FP8 product."""

from typing import Any

from warpsmith._gemm.cost import product


def microseconds(call: Any) -> float:
    return product(call, call.B, row_bytes=call.K, result_size=2, products=1, promotes=not call.use_fast_accum)
