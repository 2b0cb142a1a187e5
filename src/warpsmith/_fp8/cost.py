"""The time of a variant of an FP8 product."""

from typing import Any

from warpsmith._gemm.cost import product
from warpsmith.generated.shared.gemm import STEP_BYTES


def microseconds(call: Any) -> float:
    promotes = not call.use_fast_accum
    return product(call, call.B, call.M, call.N, call.K, call.splits, call.stages, 2, products=1, promotes=promotes)


def ragged_microseconds(call: Any) -> float:
    return ragged(call, call.E, call.M, call.N, call.K, call.splits, call.out_dtype.itemsize)


def ragged(call: Any, groups: int, m: int, n: int, k: int, splits: int = 1, result_size: int = 2) -> float:
    """The groups' sizes are on the device, so this takes them to be even."""
    groups, promotes = min(groups, m) or 1, call.accumulation != "fast"
    stages = call.smem_tier // ((call.tile_m + call.tile_n) * STEP_BYTES) or 1
    return product(call, groups, -(-m // groups), n, k, splits, stages, result_size, products=1, promotes=promotes)
