"""A train step of keyed tables, beside FBGEMM's hash and tables, and beside our plain tables on the same rows."""

import gc
from collections.abc import Iterator
from functools import partial

import torch

import warpsmith as ws
from benchmarks.embedding import draw_ids
from benchmarks.tbe import Batch, fbgemm_kernels, floors_of, train_step
from benchmarks.timing import OURS, PARTS, Row, Timing, Verdicts, check, measure

# Tables, capacity, distinct keys, batch and bag length.
WORKLOADS = {
    "roomy": (8, 4_000_000, 2_000_000, 4096, 20),
    "evicting": (8, 500_000, 20_000_000, 4096, 20),
    "onehot": (26, 1_000_000, 20_000_000, 32768, 1),
}
_DIM, _DTYPE = 128, torch.float16
_FILLING, _TIMED = 60, 50  # batches, of which none repeats
_PROBES = 128


def _hashed(batches: list[Batch], tables: int, capacity: int) -> Iterator[Batch]:
    """Without TorchRec's module around the hash, or its reset of evicted rows."""
    maps = [torch.ops.fbgemm.create_zch_buffer(capacity, True, torch.device("cuda"), True) for _ in range(tables)]
    for now, (ids, offsets) in enumerate(batches, 1):
        times = torch.full((len(ids) // tables,), now, dtype=torch.int32, device="cuda")
        options = {"input_metadata": times, "eviction_threshold": now, "eviction_policy": 1}
        rows = [
            torch.ops.fbgemm.zero_collision_hash(own, known, _PROBES, True, metadata=ages, **options)[0]
            for own, (known, ages) in zip(ids.chunk(tables), maps, strict=True)
        ]
        yield torch.cat(rows), offsets


def _ours(tables: list[ws.Table]) -> ws.TableBatchedEmbedding:
    return ws.TableBatchedEmbedding(tables, dtype=_DTYPE, optimizer=ws.optim.RowwiseAdagrad(), device="cuda")


def _as_rows(module: ws.TableBatchedEmbedding, batch: Batch) -> Batch:
    """Where a lookup has just put them."""
    module(*batch)
    assert module._storage.key_map
    return module._storage.key_map.find(module._passes.batch_of(*batch, None, None)), batch[1]


def _rows_of(name: str) -> Iterator[Row]:
    count, capacity, keys, size, bag = WORKLOADS[name]
    offsets, grad = torch.arange(count * size + 1, device="cuda") * bag, torch.randn(size, count * _DIM, device="cuda")
    batches = [((draw_ids(keys, count * size * bag, 1.05) + 1) * 2654435761, offsets) for _ in range(_FILLING + _TIMED)]
    tables = [ws.Table(capacity, _DIM)] * count
    ours, plain = _ours([ws.Table(capacity, _DIM, keys=ws.Keys())] * count), _ours(tables)
    as_rows = [_as_rows(ours, batch) for batch in batches]
    for target, source in zip(plain.table_weights(), ours.table_weights(), strict=True):
        target.copy_(source)
    verdicts = check(ours(*batches[-1]).detach(), {"plain tables": partial(plain, *as_rows[-1])}, 0)
    floor = floors_of(as_rows[-1], [_DIM] * count, _DTYPE)[1]

    def beside(peer: str, module: torch.nn.Module, stream: Iterator[Batch]) -> dict[str, Timing]:
        ours.reset_parameters()
        steps = {OURS: partial(train_step, ours, iter(batches), grad), peer: partial(train_step, module, stream, grad)}
        for step in [*steps.values()] * _FILLING:
            step()
        return measure(steps, wall_rounds=1)

    timings = beside("plain tables", plain, iter(as_rows))
    evicts = "with" if ours.key_stats(0).evictions else "no"
    yield Row(PARTS, f"keyed train step, {name} ({evicts} evictions)", floor, timings, verdicts)
    if make := fbgemm_kernels(tables, _DTYPE, "DEVICE").get("FBGEMM v2"):  # its keys get other rows and other weights
        timings = beside("FBGEMM v2 and its hash", make(), _hashed(batches, count, capacity))
        yield Row("keyed train step", name, floor, timings, Verdicts())


def rows() -> Iterator[Row]:
    for name in WORKLOADS:
        yield from _rows_of(name)
        gc.collect()
        torch.cuda.empty_cache()
