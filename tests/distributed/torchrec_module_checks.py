"""TorchRec's other modules and tools on our tables, run on every rank by ranks.py."""

import torch
import torchrec
from torchrec.distributed import embedding
from torchrec.distributed.model_tracker.model_delta_tracker import ModelDeltaTrackerTrec
from torchrec.distributed.model_tracker.types import TrackingMode
from torchrec.distributed.sharding_plan import get_default_sharders
from torchrec.modules import mc_modules
from torchrec.modules.feature_processor_ import PositionWeightedModuleCollection
from torchrec.modules.fp_embedding_modules import FeatureProcessedEmbeddingBagCollection
from torchrec.modules.fused_embedding_modules import FusedEmbeddingBagCollection
from torchrec.modules.mc_embedding_modules import (
    ManagedCollisionEmbeddingBagCollection,
    ManagedCollisionEmbeddingCollection,
)

from distributed.torchrec_support import (
    ADAGRAD,
    ROWS,
    ROWWISE,
    Model,
    Ours,
    Sequences,
    Stock,
    assert_train_alike,
    checkpoint,
    local,
    our_tables,
    random_batch,
    restore,
    shard,
    shard_with,
    train,
)
from warpsmith.torchrec import EmbeddingCollectionSharder, default_sharders


def beside_stock(make, places):
    models = [shard_with(sharders, places, make()) for sharders in (get_default_sharders(), default_sharders())]
    assert our_tables(models[1]) and not our_tables(models[0])
    restore(models[1], checkpoint(models[0]))
    return models


def check_every_default_sharder_has_its_place(rank, ranks):
    assert [each.module_type for each in default_sharders()] == [each.module_type for each in get_default_sharders()]


def check_position_weights(rank, ranks):
    def make():
        model = Model(weighted=True)
        processors = PositionWeightedModuleCollection(dict.fromkeys(ROWS, 4))
        model.sparse = FeatureProcessedEmbeddingBagCollection(model.sparse, processors)
        return model

    assert_train_alike(*beside_stock(make, [0, [1, 0], 1]))


def check_a_collection_that_names_its_own_optimizer(rank, ranks):
    def make():
        model = Model()
        configs = model.sparse.embedding_bag_configs()
        model.sparse = FusedEmbeddingBagCollection(
            configs, torch.optim.Adagrad, {"lr": 0.1, "eps": 0.1}, device=torch.device("meta")
        )
        return model

    assert_train_alike(*beside_stock(make, [0, 1, 1]))


class Hashed(torch.nn.Module):
    """New rows are all 0.5, and ids are evicted every 3 steps."""

    def __init__(self, pooled):
        super().__init__()
        kind = torchrec.EmbeddingBagConfig if pooled else torchrec.EmbeddingConfig
        configs = [kind(16, 8, "t", feature_names=["f"], init_fn=lambda rows: torch.nn.init.constant_(rows, 0.5))]
        meta, policy = torch.device("meta"), mc_modules.LFU_EvictionPolicy()
        remap = mc_modules.ManagedCollisionCollection(
            {"t": mc_modules.MCHManagedCollisionModule(16, meta, policy, 3, 4000)}, configs
        )
        if pooled:
            self.sparse = ManagedCollisionEmbeddingBagCollection(
                torchrec.EmbeddingBagCollection(configs, device=meta), remap
            )
        else:
            self.sparse = ManagedCollisionEmbeddingCollection(torchrec.EmbeddingCollection(configs, meta), remap)
        self.dense, self.pooled = torch.nn.Linear(8, 3), pooled

    def forward(self, batch):
        output = self.sparse(batch)[0]
        rows = output.values() if self.pooled else output["f"].values()
        return rows, self.dense(rows)


def hashed_batches(rank, count):
    torch.manual_seed(rank)
    return [
        torchrec.KeyedJaggedTensor(["f"], torch.randint(4000, (12,)), lengths=torch.full((6,), 2)) for _ in range(count)
    ]


def check_managed_collisions(rank, ranks):
    for pooled in (True, False):
        models, batches = beside_stock(lambda pooled=pooled: Hashed(pooled), ["rows"]), hashed_batches(rank, 8)
        torch.testing.assert_close(*((train(model, batches), local(checkpoint(model))) for model in models))


