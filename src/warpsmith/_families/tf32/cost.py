"""The time of a variant of the TF32 product, with the pass that repacks its operands.

The first call in a bucket of sizes runs this for every variant, so it is flat arithmetic.
"""

from dataclasses import dataclass
from math import hypot
from typing import Any

from warpsmith._families.gemm.cost import product
from warpsmith.generated.shared.gemm import STEP_BYTES


@dataclass(frozen=True, slots=True)
class _Rates:
    """In microseconds, and in bytes for each microsecond. Fitted to some hundreds of random shapes on an H100."""

    launch: float
    repack_launch: float
    between_passes: float  # the traffic of the repacking pass, and of partial sums
    dram: float
    l2: float
    into_block: float
    wgmma: float  # one warpgroup's step of 256 columns
    between_steps: float
    straddling: tuple[float, float, float]  # what loads cost, by the spec's `straddled`


_RATES = {
    "tf32": _Rates(6.42, 1.16, 3.67e6, 3.12e6, 6.92e6, 0.134e6, 0.271, 0.058, (1, 1.08, 1.44)),
    "tf32x3": _Rates(7.08, 2.06, 5.14e6, 2.48e6, 9.12e6, 0.0478e6, 0.854, 0.126, (1, 1.01, 1.1)),
}
_CLUSTER_LAUNCH, _SECOND_PASS, _EACH_SPLIT, _NEXT_TILE = 0.3, 2.0, 0.093, 0.53
_LOAD_LATENCY = 0.87
_OUT_OF_BLOCK = 0.047e6
_SWAPPED = 1.13  # what products cost with the operands swapped


def microseconds(call: Any) -> float:
    m, n, k, splits, planes = call.M, call.N, call.K, call.splits, 2 if call.precision == "tf32x3" else 1
    if call.engine in ("mma", "plain"):
        return product(call, 1, m, n, 4 * k, splits, call.stages, 4, products=2 * planes - 1)
    tile_m, tile_n, cluster_m, cluster_n = call.tile_m, call.tile_n, call.cluster_m, call.cluster_n
    rates, rows = _RATES[call.precision], m if m < tile_m else tile_m
    row_bytes = STEP_BYTES * rates.straddling[call.straddled]
    # TMA takes as long over rows past the end, unless the box leaves them out.
    a_bytes, b_bytes = (tile_m if cluster_n > 1 else rows) * row_bytes, tile_n * row_bytes
    if call.engine == "wgmma":
        warpgroups, each = -(-rows // 64), tile_n / 256 * rates.wgmma
        b_bytes *= planes
        repacked = m * call.a_copies + n * call.b_copies
    else:
        warpgroups, each = tile_n // 64, tile_m / 256 * rates.wgmma * _SWAPPED
        a_bytes *= planes
        b_bytes = b_bytes if call.transpose_b else tile_n * STEP_BYTES
        repacked = m * call.swapped_copies

    loads, latency = (a_bytes + b_bytes) / rates.into_block, _LOAD_LATENCY / call.stages
    step = ((warpgroups * each) ** 6 + (each + rates.between_steps) ** 6 + loads**6 + latency**6) ** (1 / 6)
    steps = -(-4 * k // (STEP_BYTES * splits))
    units = splits * -(-m // (tile_m * cluster_m)) * -(-n // (tile_n * cluster_n))
    waves = -(-units * cluster_m * cluster_n // call.multiprocessors) or 1
    epilogue = 4 * rows * tile_n / _OUT_OF_BLOCK
    blocks = waves * (steps * step + epilogue + _NEXT_TILE) - epilogue  # nothing hides the last tile's epilogue
    l2 = units * steps * (a_bytes * cluster_m + b_bytes * cluster_n) / rates.l2
    dram = 4 * ((m + n) * k + m * n * (1 - 1 / waves)) / rates.dram
    time: float = rates.launch + (hypot(blocks, l2) ** 6 + dram**6) ** (1 / 6) + epilogue
    if cluster_m * cluster_n > 1:
        time += _CLUSTER_LAUNCH
    if splits > 1:
        time += _SECOND_PASS + splits * (_EACH_SPLIT + 4 * m * n / rates.between_passes)
    if repacked:
        time += rates.repack_launch + 8 * k * repacked / rates.between_passes
    return time
