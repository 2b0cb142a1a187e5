"""What takes a single rank: planning, and batches that go straight to the tables. Run by ranks.py."""

import pytest
import torch
import torchrec
from torchrec import KeyedJaggedTensor
from torchrec.distributed import embedding
from torchrec.distributed.model_tracker.model_delta_tracker import ModelDeltaTrackerTrec
from torchrec.distributed.planner import EmbeddingShardingPlanner, Topology
from torchrec.quant import embedding_modules as quantised

import warpsmith as ws
from distributed.torchrec_support import (
    ROWS,
    ROWWISE,
    SUMS,
    TABLES,
    Model,
    Ours,
    Stock,
    assert_like_unsharded,
    assert_train_alike,
    beside_unsharded,
    checkpoint,
    local,
    pair,
    random_batch,
    train,
)
from warpsmith.torchrec import EmbeddingCollectionSharder, default_sharders


def check_ids_are_not_counted_on_the_host(rank, ranks):
    for weighted in (False, True):
        stock, ours = pair([0, 0, 0], ROWWISE, tables=SUMS, weighted=weighted)
        assert_train_alike(stock, ours, weighted=weighted)
        for model in (stock, ours):
            model(batch := random_batch(weighted=weighted))
            assert (batch.length_per_key_or_none() is None) == (model is ours)


def check_plans_and_batches_that_need_rearranging(rank, ranks):
    for places, tables in [([0, 0, 0], TABLES), ([[0, 0]] * 3, SUMS), (["rows"] * 3, SUMS), ([0, "rows", 0], SUMS)]:
        assert_train_alike(*pair(places, ROWWISE, tables=tables))
    ours, whole = beside_unsharded([0, 0, 0], SUMS)
    for variable in (False, False, True, False):
        assert_like_unsharded(ours, whole, random_batch(variable=variable))
    ours, whole = beside_unsharded([0, 0, 0], SUMS)
    for _ in range(2):
        assert_like_unsharded(ours, whole, random_batch().permute([3, 1, 0, 2]))


def check_a_bad_batch_is_still_refused(rank, ranks):
    _, ours = pair([0, 0, 0], ROWWISE, tables=SUMS)
    ours(batch := random_batch())
    with pytest.raises(ValueError, match="as in the first batch"):
        ours(KeyedJaggedTensor(list(ROWS)[::-1], batch.values(), lengths=batch.lengths()))
    with pytest.raises(ValueError, match="the batch has weights"):
        ours(random_batch(weighted=True))


def check_tables_freeze_together(rank, ranks):
    _, ours = pair([0, 0, 0], ROWWISE, tables=SUMS)
    train(ours, [random_batch()])
    ours.module.sparse.embedding_bags["a"].weight.requires_grad_(False)
    with pytest.raises(NotImplementedError, match="freeze them all"):
        ours(random_batch())
    ours.module.sparse.requires_grad_(False)
    before = local(checkpoint(ours))
    ours(random_batch())[0].sum().backward()
    torch.testing.assert_close(local(checkpoint(ours)), before, rtol=0, atol=0)


def check_the_delta_tracker_sees_every_batch(rank, ranks):
    batches, seen = [random_batch() for _ in range(3)], []
    for model in pair([0, 0, 0], ROWWISE, tables=SUMS):
        tracker = ModelDeltaTrackerTrec(model)
        train(model, batches)
        seen.append({name: rows.ids for name, rows in tracker.get_unique().items()})
    assert seen[0]
    torch.testing.assert_close(*seen)


def check_the_planner_has_all_of_stocks_choices(rank, ranks):
    for ours, stock in [(Ours(), Stock()), (EmbeddingCollectionSharder(), embedding.EmbeddingCollectionSharder())]:
        assert set(ours.sharding_types("cuda")) == set(stock.sharding_types("cuda"))
    tables = {name: (rows * 10**5, dim * 16, *rest) for name, (rows, dim, *rest) in TABLES.items()}
    plans = [
        EmbeddingShardingPlanner(Topology(16, "cuda", local_world_size=8)).plan(Model(tables=tables), sharders)
        for sharders in (default_sharders(), [Stock()])
    ]
    assert str(plans[0]) == str(plans[1])


def check_torchrecs_own_quantised_collections_run_on_our_module(rank, ranks):
    """As they make it, and as they copy a state_dict into it."""
    batch, results = random_batch(), []
    floats = torchrec.EmbeddingBagCollection(Model().sparse.embedding_bag_configs())
    for kind in (
        quantised.IntNBitTableBatchedEmbeddingBagsCodegen,
        ws.compat.fbgemm.IntNBitTableBatchedEmbeddingBagsCodegen,
    ):
        quantised.IntNBitTableBatchedEmbeddingBagsCodegen = kind
        for dtype in (torch.qint8, torch.quint4x2, torch.float16):
            observer = torch.ao.quantization.PlaceholderObserver.with_args
            floats.qconfig = torch.ao.quantization.QConfig(observer(dtype=torch.float32), observer(dtype=dtype))
            served = quantised.EmbeddingBagCollection.from_float(floats)
            loaded = quantised.EmbeddingBagCollection(served.embedding_bag_configs(), False, torch.device("cpu"))
            loaded.load_state_dict(served.state_dict())
            assert all(type(each) is kind for each in loaded._emb_modules)
            entries = {name: getattr(each, "elem", each) for name, each in served.state_dict().items()}
            results.append((served(batch).values(), loaded(batch).values(), entries))
    torch.testing.assert_close(results[:3], results[3:])
