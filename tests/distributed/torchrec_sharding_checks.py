"""Every sharding type against stock TorchRec, run by ranks.py on one host of two ranks, and on two."""

import os
from unittest import mock

import torch
import torchrec
from fbgemm_gpu.split_table_batched_embeddings_ops_training import DenseTableBatchedEmbeddingBagsCodegen
from torchrec.distributed import embedding

from distributed.torchrec_support import (
    ADAGRAD,
    MEAN,
    ROWWISE,
    SUMS,
    WIDE,
    Sequences,
    assert_alike_and_checkpoints_move,
    assert_like_unsharded,
    assert_train_alike,
    beside_unsharded,
    our_tables,
    pair,
    random_batch,
    shard,
)
from warpsmith.torchrec import EmbeddingCollectionSharder

os.environ["LOCAL_WORLD_SIZE"] = "2"


def check_columns(rank, ranks):
    last = ranks - 1
    for places, fused_params in [
        ([[last, 0], "copy", [0, 0, last]], ROWWISE),
        ([[1, 0, 1, last], "columns on a host", 1], ADAGRAD),
        (["columns on a host", [last, last], [1, 0]], ROWWISE),
    ]:
        assert_alike_and_checkpoints_move(*pair(places, fused_params))
    assert_train_alike(*pair([[last, 0], [0, 1], 1], ADAGRAD, weighted=True), weighted=True)


def check_float16_columns_with_padding_between_them(rank, ranks):
    options = {"data_type": torchrec.DataType.FP16, "tables": SUMS}
    models = pair([[0, 0, 1, 1], 1, [0, 0]], {"stochastic_rounding": False, "learning_rate": 0.1}, **options)
    assert_alike_and_checkpoints_move(*models, tolerance=2e-3)


def check_rows_on_a_host(rank, ranks):
    for fused_params in (ROWWISE, ADAGRAD):
        assert_alike_and_checkpoints_move(
            *pair(["rows on a host", "rows", "rows on a host"], fused_params, tables=SUMS)
        )
    assert_like_unsharded(*beside_unsharded([0, "rows on a host", [1, 0]]), random_batch())


def check_a_grid(rank, ranks):
    tables = WIDE if ranks == 4 else SUMS
    for fused_params in (ROWWISE, ADAGRAD):
        assert_alike_and_checkpoints_move(*pair(["grid", 1, "copy"], fused_params, tables=tables), tolerance=1e-4)
    means = tables | {"a": (*tables["a"][:3], MEAN)}
    assert_like_unsharded(*beside_unsharded(["grid", 1, 0], means), random_batch())


def rows_of_one_table(self, indices, offsets, **_):
    [shape] = self.embedding_specs
    return self.weights.view(shape)[indices]


@mock.patch.object(DenseTableBatchedEmbeddingBagsCodegen, "forward", rows_of_one_table)
def check_sequences(rank, ranks):
    """A replicated table stays on FBGEMM's dense kernel. That has no sequences on the CPU, so both get a stand-in."""
    for places, fused_params in [
        ([ranks - 1, "rows", 0], ROWWISE),
        ([[1, 0], [0, 0], 1], ADAGRAD),
        (["copy", "rows", 0], ROWWISE),
    ]:
        stock, ours = (
            shard(kind(dict(fused_params)), places, Sequences())
            for kind in (embedding.EmbeddingCollectionSharder, EmbeddingCollectionSharder)
        )
        assert_alike_and_checkpoints_move(stock, ours)
        assert rank or our_tables(ours)
    assert shard(EmbeddingCollectionSharder(use_index_dedup=True), [0] * 3, Sequences()).module.sparse._use_index_dedup


def variable_sums_of_one_table(self, indices, offsets, **_):
    [shape] = self.embedding_specs
    table = self.weights.view(shape)
    return torch.nn.functional.embedding_bag(indices, table, offsets, mode="sum", include_last_offset=True).flatten()


@mock.patch.object(DenseTableBatchedEmbeddingBagsCodegen, "forward", variable_sums_of_one_table)
def check_a_variable_batch_with_a_replicated_table(rank, ranks):
    """FBGEMM's dense kernel has no variable batches on the CPU either."""
    for places in (["copy", ranks - 1, 0], [0, [1, 0], "copy"]):
        assert_train_alike(*pair(places, ROWWISE, tables=SUMS), variable=True)
    for places in (["copy", "rows", 0], [1, 1, "copy"]):
        (ours, whole), batch = beside_unsharded(places), random_batch(variable=True)
        torch.testing.assert_close(ours(batch).to_dict(), whole(batch).to_dict())
