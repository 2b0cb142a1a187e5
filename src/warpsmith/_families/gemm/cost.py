"""How long a variant of a GEMM takes. The planner takes the lowest, so mostly the order matters.

One model serves every format and engine. `demands_of` counts what a variant asks of the hardware, and `time_for` weighs
that with rates, which are data: rates/TARGET.json, as `python -m benchmarks.fit` writes it. The first call in a bucket
of sizes runs both for every variant, so they are flat arithmetic.
"""

import json
import math
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from warpsmith.generated.shared.gemm import STEP_BYTES

RATES = Path(__file__).with_name("rates")
_FITTED_FIRST = "sm_90a"  # its rates stand in for those of a GPU that has none
_SM_BYTES, _RESERVED_BYTES = 228 * 1024, 1024  # of shared memory, and beside each block's
_BAND, _MOST_STAGES, _LARGEST_CLUSTER = 64, 16, 8
# How much longer an engine takes where nobody timed it, beside the GPU's own MMA instruction.
_UNTIMED = {"mma16": 2, "plain": 4}
KERNELS = {"wgmma": "wgmma", "wgmma_pingpong": "wgmma", "wgmma_swapped": "swapped"}  # any other engine is "tiled"


class Gemm(NamedTuple):
    math: str  # names its rates
    groups: int
    m: int  # of all groups together
    n: int
    steps: int  # along K
    a_bytes: float = STEP_BYTES  # for one row and one step
    b_bytes: float = STEP_BYTES
    out_bytes: float = 2  # for one accumulator
    straddled: int = 0  # 1 if rows start inside cache lines, and 2 if inside their sectors
    is_ragged: bool = True  # or else the groups are equal
    activates: float = 0  # the epilogue's work, in activations
    repacked_bytes: float = 0  # that a pass before it moves

    @property
    def has_uneven_groups(self) -> bool:
        return self.is_ragged and self.groups > 1


class Demands(NamedTuple):
    """Of the busiest SM, or in bytes of the whole GPU. Rates holds the microseconds for one of each."""

    # The tensor cores, which an SM's blocks share.
    bands: Any  # of 64 rows, or with swapped operands columns, for one step
    band_columns: Any
    # One warpgroup, which waits for its own instructions.
    steps: Any
    own_columns: Any
    # The way into shared memory.
    sm_bytes: Any
    straddled_bytes: Any
    round_trips: Any  # one for each filling of the ring
    l2_bytes: Any
    dram_bytes: Any
    # What nothing hides.
    launches: Any
    tiles: Any
    epilogue_columns: Any
    activated_columns: Any
    stored_bytes: Any
    clusters: Any
    cluster_splits: Any
    exchanged_bytes: Any
    passes: Any
    pass_bytes: Any


class Rates(NamedTuple):
    microseconds: Demands
    factors: dict[str, float]  # for the tensor cores' time, by tile_of(); any other has 1


def tile_of(variant: Any) -> str:
    return f"{variant.engine} {variant.tile_m}x{variant.tile_n} {variant.smem_tier // 1024}KiB"


def rates_name(math_name: str, engine: str) -> str:
    return f"{math_name} {KERNELS.get(engine, 'tiled')}"


def _busy_groups(gemm: Gemm) -> float:
    """Ragged sizes are on the device, so this takes the rows to be dealt out at random."""
    return gemm.groups * -math.expm1(-gemm.m / gemm.groups) if gemm.has_uneven_groups else gemm.groups


