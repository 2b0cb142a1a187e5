"""GEMMs that no tile and no rate was fitted to, beside each format's peers and beside our own best variant."""

import random
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import torch

import warpsmith as ws
from benchmarks import fp8, fp8_models, llm, tf32
from benchmarks.timing import PARTS, Call, Floor, Row, compare
from warpsmith._core.runtime.devices import gpu
from warpsmith._core.runtime.operator import OPERATORS
from warpsmith._core.timing import DeviceTimer

RANDOM_SHAPES = 60
AWKWARD = [(200, 6144, 4096), (16, 4096, 4096), (8192, 256, 13), (512, 1024, 32768), (3000, 3000, 3000)]  # M, N, K
_CHOSEN = ("engine", "tile_m", "tile_n", "cluster_m", "cluster_n", "smem_tier", "splits")


def _shapes() -> list[tuple[int, int, int]]:
    """Log-uniform, and M is up to 1,000 in three of four. N and K are multiples of 16, as cuBLAS needs for FP8."""
    draw = random.Random(0).uniform
    heights = [(0, 6), (6, 10), (6, 10), (10, 13)] * (RANDOM_SHAPES // 4)
    sizes = [(2 ** draw(*height), 2 ** draw(4, 10), 2 ** draw(4, 10)) for height in heights]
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


def _other_formats() -> Iterator[Row]:
    """Block scales and MXFP4 get N and K in whole blocks, as their peers need."""
    for m, n, k in _shapes():
        x, weight = (torch.randn(rows, k, device="cuda", dtype=torch.bfloat16) for rows in (m, n))
        ours, peer = partial(ws.linear, x, weight), partial(torch.nn.functional.linear, x, weight)
        floor = Floor(2 * ((m + n) * k + m * n), fp8_flops=4 * m * n * k)
        yield compare("any BF16", f"{m}x{n}x{k}", floor, ours, {"cuBLAS": peer}, fp8.TOLERANCE)
        wide, deep = (-(-size // 128) * 128 for size in (n, k))
        yield fp8_models.dense_row("any block FP8", m, wide, deep)
        yield llm.product_row("any MXFP4", f"{m}x{wide}x{deep}", llm.random_weight("mxfp4", wide, deep), m, None)


def rows() -> Iterator[Row]:
    yield from _other_formats()
    yield from (row for row, _, _ in _products())
    with ws.force_variant(engine="mma"):
        yield from (tf32.product_row("portable tf32", 4096, 4096, 4096, "tf32", each)[0] for each in (False, True))


def planner_rows() -> Iterator[Row]:
    return (_beside_the_best(*each) for each in _products())
