"""Tables of 8 and 4 bits beside FBGEMM's inference module, with the same bytes and float16 outputs."""

import itertools
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import torch

import warpsmith as ws
from benchmarks import tbe
from benchmarks.timing import OURS, Floor, Row, check, measure

# Tables, rows, dims (cycled over the tables), batch, bag length, bits, Zipf exponent.
WORKLOADS = {
    "d128-int8-uniform": (32, 2_000_000, (128,), 4096, 20, 8, 0.0),
    "d128-int4-uniform": (32, 2_000_000, (128,), 4096, 20, 4, 0.0),
    "d128-int4-zipf": (32, 2_000_000, (128,), 4096, 20, 4, 1.15),
    "mixed-int8-zipf": (40, 1_000_000, (16, 32, 64, 128, 256), 4096, 20, 8, 1.05),
    "onehot-int8-zipf": (26, 1_000_000, (128,), 16384, 1, 8, 1.05),
    "request-int4-zipf": (100, 500_000, (64,), 128, 10, 4, 1.05),
}
TOLERANCE = 2e-3  # a few steps of float16


def _fbgemm(tables: list[ws.Table], bits: int, packed: list[torch.Tensor]) -> Any:
    fb = import_module("fbgemm_gpu.split_table_batched_embeddings_ops_inference")
    specs = [("", table.rows, table.dim, fb.SparseType[f"INT{bits}"], fb.EmbeddingLocation.DEVICE) for table in tables]
    parts = [(rows[:, :-4], rows[:, -4:]) for rows in packed]
    return fb.IntNBitTableBatchedEmbeddingBagsCodegen(specs, weight_lists=parts, device="cuda")


def _row(name: str) -> Row:
    count, height, dims, batch, bag, bits, exponent = WORKLOADS[name]
    tables = [ws.Table(height, dim) for dim in itertools.islice(itertools.cycle(dims), count)]
    ours = ws.QuantizedTableBatchedEmbedding(tables, bits=bits, device="cuda")
    for table, packed in zip(tables, ours.packed_weights(), strict=True):
        ws.quantize_rows(torch.randn(table.rows, table.dim, device="cuda"), bits, out=packed)
    batches = [(ids.int(), offsets.int()) for ids, offsets in tbe.even_batches(count, height, batch, bag, exponent)]
    modules: dict[str, Any] = {OURS: ours}

    def first_lookup() -> Any:
        modules["FBGEMM"] = _fbgemm(tables, bits, ours.packed_weights())
        return modules["FBGEMM"](*batches[0])

    def look_up(side: str, stream: Iterator[tbe.Batch]) -> Any:
        return modules[side](*next(stream))

    output, (ids, offsets) = ours(*batches[0]), batches[0]
    verdicts = check(output, {"FBGEMM": first_lookup} if find_spec("fbgemm_gpu") else {}, TOLERANCE)
    read = sum(
        len(own.unique()) * rows.shape[1] for own, rows in zip(ids.chunk(count), ours.packed_weights(), strict=True)
    )
    sides = {side: partial(look_up, side, itertools.cycle(batches)) for side in (OURS, *verdicts.differences)}
    return Row(
        "served tables", name, Floor(read + ids.nbytes + offsets.nbytes + output.nbytes), measure(sides), verdicts
    )


def rows() -> Iterator[Row]:
    yield from map(_row, WORKLOADS)
