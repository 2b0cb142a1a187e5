"""The time of a variant of an FP8 product."""

from typing import Any

from warpsmith._gemm import rounds
from warpsmith._gemm.cost import product
from warpsmith.generated.shared.gemm import STEP_BYTES

# Fitted to every variant's time on an H100, for seeded random shapes.
_RATES = rounds.Rates(5.5, 0.3, 1.5, 2e6, 0.3, 0.12e6, 0.03e6, 7.5e6, 3e6)
# A step's microseconds for each column of a warpgroup: on the tensor cores, and alone. And what any step takes alone.
_STEPS = {"fast": (0.0012, 0.0012, 0.05), "promoted": (0.0013, 0.0014, 0.08), "block_scaled": (0.0013, 0.0015, 0.09)}
_TRAFFIC = (1, 1.3, 1.8)  # by the spec's `straddled`


def microseconds(call: Any) -> float:
    promotes = not call.use_fast_accum
    return product(call, call.B, call.M, call.N, call.K, call.splits, call.stages, 2, products=1, promotes=promotes)


def ragged_microseconds(call: Any) -> float:
    return ragged(call, call.E, call.M, call.N, call.K, call.splits, call.out_dtype.itemsize, call.straddled)


def ragged(
    call: Any, groups: int, m: int, n: int, k: int, splits: int = 1, result_size: int = 2, straddled: int = 0
) -> float:
    if call.engine != "wgmma":
        groups, stages = min(groups, m) or 1, call.smem_tier // ((call.tile_m + call.tile_n) * STEP_BYTES) or 1
        return product(call, groups, -(-m // groups), n, k, splits, stages, result_size, products=1, promotes=True)
    shared, alone, waiting = _STEPS[call.accumulation]
    # A warpgroup with no rows leaves the tensor cores to the other.
    warpgroups = (
        rounds.tiles_down(groups, m, 64) / rounds.tiles_down(groups, m, call.tile_m)
        if groups > 1
        else 1 + (min(m, call.tile_m) > 64)
    )
    steps = -(-k // STEP_BYTES)
    return rounds.microseconds(
        call,
        _RATES,
        (groups, m, n, steps),
        splits,
        -(-steps // splits),
        warpgroups * call.tile_n * shared,
        call.tile_n * alone + waiting,
        STEP_BYTES,
        STEP_BYTES,
        _TRAFFIC[straddled],
        result_size,
    )
