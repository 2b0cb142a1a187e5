"""Table-batched embeddings beside both of FBGEMM's forward kernels, with row-wise Adagrad."""

import gc
import itertools
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from importlib.util import find_spec
from typing import Any

import torch

import warpsmith as ws
from benchmarks.embedding import draw_ids
from benchmarks.timing import OURS, Floor, Row, check, measure

# Tables, rows, dims (cycled over the tables), batch, bag length, dtype, Zipf exponent.
WORKLOADS = {
    "d128-fp32-uniform": (32, 1_000_000, (128,), 4096, 20, torch.float32, 0.0),
    "d128-fp16-uniform": (32, 1_000_000, (128,), 4096, 20, torch.float16, 0.0),
    "d128-fp16-zipf": (32, 1_000_000, (128,), 4096, 20, torch.float16, 1.15),
    "d32-fp16-uniform": (64, 1_000_000, (32,), 4096, 20, torch.float16, 0.0),
    "mixed-fp16-zipf": (40, 1_000_000, (16, 32, 64, 128, 256), 4096, 20, torch.float16, 1.05),
    "onehot-fp32-zipf": (26, 1_000_000, (128,), 32768, 1, torch.float32, 1.05),
    "small-fp32-uniform": (8, 100_000, (64,), 512, 10, torch.float32, 0.0),
}
# Each kind of table's rows, dim and mean bag length; how often they repeat; batch; dtype.
RAGGED = {
    "skewed": (
        [(4_000_000, 128, 60), (900_000, 128, 8), (50_000, 128, 3), (3000, 128, 2), (200, 128, 1), (12, 128, 1)],
        4,
        8192,
        torch.float32,
    ),
    "narrow": ([(1_000_000, 16, 12), (1_000_000, 32, 12)], 24, 4096, torch.float16),
    "broad": ([(400_000, 512, 8), (400_000, 768, 8)], 3, 2048, torch.float16),
}

Batch = tuple[torch.Tensor, torch.Tensor]


def _fbgemm(tables: list[ws.Table], dtype: torch.dtype, location: str, **options: object) -> torch.nn.Module:
    from fbgemm_gpu import split_table_batched_embeddings_ops_training as fb

    module: torch.nn.Module = fb.SplitTableBatchedEmbeddingBagsCodegen(
        [(table.rows, table.dim, fb.EmbeddingLocation[location], fb.ComputeDevice.CUDA) for table in tables],
        weights_precision=fb.SparseType.from_dtype(dtype),
        optimizer=fb.OptimType.EXACT_ROWWISE_ADAGRAD,
        uvm_host_mapped=True,  # pinned memory: oversubscribed managed memory can hang the GPU
        **options,
    )
    return module


def fbgemm_kernels(*arguments: Any, **options: Any) -> dict[str, Callable[[], torch.nn.Module]]:
    """What makes a module with each of FBGEMM's two forward kernels."""
    kernels = {"FBGEMM": False, "FBGEMM v2": True} if find_spec("fbgemm_gpu") else {}
    return {name: partial(_fbgemm, *arguments, use_experimental_tbe=v2, **options) for name, v2 in kernels.items()}


def train_step(module: torch.nn.Module, batches: Iterator[Batch], grad: torch.Tensor) -> torch.Tensor:
    output: torch.Tensor = module(*next(batches))
    output.backward(grad)
    return output


