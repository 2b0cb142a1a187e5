"""The time of a variant of an FP8 product."""

from typing import Any

from warpsmith._families.gemm import rounds
from warpsmith._families.gemm.cost import product
from warpsmith.generated.shared.gemm import STEP_BYTES

# Fitted on an H100, to models' layers and to random shapes other than those of benchmarks/shapes.py.
_RATES = rounds.Rates(
    launch=5.01,
    cluster_launch=0.363,
    second_pass=2.6,
    partial_sums=3.81e6,
    next_tile=1.04,
    column=0.00874,
    padding=0.404,
    into_block=401e3,
    out_of_block=194e3,
    l2=7.56e6,
    dram=3.71e6,
)
# A step's microseconds for each column of a warpgroup: on the tensor cores, and alone. And what any step takes alone.
_STEPS = {
    "fast": (0.00128, 0.000243, 0.0679),
    "promoted": (0.00123, 0.000608, 0.0568),
    "block_scaled": (0.0015, 0.000062, 0.138),
}
_TRAFFIC = (1, 1.3, 2.24)  # by the spec's `straddled`


def microseconds(call: Any) -> float:
    promotes = not call.use_fast_accum
    return product(call, call.B, call.M, call.N, call.K, call.splits, call.stages, 2, promotes=promotes)


def ragged_microseconds(call: Any) -> float:
    return ragged(call, call.E, call.M, call.N, call.K, call.splits, call.out_dtype.itemsize, call.straddled)


def ragged(
    call: Any, groups: int, m: int, n: int, k: int, splits: int = 1, result_size: int = 2, straddled: int = 0
) -> float:
    if call.engine != "wgmma":
        groups, stages = min(groups, m) or 1, call.smem_tier // ((call.tile_m + call.tile_n) * STEP_BYTES) or 1
        return product(call, groups, -(-m // groups), n, k, splits, stages, result_size)
    shared, alone, waiting = _STEPS[call.accumulation]
    # A warpgroup with no rows leaves the tensor cores to the other.
    warpgroups = (
        rounds.tiles_down(groups, m, 64) / rounds.tiles_down(groups, m, call.tile_m)
        if groups > 1
        else 1 + (min(m, call.tile_m) > 64)
    )
    if call.cluster_m > 1 and m > 64 * groups:  # a block waits for its partner
        warpgroups = call.tile_m // 64
    step = rounds.Step(
        warpgroups * call.tile_n * shared, call.tile_n * alone + waiting, STEP_BYTES, STEP_BYTES, _TRAFFIC[straddled]
    )
    return rounds.microseconds(call, _RATES, step, groups, m, n, -(-k // STEP_BYTES), splits, result_size)
