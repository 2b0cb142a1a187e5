"""KeyedCollisionModule and quantize_embeddings, on any number of ranks."""

import copy

import pytest
import torch
import torch.distributed as dist
import torchrec
from torchrec.modules.mc_embedding_modules import (
    ManagedCollisionEmbeddingBagCollection,
    ManagedCollisionEmbeddingCollection,
)
from torchrec.modules.mc_modules import ManagedCollisionCollection

import warpsmith as ws
from distributed.torchrec_support import (
    ADAGRAD,
    SUMS,
    Model,
    Sequences,
    checkpoint,
    local,
    our_tables,
    own_device,
    random_batch,
    restore,
    shard_with,
    train,
)
from warpsmith.torchrec import KeyedCollisionModule, default_sharders, quantize_embeddings


class Keyed(torch.nn.Module):
    """New rows are all 0.5."""

    def __init__(self, pooled, capacity, device="meta", **keys):
        super().__init__()
        kind, device = torchrec.EmbeddingBagConfig if pooled else torchrec.EmbeddingConfig, torch.device(device)
        configs = [kind(capacity, 8, "t", feature_names=["f"], init_fn=lambda rows: torch.nn.init.constant_(rows, 0.5))]
        remap = ManagedCollisionCollection({"t": KeyedCollisionModule(capacity, device, ws.Keys(**keys))}, configs)
        if pooled:
            tables = torchrec.EmbeddingBagCollection(configs, device=device)
            self.sparse = ManagedCollisionEmbeddingBagCollection(tables, remap)
        else:
            self.sparse = ManagedCollisionEmbeddingCollection(torchrec.EmbeddingCollection(configs, device), remap)
        self.dense, self.pooled = torch.nn.Linear(8, 3), pooled

    def forward(self, batch):
        output = self.sparse(batch)[0]
        rows = output.values() if self.pooled else output["f"].values()
        return rows, self.dense(rows)


def sharded(*arguments, kernel="fused", **keys):
    return shard_with(default_sharders(dict(ADAGRAD)), ["rows"], Keyed(*arguments, **keys), kernel)


def singly(ids):
    return torchrec.KeyedJaggedTensor(["f"], ids, lengths=torch.ones_like(ids)).to(own_device())


def ids_of_ranks(ranks, count=6, among=30):
    return (torch.randint(among, (ranks, count)) - 3) << 50


def check_each_id_trains_a_row_of_its_own(rank, ranks):
    for pooled, admit_after in [(True, 1), (False, 1), (True, 2)]:
        model, rows, seen = sharded(pooled, 64 * ranks, admit_after=admit_after), {}, []
        for _ in range(4):
            ids = ids_of_ranks(ranks)
            seen += (every := ids.flatten().tolist())
            rows = {key: (0.5, 0) for key in every if seen.count(key) >= admit_after} | rows
            output = model(singly(ids[rank]))[0]
            assert output[:, 0].tolist() == pytest.approx([rows.get(key, [0])[0] for key in ids[rank].tolist()], 1e-4)
            output.sum().backward()
            for key in rows.keys() & set(every):
                gradient = every.count(key) / ranks
                squares = rows[key][1] + gradient**2
                rows[key] = rows[key][0] - 0.1 * gradient / (squares**0.5 + 0.01), squares


def check_an_id_that_takes_over_a_row_starts_afresh_and_the_cache_stays(rank, ranks):
    model, hot = sharded(True, 32 * ranks, kernel="fused_uvm_caching"), torch.arange(4) << 40
    for step in range(40):
        output = model(singly(torch.cat([hot, 1 + (step * ranks + rank) * 3 + torch.arange(3)])))[0]
        assert (output[4:] == 0.5).all() and (step == 0 or (output[:4] < 0.5).all())
        output.sum().backward()
    [tables], [remap] = our_tables(model), [each for each in model.modules() if isinstance(each, KeyedCollisionModule)]
    counts = torch.tensor([tables.cache_stats().hits, remap.key_stats().evictions], device=own_device())
    dist.all_reduce(counts)
    assert counts[0] >= 4 * 39 and counts[1] > 60 * ranks


def check_a_checkpoint_resumes(rank, ranks):
    batches = [singly(ids_of_ranks(ranks, among=60 * ranks)[rank]) for _ in range(24)]
    first, second = (sharded(True, 32 * ranks, admit_after=2) for _ in range(2))
    train(first, batches[:16])
    restore(second, checkpoint(first))
    torch.testing.assert_close(*((train(each, batches[16:]), local(checkpoint(each))) for each in (first, second)))


def check_served_collections_give_what_the_trained_ones_do(rank, ranks):
    places, ids = [0, "rows", ranks - 1], ids_of_ranks(ranks)
    cases = [
        (shard_with(default_sharders(), places, Model(tables=SUMS)), random_batch()),
        (
            shard_with(default_sharders(), [[0, ranks - 1], 0, "copy"], Model(weighted=True)),
            random_batch(weighted=True),
        ),
        (shard_with(default_sharders(), places, Sequences()), random_batch()),
        *((sharded(pooled, 64 * ranks), singly(ids[rank])) for pooled in (True, False)),
    ]
    for model, batch in cases:
        train(model, [batch])
        batch = singly(torch.arange(-3, 27) << 50) if isinstance(model.module, Keyed) else batch
        with torch.no_grad():
            expected = model.eval()(batch)[0]
            assert quantize_embeddings(model, bits=16) is model
            torch.testing.assert_close(model(batch)[0], expected, rtol=2e-3, atol=2e-3)
        assert any(isinstance(each, ws.QuantizedTableBatchedEmbedding) for each in model.modules()) and expected.any()


def check_unsharded_collections(rank, ranks):
    model, batch = Keyed(True, 8, own_device(), admit_after=1).to(own_device()), singly(ids_of_ranks(1)[0])
    model(batch)[0].sum().backward()
    torch.optim.SGD(model.parameters(), lr=0.1).step()
    every = singly(torch.arange(-3, 27) << 50)
    expected = model.eval()(every)[0]
    assert expected.any(1).sum() == len(batch.values().unique())
    torch.testing.assert_close(quantize_embeddings(copy.deepcopy(model))(every)[0], expected, rtol=0, atol=2e-3)