class Contest:
    """Our module and its peers', with the same weights. Each is checked on a lookup, and on what one step changes."""

    def __init__(self, ours: ws.TableBatchedEmbedding, peers: Mapping[str, Callable[[], Any]], batch: Batch) -> None:
        self.modules: dict[str, torch.nn.Module] = {OURS: ours}
        weights = ours.table_weights()

        def first_lookup(name: str) -> torch.Tensor:
            self.modules[name] = module = peers[name]()
            for target, source in zip(module.split_embedding_weights(), weights, strict=True):
                target.copy_(source)
            return module(*batch).detach()  # type: ignore[no-any-return]

        def change(name: str) -> torch.Tensor:
            before = train_step(self.modules[name], iter([batch]), self.grad).detach()
            return self.modules[name](*batch).detach() - before  # type: ignore[no-any-return]

        self.grad = torch.randn_like(output := ours(*batch).detach())
        self.of_forward = check(output, {name: partial(first_lookup, name) for name in peers}, 1e-5)
        # The two sides round a 16-bit update with different noise, and one step moves a weight by some ten steps.
        tolerance = 1e-3 if weights[0].dtype == torch.float32 else 0.1
        self.of_step = check(
            change(OURS), {name: partial(change, name) for name in self.of_forward.differences}, tolerance
        )
        self.of_step.failures |= self.of_forward.failures
        self.modules = {name: module for name, module in self.modules.items() if name not in self.of_step.failures}

    def rows(self, kind: str, name: str, floors: tuple[Floor, Floor], batches: list[Batch], **method: int) -> list[Row]:
        streams = {side: itertools.cycle(batches) for side in self.modules}

        def look_up(side: str) -> object:
            return self.modules[side](*next(streams[side]))

        with torch.no_grad():
            forward = measure({side: partial(look_up, side) for side in self.modules}, **method)
        steps = {side: partial(train_step, module, streams[side], self.grad) for side, module in self.modules.items()}
        return [
            Row(f"{kind} forward", name, floors[0], forward, self.of_forward),
            Row(f"{kind} train step", name, floors[1], measure(steps, **method), self.of_step),
        ]


def contest_of(tables: list[ws.Table], dtype: torch.dtype, batch: Batch) -> Contest:
    ours = ws.TableBatchedEmbedding(tables, dtype=dtype, optimizer=ws.optim.RowwiseAdagrad(), device="cuda")
    return Contest(ours, fbgemm_kernels(tables, dtype, "DEVICE"), batch)


def tables_of(name: str) -> list[ws.Table]:
    count, height, dims, *_ = WORKLOADS[name]
    return [ws.Table(height, dim) for dim in itertools.islice(itertools.cycle(dims), count)]


def batches_of(name: str) -> list[Batch]:
    tables, height, _, batch, bag, _, exponent = WORKLOADS[name]
    return even_batches(tables, height, batch, bag, exponent)


def even_batches(tables: int, height: int, batch: int, bag: int, exponent: float) -> list[Batch]:
    offsets = torch.arange(tables * batch + 1, device="cuda") * bag
    return [(draw_ids(height, tables * batch * bag, exponent), offsets) for _ in range(4)]


def _ragged_batch(tables: list[ws.Table], bags: list[int], batch: int) -> Batch:
    lengths = [torch.empty(batch, device="cuda").log_normal_(-0.5, 1).mul(mean).round().long() for mean in bags]
    ids = [draw_ids(table.rows, int(own.sum()), 1.05) for table, own in zip(tables, lengths, strict=True)]
    return torch.cat(ids), torch.cat([lengths[0].new_zeros(1), *lengths]).cumsum(0)


def floors_of(batch: Batch, dims: list[int], dtype: torch.dtype, link_bytes: int = 0) -> tuple[Floor, Floor]:
    """A lookup reads the indices and each distinct row, and writes the output. An update also writes those rows."""
    indices, offsets = batch
    bounds = itertools.pairwise(offsets[:: (len(offsets) - 1) // len(dims)].tolist())
    rows = dtype.itemsize * sum(len(indices[a:b].unique()) * dim for (a, b), dim in zip(bounds, dims, strict=True))
    forward = indices.nbytes + rows + 4 * (len(offsets) - 1) // len(dims) * sum(dims)
    return Floor(forward, link_bytes), Floor(2 * forward + rows, link_bytes)


def _rows_of(kind: str, name: str, tables: list[ws.Table], dtype: torch.dtype, batches: list[Batch]) -> list[Row]:
    floors = floors_of(batches[0], [table.dim for table in tables], dtype)
    found = contest_of(tables, dtype, batches[0]).rows(kind, name, floors, batches)
    gc.collect()  # FBGEMM's modules hold cycles, and three sides' tables fill most of the GPU
    torch.cuda.empty_cache()
    return found


def rows() -> Iterator[Row]:
    for name, (*_, dtype, _) in WORKLOADS.items():
        yield from _rows_of("tables", name, tables_of(name), dtype, batches_of(name))


def ragged_rows() -> Iterator[Row]:
    for name, (kinds, repeats, batch, dtype) in RAGGED.items():
        tables = [ws.Table(height, dim) for height, dim, _ in kinds] * repeats
        batches = [_ragged_batch(tables, [bag for *_, bag in kinds] * repeats, batch) for _ in range(4)]
        yield from _rows_of("ragged", name, tables, dtype, batches)
