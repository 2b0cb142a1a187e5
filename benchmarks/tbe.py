"""Table-batched embeddings beside both of FBGEMM's forward kernels, with row-wise Adagrad."""

import itertools
from collections.abc import Callable, Iterator
from importlib.util import find_spec

import torch

import warpsmith as ws
from benchmarks.embedding_backward import draw_ids
from benchmarks.timing import Floor, Row, Timing, measure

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

Batch = tuple[torch.Tensor, torch.Tensor]
Pair = tuple[Timing, Timing]


def _ours(rows: int, dims: list[int], dtype: torch.dtype) -> torch.nn.Module:
    tables = [ws.Table(rows, dim) for dim in dims]
    return ws.TableBatchedEmbedding(tables, dtype=dtype, optimizer=ws.optim.RowwiseAdagrad(), device="cuda")


def fbgemm(rows: int, dims: list[int], dtype: torch.dtype, location: str, **options: object) -> torch.nn.Module:
    from fbgemm_gpu import split_table_batched_embeddings_ops_training as fb

    module: torch.nn.Module = fb.SplitTableBatchedEmbeddingBagsCodegen(
        [(rows, dim, fb.EmbeddingLocation[location], fb.ComputeDevice.CUDA) for dim in dims],
        weights_precision=fb.SparseType.from_dtype(dtype),
        optimizer=fb.OptimType.EXACT_ROWWISE_ADAGRAD,
        uvm_host_mapped=True,  # pinned memory: oversubscribed managed memory can hang the GPU
        **options,
    )
    return module


def fbgemm_kernels() -> dict[str, bool]:
    """Each peer's value of use_experimental_tbe."""
    return {"FBGEMM": False, "FBGEMM v2": True} if find_spec("fbgemm_gpu") else {}


def forward_and_step(module: Callable[..., torch.Tensor], batches: list[Batch], **method: int) -> Pair:
    stream = itertools.cycle(batches)
    grad = torch.randn_like(module(*next(stream)))

    def train() -> torch.Tensor:
        output = module(*next(stream))
        output.backward(grad)
        return output

    with torch.no_grad():
        forward = measure(lambda: module(*next(stream)), **method)
    return forward, measure(train, **method)


def paired_rows(
    kind: str, name: str, floors: tuple[Floor, Floor], ours: Pair, theirs: dict[str, Pair]
) -> Iterator[Row]:
    for index, work in enumerate(["forward", "train step"]):
        yield Row(
            f"{kind} {work}", name, floors[index], ours[index], {peer: pair[index] for peer, pair in theirs.items()}
        )


def floors_of(batch: Batch, dims: list[int], dtype: torch.dtype, link_bytes: int = 0) -> tuple[Floor, Floor]:
    """A lookup reads the indices and each distinct row, and writes the output. An update also writes those rows."""
    indices, offsets = batch
    rows = dtype.itemsize * sum(
        len(ids.unique()) * dim for ids, dim in zip(indices.chunk(len(dims)), dims, strict=True)
    )
    forward = indices.nbytes + rows + 4 * (len(offsets) - 1) // len(dims) * sum(dims)
    return Floor(forward, link_bytes), Floor(2 * forward + rows, link_bytes)


def rows() -> Iterator[Row]:
    for name, (tables, height, cycle, batch, bag, dtype, exponent) in WORKLOADS.items():
        dims = list(itertools.islice(itertools.cycle(cycle), tables))
        offsets = torch.arange(tables * batch + 1, device="cuda") * bag
        batches = [(draw_ids(height, tables * batch * bag, exponent), offsets) for _ in range(4)]
        theirs = {
            peer: forward_and_step(fbgemm(height, dims, dtype, "DEVICE", use_experimental_tbe=v2), batches)
            for peer, v2 in fbgemm_kernels().items()
        }
        ours = forward_and_step(_ours(height, dims, dtype), batches)
        yield from paired_rows("tables", name, floors_of(batches[0], dims, dtype), ours, theirs)
