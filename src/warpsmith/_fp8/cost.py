"""The time of a variant of an FP8 product."""

from typing import Any

from warpsmith._gemm.cost import product
from warpsmith.generated.shared.gemm import STEP_BYTES


def microseconds(call: Any) -> float:
    promotes = not call.use_fast_accum
    return product(call, call.B, call.M, call.stages, row_bytes=call.K, result_size=2, products=1, promotes=promotes)


def ragged_microseconds(call: Any) -> float:
    """The groups' sizes are on the device, so this takes them to be even."""
    groups = min(call.E, call.M) or 1
    stages = call.smem_tier // ((call.tile_m + call.tile_n) * STEP_BYTES) or 1
    size, promotes = call.out_dtype.itemsize, call.accumulation != "fast"
    return product(
        call, groups, -(-call.M // groups), stages, row_bytes=call.K, result_size=size, products=1, promotes=promotes
    )
