"""Tables in host memory behind a cache: beside FBGEMM, and what each part of the cache gains."""

import gc
from collections.abc import Iterator
from functools import partial
from itertools import pairwise, product
from typing import Any

import torch

import warpsmith as ws
from benchmarks.embedding import draw_ids
from benchmarks.tbe import Batch, Contest, fbgemm_kernels, floors_of
from benchmarks.timing import OURS, PARTS, Call, Floor, Row, Verdicts, check, measure

TABLES, ROWS, DIM, BATCH, BAG = 8, 2_000_000, 128, 4096, 20
WORKLOADS = {"hot": (0.2, 1.3), "warm": (0.1, 1.05), "cold": (0.05, 0.0)}  # cache fraction, Zipf exponent


def _batches(count: int, exponent: float, rows: int = ROWS) -> list[Batch]:
    offsets = torch.arange(TABLES * BATCH + 1, device="cuda") * BAG
    return [(ids, offsets) for ids in draw_ids(rows, count * TABLES * BATCH * BAG, exponent).view(count, -1)]


def _ours(fraction: float, rows: int = ROWS, cached: int = TABLES, **options: Any) -> ws.TableBatchedEmbedding:
    torch.manual_seed(1)  # the same weights each time, and then the same gradient
    tables = [ws.Table(rows, DIM, "cached" if index < cached else "device") for index in range(TABLES)]
    optimizer = ws.optim.RowwiseAdagrad()
    return ws.TableBatchedEmbedding(tables, optimizer=optimizer, cache_fraction=fraction, device="cuda", **options)


def _trained_step(
    module: ws.TableBatchedEmbedding, batches: list[Batch], dense_products: int = 0, prefetch: bool = False
) -> Call:
    """Gives a step, once the cache is full of dirty rows."""
    stream, grad = pairwise(batches), torch.randn(BATCH, TABLES * DIM, device="cuda")
    matrix = torch.randn(4096, 4096, dtype=torch.bfloat16, device="cuda")

    def step() -> torch.Tensor:
        batch, upcoming = next(stream)
        output: torch.Tensor = module(*batch)
        if prefetch:
            module.prefetch(*upcoming)
        for _ in range(dense_products):
            matrix @ matrix
        output.backward(grad)
        return output

    for _ in batches[46:]:
        step()
    return step


def _beside(workload: str, ours: Call, other: str, theirs: Call) -> Row:
    """Both have had the same weights and batches, and neither a policy nor a prefetch may change a bit."""
    verdicts = check(ours(), {other: theirs}, 0)
    return Row(PARTS, workload, Floor(), measure({OURS: ours, other: theirs}, wall_rounds=1), verdicts)


def _hit_rate_row(rate: str, module: ws.TableBatchedEmbedding, batch: Batch) -> Row:
    """The probe and the forward kernel, on a batch whose rows the cache already holds."""
    look_up = partial(module.requires_grad_(False), *batch)
    output, timings = look_up(), measure({OURS: look_up})
    with ws.force_variant(cache_hit_rate="mixed"):
        mixed = {"forced to mixed": look_up}
        return Row(
            PARTS, f"cached lookup at hit rate {rate}", Floor(), timings | measure(mixed), check(output, mixed, 0)
        )


def _cached_rows(name: str, fraction: float, exponent: float) -> list[Row]:
    batches, dims, ours = _batches(192, exponent), [DIM] * TABLES, _ours(fraction)
    peers = fbgemm_kernels([ws.Table(ROWS, DIM)] * TABLES, torch.float32, "MANAGED_CACHING", cache_load_factor=fraction)
    contest = Contest(ours, peers, batches[0])
    with torch.no_grad():
        for module, batch in product(contest.modules.values(), batches[:100]):
            module(*batch)
        before = ours.cache_stats().misses
        for module in contest.modules.values():
            module(*batches[100])
    floors = floors_of(batches[0], dims, torch.float32, (ours.cache_stats().misses - before) * DIM * 4)
    return contest.rows("cached", name, floors, batches[101:], wall_rounds=1)  # so that each batch is used once


def rows() -> Iterator[Row]:
    for name, workload in WORKLOADS.items():
        yield from _cached_rows(name, *workload)
        gc.collect()


def part_rows() -> Iterator[Row]:
    fraction, exponent = WORKLOADS["hot"]
    [batch] = _batches(1, exponent)
    yield _hit_rate_row("all", _ours(fraction), batch)
    no_cached_rows = (batch[0], (batch[1] - BATCH * BAG).clamp(min=0))  # the cached table's bags are empty
    yield _hit_rate_row("none", _ours(fraction, cached=1), no_cached_rows)

    fraction, exponent = WORKLOADS["warm"]
    batches = _batches(301, exponent)
    lfu, lru = (_trained_step(_ours(fraction, cache_policy=policy), batches) for policy in ("lfu", "lru"))
    yield _beside("cached warm step, long trained, lfu", lfu, "lru", lru)
    ahead, plain = (_trained_step(_ours(fraction), batches, 16, prefetch) for prefetch in (True, False))
    yield _beside("the same with dense work and prefetch", ahead, "no prefetch", plain)


def oversize_rows() -> Iterator[Row]:
    fraction, exponent = WORKLOADS["warm"]
    rows = int(1.1 * torch.cuda.mem_get_info()[1]) // (TABLES * DIM * 4)
    timings = measure({OURS: _trained_step(_ours(fraction, rows), _batches(301, exponent, rows))}, wall_rounds=1)
    yield Row(PARTS, f"cached step, {TABLES * rows * DIM * 4 / 2**30:.0f} GiB of tables", Floor(), timings, Verdicts())
