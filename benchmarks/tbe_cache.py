"""Tables in host memory behind a cache: beside FBGEMM, and what each part of the cache gains."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import torch

import warpsmith as ws
from benchmarks.embedding_backward import draw_ids
from benchmarks.tbe import Batch, Pair, fbgemm, fbgemm_kernels, floors_of, forward_and_step, paired_rows
from benchmarks.timing import PARTS, Floor, Row, Timing, measure

TABLES, ROWS, DIM, BATCH, BAG = 8, 2_000_000, 128, 4096, 20
WORKLOADS = {"hot": (0.2, 1.3), "warm": (0.1, 1.05), "cold": (0.05, 0.0)}  # cache fraction, Zipf exponent


def _batches(count: int, exponent: float, rows: int = ROWS) -> list[Batch]:
    offsets = torch.arange(TABLES * BATCH + 1, device="cuda") * BAG
    return [(ids, offsets) for ids in draw_ids(rows, count * TABLES * BATCH * BAG, exponent).view(count, -1)]


def _ours(fraction: float, rows: int = ROWS, cached: int = TABLES, **options: Any) -> ws.TableBatchedEmbedding:
    tables = [ws.Table(rows, DIM, "cached" if index < cached else "device") for index in range(TABLES)]
    optimizer = ws.optim.RowwiseAdagrad()
    return ws.TableBatchedEmbedding(tables, optimizer=optimizer, cache_fraction=fraction, device="cuda", **options)


def _after_lookups(module: torch.nn.Module, batches: list[Batch]) -> Pair:
    with torch.no_grad():
        for batch in batches[:100]:
            module(*batch)
    return forward_and_step(module, batches[100:], wall_rounds=1)  # so that each batch is used once


def _after_training(
    module: ws.TableBatchedEmbedding, batches: list[Batch], dense_products: int = 0, prefetch: bool = False
) -> Timing:
    """A step once the cache is full of dirty rows."""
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

    for _ in batches[45:]:
        step()
    return measure(step, wall_rounds=1)


def _hit_rate_row(rate: str, module: ws.TableBatchedEmbedding, batch: Batch) -> Row:
    """The forward kernel alone, on a batch that the cache has been filled for."""
    look_up = partial(module._passes._look_up, *batch, None, *module._passes._fill(*batch))
    with ws.force_variant(cache_hit_rate="mixed"):
        mixed = measure(look_up)
    return Row(PARTS, f"cached lookup at hit rate {rate}", Floor(), measure(look_up), {"forced to mixed": mixed})


def rows() -> Iterator[Row]:
    for name, (fraction, exponent) in WORKLOADS.items():
        batches = _batches(192, exponent)
        peer = partial(fbgemm, ROWS, [DIM] * TABLES, torch.float32, "MANAGED_CACHING", cache_load_factor=fraction)
        theirs = {key: _after_lookups(peer(use_experimental_tbe=v2), batches) for key, v2 in fbgemm_kernels().items()}
        module = _ours(fraction)
        ours, before = _after_lookups(module, batches[:-1]), module.cache_stats().misses
        module(*batches[-1])
        fetched = (module.cache_stats().misses - before) * DIM * 4
        del module
        yield from paired_rows(
            "cached", name, floors_of(batches[0], [DIM] * TABLES, torch.float32, fetched), ours, theirs
        )


def part_rows() -> Iterator[Row]:
    fraction, exponent = WORKLOADS["hot"]
    [batch] = _batches(1, exponent)
    yield _hit_rate_row("all", _ours(fraction), batch)
    no_cached_rows = (batch[0], (batch[1] - BATCH * BAG).clamp(min=0))  # the cached table's bags are empty
    yield _hit_rate_row("none", _ours(fraction, cached=1), no_cached_rows)

    fraction, exponent = WORKLOADS["warm"]
    batches = _batches(300, exponent)
    lfu, lru = (_after_training(_ours(fraction, cache_policy=policy), batches) for policy in ("lfu", "lru"))
    yield Row(PARTS, "cached warm step, long trained, lfu", Floor(), lfu, {"lru": lru})
    ahead, plain = (_after_training(_ours(fraction), batches, 16, prefetch) for prefetch in (True, False))
    yield Row(PARTS, "the same with dense work and prefetch", Floor(), ahead, {"no prefetch": plain})


def oversize_rows() -> Iterator[Row]:
    fraction, exponent = WORKLOADS["warm"]
    rows = int(1.1 * torch.cuda.mem_get_info()[1]) // (TABLES * DIM * 4)
    timing = _after_training(_ours(fraction, rows), _batches(300, exponent, rows))
    yield Row(PARTS, f"cached step, {TABLES * rows * DIM * 4 / 2**30:.0f} GiB of tables", Floor(), timing, {})
