"""A user's loop, on the wall clock: streams of shapes that never repeat."""

import multiprocessing
import random
import statistics
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import torch

import warpsmith as ws
from benchmarks import fp8, tbe, tf32
from benchmarks.timing import OURS, Call, Floor, Row, Timing, check
from warpsmith._core.timing import wall_microseconds

SERIES = "new shapes"
ROUNDS = 7
ROW_COUNTS = range(1, 301)

Streams = dict[str, list[Call]]


def _fp8(counts: Sequence[int], n: int, k: int) -> Streams:
    xq, wq, x_scale, w_scale = fp8.operands_of(1, max(counts), n, k)
    ours = partial(ws.f8f8bf16_rowwise_batched, use_fast_accum=True)
    theirs = partial(torch._scaled_mm, out_dtype=torch.bfloat16, use_fast_accum=True)
    return {
        OURS: [partial(ours, xq[:, :m], wq, x_scale[:, :m], w_scale) for m in counts],
        "_scaled_mm": [partial(theirs, xq[0, :m], wq[0].T, x_scale[0, :m, None], w_scale) for m in counts],
    }


def _tf32(counts: Sequence[int], n: int, k: int) -> Streams:
    torch.backends.cuda.matmul.fp32_precision = "tf32"
    a, b = torch.randn(max(counts), k, device="cuda"), torch.randn(k, n, device="cuda")
    return {name: [partial(mm, a[:m], b) for m in counts] for name, mm in ((OURS, ws.mm), ("torch.mm", torch.mm))}


PRODUCTS: dict[str, tuple[Callable[..., Streams], int, float]] = {  # N = K, and the tolerance
    "FP8": (_fp8, 4096, fp8.TOLERANCE),
    "TF32": (_tf32, 1024, 1e-3),
}


def _each_once(calls: Sequence[Call]) -> float:
    stream = iter(calls)
    return wall_microseconds(lambda: next(stream)(), len(calls))


def _one_round(number: int) -> dict[str, dict[str, float]]:
    """In a new process, since both sides remember shapes. A stream with another K loads their kernels first."""
    counts, times = random.Random(number).sample(ROW_COUNTS, len(ROW_COUNTS)), {}
    for name, (make, size, _) in PRODUCTS.items():
        for calls in make(counts, size, size * 5 // 4).values():
            _each_once(calls)
        sides = list(make(counts, size, size).items())
        times[name] = {side: _each_once(calls) for side, calls in sides[:: -1 if number % 2 else 1]}
    return times


def _medians(rounds: Sequence[dict[str, float]]) -> dict[str, Timing]:
    return {side: Timing(statistics.median(each[side] for each in rounds)) for side in rounds[0]}


def _all_results(calls: Sequence[Call]) -> torch.Tensor:
    return torch.cat([call().flatten() for call in calls])


def _product_rows() -> Iterator[Row]:
    verdicts = {}
    for name, (make, size, tolerance) in PRODUCTS.items():
        results = {side: partial(_all_results, calls) for side, calls in make(ROW_COUNTS, size, size).items()}
        verdicts[name] = check(results.pop(OURS)(), results, tolerance)
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    with context.Pool(1, maxtasksperchild=1) as pool:
        rounds = pool.map(_one_round, range(ROUNDS), chunksize=1)
    for name, (_, size, _) in PRODUCTS.items():
        timings = _medians([each[name] for each in rounds])
        yield Row(SERIES, f"{name}, M x {size} x {size}", Floor(), timings, verdicts[name], "wall_us")


def _table_row(name: str, steps: int = 100) -> Row:
    tables, height, _, batch, bag, dtype, _ = tbe.WORKLOADS[name]
    bags, mean = tables * batch, tables * batch * bag
    batches = []
    for count in random.Random(0).sample(range(mean * 9 // 10, mean * 11 // 10), (ROUNDS + 1) * steps):
        ends = torch.randint(count + 1, (bags - 1,), device="cuda").sort().values
        offsets = torch.cat([ends.new_zeros(1), ends, ends.new_full((1,), count)])
        batches.append((torch.randint(height, (count,), device="cuda"), offsets))
    contest = tbe.contest_of(tbe.tables_of(name), dtype, batches[0])
    sides = {side: partial(tbe.train_step, each, iter(batches), contest.grad) for side, each in contest.modules.items()}
    rounds = [{side: wall_microseconds(step, steps) for side, step in sides.items()} for _ in range(ROUNDS + 1)]
    return Row(SERIES, f"train step, {name}", Floor(), _medians(rounds[1:]), contest.of_step, "wall_us")


def rows() -> Iterator[Row]:
    with tf32.torch_precision("tf32"):
        found = list(_product_rows())
    yield from found
    yield _table_row("small-fp32-uniform")