def _tiles_down(gemm: Gemm, busy: float, height: int) -> float:
    """Uneven groups leave their last tiles half empty."""
    if gemm.has_uneven_groups:
        return max(busy, gemm.m / height + busy / 2, 1)
    return gemm.groups * -(-gemm.m // (gemm.groups * height)) or 1


def demands_of(variant: Any, gemm: Gemm) -> Demands:
    """`variant` has the axes of a tile set, and the GPU's count of multiprocessors."""
    engine, tile_m, tile_n, splits = variant.engine, variant.tile_m, variant.tile_n, variant.splits
    cluster_m, cluster_n, sms = variant.cluster_m, variant.cluster_n, variant.multiprocessors
    is_hopper, busy, is_exact = engine in KERNELS, _busy_groups(gemm) or 1, not gemm.has_uneven_groups
    in_cluster = is_hopper and cluster_m * cluster_n == 1 and 1 < splits <= _LARGEST_CLUSTER
    cluster = splits if in_cluster else cluster_m * cluster_n
    down, across = _tiles_down(gemm, busy, tile_m * cluster_m), -(-gemm.n // (tile_n * cluster_n)) or 1
    blocks, steps = down * across * splits * cluster_m * cluster_n, -(-gemm.steps // splits)
    resident = _SM_BYTES // (variant.smem_tier + _RESERVED_BYTES) if is_hopper else 1 + (tile_m < 128)
    if cluster > 2:  # it lies in one GPC, and those have 12 to 18 SMs
        sms -= sms // (11 if cluster % 4 == 0 else 8)
    tiles = math.ceil(blocks / sms) if is_exact or blocks < 3 * sms else blocks / sms + 0.5
    rounds = math.ceil(tiles / resident) if is_exact or tiles < 3 * resident else tiles / resident

    rows = min(tile_m, gemm.m / busy)
    loaded_rows = min(tile_m, gemm.m if is_exact else 2 * gemm.m / gemm.groups + 16)
    if engine == "wgmma_swapped":
        strip = max(tile_m // 4, 8)  # a group's last tile takes a narrower instruction
        bands, width = tile_n // _BAND, min(strip * -(-rows // strip), tile_m) if down <= busy else tile_m
        own_bands, loaded_rows = 1 + (bands == 4), min(loaded_rows, max(width, 16))
    elif is_hopper and not (cluster_m > 1 or engine == "wgmma_pingpong"):  # a warpgroup with no rows is idle
        bands = -(-rows // _BAND) if is_exact else _tiles_down(gemm, busy, _BAND) / down
        width, own_bands = tile_n, 1 + (tile_m == 256)
    else:
        bands, width = tile_m / _BAND, tile_n
        own_bands = bands if engine == "wgmma_pingpong" else 1 + (tile_m == 256)
    a_bytes, b_bytes = loaded_rows * gemm.a_bytes, tile_n * gemm.b_bytes
    stages = min(getattr(variant, "stages", _MOST_STAGES), variant.smem_tier / (tile_m * gemm.a_bytes + b_bytes))
    received = tiles * steps * (a_bytes + b_bytes)
    epilogues = 1 if engine == "wgmma_pingpong" else rounds
    columns = epilogues * own_bands * width * (max(bands, 1) if engine == "wgmma" else 1)
    two_passes, results = splits > 1 and not in_cluster, gemm.m * gemm.n
    return Demands(
        tiles * steps * bands,
        tiles * steps * bands * width,
        rounds * steps,
        rounds * steps * own_bands * width,
        received,
        received * gemm.straddled**2,
        rounds * steps / stages,
        blocks * steps * (a_bytes / cluster_n + b_bytes / cluster_m) * (1 + gemm.straddled / 2),
        (busy * gemm.n * gemm.b_bytes + gemm.m * gemm.a_bytes) * gemm.steps + results * gemm.out_bytes / 2,
        1,
        rounds,
        columns,
        columns * gemm.activates,
        epilogues * rows * tile_n * (4 if two_passes else gemm.out_bytes),
        cluster.bit_length() - 1,
        rounds * splits * in_cluster,
        rounds * in_cluster * 4 * max(rows, 16) * tile_n,
        two_passes + (gemm.repacked_bytes > 0),
        two_passes * 8 * splits * results + gemm.repacked_bytes,
    )


def time_for(demands: Demands, rates: Demands, factor: Any = 1) -> Any:
    """In microseconds. It takes numbers, or for the fit tensors of them."""
    spent = [demand * rate for demand, rate in zip(demands, rates, strict=True)]
    bands, band_columns, steps, own_columns, sm_bytes, straddled_bytes, round_trips, l2, dram, *unhidden = spent
    computing = factor**6 * ((bands + band_columns) ** 6 + (steps + own_columns) ** 6)
    # A norm and not the largest, since these overlap well but not perfectly.
    overlapped = computing + (sm_bytes + straddled_bytes) ** 6 + round_trips**6 + l2**6 + dram**6
    return overlapped ** (1 / 6) + sum(unhidden)


@cache
def _rates_on(target: str) -> dict[str, Rates]:
    is_fitted = (path := RATES / f"{target}.json").is_file()
    stored = json.loads((path if is_fitted else path.with_stem(_FITTED_FIRST)).read_text("utf-8"))["rates"]
    # Tiles compare otherwise on another GPU: Hopper, for one, only emulates the warp-level FP8 instruction.
    return {
        name: Rates(Demands(**own["microseconds"]), own["factors"] if is_fitted else {}) for name, own in stored.items()
    }


def _splits_in_vain(call: Any, gemm: Gemm) -> bool:
    """Each split would have hardly a step, or fewer splits fill the GPU four times over."""
    tiles = gemm.m * gemm.n / (call.tile_m * call.tile_n)
    return bool(call.splits > max(gemm.steps / 3, 2) or (call.splits - 1) * tiles > 4 * call.multiprocessors)


def microseconds(call: Any, gemm: Gemm) -> float:
    if call.splits > 1 and _splits_in_vain(call, gemm):
        return math.inf
    rates, factors = _rates_on(call.target.name)[rates_name(gemm.math, call.engine)]
    factor = factors.get(tile_of(call))
    time: float = time_for(demands_of(call, gemm), rates, factor or 1)
    return time if factor else time * _UNTIMED.get(call.engine, 1)


def dense_gemm(call: Any, m: int, n: int, k: int) -> Gemm:
    """A user's spec may have no groups, and its epilogue is taken to be as heavy as an activation."""
    groups, activates = getattr(call, "E", 1), bool(getattr(call, "activation", True))
    gemm = Gemm("dense", groups, m, n, -(-2 * k // STEP_BYTES), straddled=call.straddled, activates=activates)
    batches = getattr(call, "B", 1)
    return gemm._replace(groups=batches, m=batches * m, is_ragged=False) if batches > 1 else gemm


def dense(call: Any) -> float:
    return microseconds(call, dense_gemm(call, call.M, call.N, call.K))