def check_an_eviction_resets_weights_and_state_in_the_cache_too(rank, ranks):
    """FBGEMM's CPU build cannot reset row-wise state, so stock TorchRec is no reference."""
    for fused_params in (ROWWISE, ADAGRAD):
        model = shard_with(default_sharders(dict(fused_params)), ["rows"], Hashed(pooled=True), "fused_uvm_caching")
        train(model, hashed_batches(rank, 5))
        sparse, [tables] = model.module.sparse, our_tables(model)
        trained = tables.read_rows(0, range(8))
        assert (trained[7] != 0.5).any()  # the last row takes the ids that have none
        sparse._evict({"t": torch.tensor([7])})
        assert (tables.read_rows(0, [7]) == 0.5).all() and torch.equal(tables.read_rows(0, range(7)), trained[:7])
        assert not tables.optimizer_states()[0]["s"][7].any()


def check_an_eviction_leaves_other_rows_in_the_cache(rank, ranks):
    model = shard_with(default_sharders(dict(ROWWISE)), ["rows"], Hashed(pooled=True), "fused_uvm_caching")
    train(model, hashed_batches(rank, 5))
    [tables], batch = our_tables(model), (torch.arange(7), torch.tensor([0, 7]))
    tables(*batch)
    before = tables.cache_stats()
    model.module.sparse._evict({"t": torch.tensor([7])})
    tables(*batch)
    assert tables.cache_stats() == before._replace(hits=before.hits + 7)


def check_the_delta_tracker(rank, ranks):
    def tracked(sharder, model, mode):
        sharded = shard(sharder, [0, 1, 1], model)
        return sharded, ModelDeltaTrackerTrec(sharded, mode=mode)

    cases = [(mode, Model, Stock, Ours) for mode in ("ID_ONLY", "MOMENTUM_DIFF", "ROWWISE_ADAGRAD")]
    cases += [("EMBEDDING", Sequences, embedding.EmbeddingCollectionSharder, EmbeddingCollectionSharder)]
    for mode, make, *kinds in cases:
        (stock, _), (ours, _) = both = [tracked(kind(dict(ROWWISE)), make(), TrackingMode[mode]) for kind in kinds]
        restore(ours, checkpoint(stock))
        batches, seen = [random_batch() for _ in range(2)], []
        for model, tracker in both:
            train(model, batches)
            seen.append({name: (rows.ids, rows.states) for name, rows in tracker.get_unique().items()})
        assert seen[0]
        torch.testing.assert_close(*seen)


def check_the_delta_tracker_reads_the_last_momentum(rank, ranks):
    """Stock TorchRec can only on a GPU."""
    model = shard(Ours(dict(ADAGRAD)), [0, 1, 1])
    train(model, [batch := random_batch()])
    tracker, [first, *_] = ModelDeltaTrackerTrec(model, mode=TrackingMode.MOMENTUM_LAST), our_tables(model)
    if rank == 1:  # with tables of two dims, which TorchRec would take for one
        model.module.sparse._lookups[0].register_optim_state_tracker_fn(None)
    model(batch)
    for rows in tracker.get_unique().values():
        torch.testing.assert_close(rows.states, first.optimizer_states()[0]["s"][rows.ids].norm(dim=1))
        assert rows.states.all()
    assert rank or rows


def check_prefetches_in_the_pipelines_order(rank, ranks):
    """The pipeline itself needs CUDA streams. It fetches the next batch between a lookup and its backward pass."""
    for make, kinds in [
        (Model, (Stock, Ours)),
        (Sequences, (embedding.EmbeddingCollectionSharder, EmbeddingCollectionSharder)),
    ]:
        kernels = zip(kinds, ("fused", "fused_uvm_caching"), strict=True)
        models = [
            shard(
                kind(ROWWISE | {"prefetch_pipeline": kernel != "fused", "cache_load_factor": 1}),
                [0, 1, 1],
                make(),
                kernel,
            )
            for kind, kernel in kernels
        ]
        restore(models[1], checkpoint(models[0]))
        batches, [*tables] = [random_batch() for _ in range(4)], our_tables(models[1])
        for model in models:
            sparse = model.module.sparse
            contexts = [sparse.create_context() for _ in batches]
            inputs = [sparse.input_dist(*each).wait().wait() for each in zip(contexts, batches, strict=True)]
            for context, current, upcoming in zip(contexts, inputs, inputs[1:], strict=False):
                output = sparse.compute_and_output_dist(context, current).wait()
                before = [each.cache_stats() for each in tables]
                sparse.prefetch(upcoming)
                assert model is models[0] or current is not inputs[0] or [t.cache_stats() for t in tables] != before
                values = [output.values()] if make is Model else [each.values() for each in output.values()]
                torch.cat(values).square().sum().backward()
        torch.testing.assert_close(*(local(checkpoint(model)) for model in models))
