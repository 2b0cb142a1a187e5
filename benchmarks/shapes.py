"""Products that no tile and no cost model was fitted to, beside cuBLAS and beside our own best variant."""

import random
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import torch

import warpsmith as ws
from benchmarks import fp8, tf32
from benchmarks.timing import PARTS, Call, Floor, Row, compare
from warpsmith._core.runtime.devices import gpu
from warpsmith._core.runtime.operator import OPERATORS
from warpsmith._core.timing import DeviceTimer

RANDOM_SHAPES = 40
AWKWARD = [(200, 6144, 4096), (16, 4096, 4096), (8192, 256, 13), (512, 1024, 32768), (3000, 3000, 3000)]  # M, N, K
_CHOSEN = ("engine", "tile_m", "tile_n", "cluster_m", "cluster_n", "smem_tier", "splits")


def _shapes() -> list[tuple[int, int, int]]:
    """Log-uniform. N and K are multiples of 16, as cuBLAS needs for FP8."""
    draw = random.Random(0).uniform
    sizes = [(2 ** draw(0, 13), 2 ** draw(3, 9.5), 2 ** draw(3, 9.5)) for _ in range(RANDOM_SHAPES)]
    return [*AWKWARD, *((int(m), 16 * int(n), 16 * int(k)) for m, n, k in sizes)]


def _beside_the_best(row: Row, op: str, call: Call) -> Row:
    tiles = {tuple(variant[axis] for axis in _CHOSEN) for variant in OPERATORS[op].variants(gpu(0).target)}
    timer, timings = DeviceTimer(), {}
    for tile in sorted(tiles):
        # A rule that leaves the tile out at these sizes raises ValueError.
        with ws.force_variant(**dict(zip(_CHOSEN, tile, strict=True))), suppress(ValueError):
            call()
            timings[tile] = timer.microseconds(call, 5)
    best = dict(zip(_CHOSEN, min(timings, key=timings.__getitem__), strict=True))

    def forced() -> object:
        with ws.force_variant(**best):
            return call()

    peers = {" ".join(map(str, best.values())): forced}
    return compare(PARTS, f"the planner's choice, {row.series} {row.workload}", row.floor, call, peers, fp8.TOLERANCE)


def _products() -> Iterator[tuple[Row, str, Call]]:
    for index, (m, n, k) in enumerate(_shapes()):
        if k % 16 == 0:
            xq, wq, x_scale, w_scale = (each[0] for each in fp8.operands_of(1, m, n, k))
            ours: Call = partial(ws.fp8_mm, xq, wq, x_scale, w_scale)
            peer = partial(torch._scaled_mm, xq, wq.T, x_scale[:, None], w_scale[None], out_dtype=torch.bfloat16)
            floor = Floor((m + n) * k + 2 * m * n, fp8_flops=2 * m * n * k)
            yield compare("any FP8", f"{m}x{n}x{k}", floor, ours, {"_scaled_mm": peer}, fp8.TOLERANCE), "fp8_mm", ours
        for precision in tf32.PEER_SETTINGS:
            for transposed in (False, True) if index < len(AWKWARD) else (index % 2 == 1,):
                row, ours = tf32.product_row(f"any {precision}", m, n, k, precision, transposed)
                yield row, "tf32_mm", ours


def rows() -> Iterator[Row]:
    yield from (row for row, _, _ in _products())
    with ws.force_variant(engine="mma"):
        yield from (tf32.product_row("portable tf32", 4096, 4096, 4096, "tf32", each)[0] for each in (False, True))


def planner_rows() -> Iterator[Row]:
    return (_beside_the_best(*each) for each in _products())
