"""Our sharders against stock TorchRec on one NCCL rank. Stock's tables stay on the GPU, wherever ours are."""

import dataclasses

import pytest
import torch
import torchrec
from torchrec.distributed import embedding
from torchrec.distributed.train_pipeline import PrefetchTrainPipelineSparseDist
from torchrec.optim.optimizers import in_backward_optimizer_filter
from torchrec.streamable import Pipelineable

from distributed.torchrec_module_checks import Hashed, beside_stock, hashed_batches
from distributed.torchrec_support import (
    ADAGRAD,
    ROWWISE,
    SUMS,
    Model,
    Ours,
    Sequences,
    Stock,
    assert_alike_and_checkpoints_move,
    assert_train_alike,
    checkpoint,
    local,
    our_tables,
    own_device,
    pair,
    random_batch,
    restore,
    shard,
    train,
)
from warpsmith.torchrec import EmbeddingCollectionSharder

TOLERANCE = 1e-4


def check_tables_columns_and_rows():
    assert_alike_and_checkpoints_move(*pair([0, 0, [0, 0]], ROWWISE), TOLERANCE)
    assert_alike_and_checkpoints_move(*pair(["rows", [0, 0], "rows on a host"], ADAGRAD, tables=SUMS), TOLERANCE)
    assert_train_alike(*pair([0, "rows", 0], ADAGRAD, weighted=True), TOLERANCE, weighted=True)


def check_a_step_does_not_wait_for_the_gpu():
    stock, ours = pair([0, 0, 0], ROWWISE, tables=SUMS)
    assert_train_alike(stock, ours, TOLERANCE)
    batch = random_batch()
    torch.cuda.set_sync_debug_mode("error")
    try:
        ours(batch)[1].sum().backward()
        with pytest.raises(RuntimeError, match="synchronizing"):
            stock(batch)
    finally:
        torch.cuda.set_sync_debug_mode("default")


def check_a_grid():
    assert_alike_and_checkpoints_move(*pair(["grid", 0, 0], ROWWISE, tables=SUMS), TOLERANCE)


def check_tables_in_host_memory():
    for kernel in ("fused_uvm", "fused_uvm_caching"):
        assert_alike_and_checkpoints_move(*pair([0, 0, 0], ROWWISE, kernel), TOLERANCE)


def assert_sequences_alike(**options):
    stock, ours = (
        shard(kind(dict(ROWWISE), **options), [0, "rows", [0, 0]], Sequences())
        for kind in (embedding.EmbeddingCollectionSharder, EmbeddingCollectionSharder)
    )
    assert our_tables(ours)
    assert_alike_and_checkpoints_move(stock, ours, TOLERANCE)


def check_sequences():
    assert_sequences_alike()


def check_sequences_without_repeats():
    assert_sequences_alike(use_index_dedup=True)


def check_managed_collisions():
    for pooled in (True, False):
        models = beside_stock(lambda pooled=pooled: Hashed(pooled), ["rows"])
        batches = [each.to(own_device()) for each in hashed_batches(0, 8)]
        results = [(train(model, batches), local(checkpoint(model))) for model in models]
        torch.testing.assert_close(*results, rtol=TOLERANCE, atol=TOLERANCE)


@dataclasses.dataclass
class Batch(Pipelineable):
    features: torchrec.KeyedJaggedTensor

    def to(self, device, non_blocking=False):
        return Batch(self.features.to(device, non_blocking=non_blocking))

    def record_stream(self, stream):
        self.features.record_stream(stream)


class WithLoss(Model):
    def forward(self, batch):
        pooled, scores = super().forward(batch.features)
        return (scores - 1).square().mean(), pooled.detach()


def check_the_prefetch_pipeline():
    stock = shard(Stock(dict(ROWWISE)), [0, 0, 0], WithLoss())
    cached = ROWWISE | {"prefetch_pipeline": True, "cache_load_factor": 0.5}
    ours = shard(Ours(cached), [0, 0, 0], WithLoss(), "fused_uvm_caching")
    restore(ours, checkpoint(stock))
    plain, piped = (
        torch.optim.SGD([weight for _, weight in in_backward_optimizer_filter(model.named_parameters())], lr=0.1)
        for model in (stock, ours)
    )
    batches = [Batch(random_batch()).to("cpu") for _ in range(8)]
    pipeline, stream = PrefetchTrainPipelineSparseDist(ours, piped, own_device()), iter(batches)
    for batch in batches:
        loss, pooled = stock(batch.to(own_device()))
        plain.zero_grad()
        loss.backward()
        plain.step()
        torch.testing.assert_close(pipeline.progress(stream), pooled, rtol=TOLERANCE, atol=TOLERANCE)
    assert any(tables.cache_stats().hits for tables in our_tables(ours))
    torch.testing.assert_close(*(local(checkpoint(model)) for model in (stock, ours)), rtol=TOLERANCE, atol=TOLERANCE)
