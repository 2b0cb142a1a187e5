"""KeyedCollisionModule and quantize_embeddings, on any number of ranks."""

import copy

import pytest
import torch
import torch.distributed as dist
import torchrec
from torchrec.distributed import DistributedModelParallel
from torchrec.distributed.sharding_plan import get_default_sharders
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
    last = "copy" if own_device().type == "cpu" else 0  # a replica would train on FBGEMM's kernel
    cases = [
        (shard_with(default_sharders(), places, Model(tables=SUMS)), random_batch()),
        (
            shard_with(default_sharders(), [[0, ranks - 1], 0, last], Model(weighted=True)),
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


def check_lookups_keep_their_rows_until_their_backward_pass(rank, ranks):
    model, ids = sharded(True, 16 * ranks), torch.arange(80 * ranks).view(5, ranks, 16)[:, rank]
    with torch.inference_mode():
        model(singly(ids[0]))
    outputs = [model(singly(own))[0] for own in ids[:4]]
    outputs[0].sum().backward()
    with torch.no_grad():
        later = model(singly(ids[1:4].flatten()))[0]
    assert set(later.unique().tolist()) <= {0, 0.5} and not outputs[3].any()
    del outputs
    assert model(singly(ids[4, :4]))[0].all()


def check_the_planner_shards_it_and_what_would_be_wrong_is_refused(rank, ranks):
    batch, options = singly(torch.arange(3)), {"device": own_device(), "sharders": default_sharders()}
    assert DistributedModelParallel(Keyed(True, 64).sparse, **options)(batch)[0].values().all()
    weighted = Keyed(True, 64)
    weighted.sparse._embedding_module._is_weighted = True
    with pytest.raises(NotImplementedError, match="drop a batch's weights"):
        shard_with(default_sharders(), ["rows"], weighted)(batch)
    stock = shard_with(get_default_sharders(), ["rows"], Keyed(True, 64))
    with pytest.raises(RuntimeError, match=r"expected warpsmith\.torchrec\.default_sharders"):
        stock(batch), stock(batch)


def check_an_unsharded_collection_trains_until_it_is_full_and_then_serves(rank, ranks):
    torch.use_deterministic_algorithms(own_device().type == "cpu")  # which fills empty tensors
    model, batch = Keyed(True, 8).to_empty(device=own_device()), singly(torch.arange(8) << 50)
    torch.nn.init.normal_(next(model.parameters()))
    expected = model(batch)[0]
    with pytest.raises(IndexError, match="an id has no row"):
        model(singly(torch.tensor([5])))
    served = quantize_embeddings(copy.deepcopy(model), bits=16)(singly(torch.arange(9) << 50))[0]
    torch.testing.assert_close(served, torch.cat([expected, expected[:1] * 0]), rtol=1e-3, atol=1e-3)
