"""Our sharder and codec against stock TorchRec, run on every rank by ranks.py."""

import tempfile

import pytest
import torch
import torch.distributed as dist
import torch.distributed.checkpoint as dcp
import torchrec
from fbgemm_gpu.split_embedding_configs import EmbOptimType
from torch.distributed.optim import _apply_optimizer_in_backward
from torchrec.distributed import DistributedModelParallel, embedding, embeddingbag, fbgemm_qcomm_codec, sharding_plan
from torchrec.distributed.planner import EmbeddingShardingPlanner, ParameterConstraints, Topology
from torchrec.distributed.types import CommOp, QuantizedCommCodecs, ShardedTensor, ShardingEnv2D, ShardingPlan
from torchrec.optim.optimizers import in_backward_optimizer_filter

import warpsmith as ws
from distributed.collective_checks import after_the_wire
from warpsmith.torchrec import EmbeddingBagCollectionSharder, MX4Codec, mx4_codecs_registry

Ours, Stock = EmbeddingBagCollectionSharder, embeddingbag.EmbeddingBagCollectionSharder
SUM, MEAN = torchrec.PoolingType.SUM, torchrec.PoolingType.MEAN
# Rows, dim, features and pooling.
TABLES = {"a": (101, 16, ["a0", "a1"], SUM), "b": (40, 8, ["b0"], MEAN), "c": (3, 24, ["c0"], SUM)}
ROWS = {feature: rows for rows, _, features, _ in TABLES.values() for feature in features}
PLANS = {"table-wise": [0, 1, 1], "all on one rank": [1, 1, 1], "row-wise": ["rows"] * 3, "mixed": ["rows", 0, "copy"]}
ADAGRAD = {"optimizer": EmbOptimType.EXACT_ADAGRAD, "learning_rate": 0.1, "eps": 0.01}
ROWWISE = {**ADAGRAD, "optimizer": EmbOptimType.EXACT_ROWWISE_ADAGRAD}


class Model(torch.nn.Module):
    def __init__(self, weighted=False, data_type=torchrec.DataType.FP32, tables=TABLES):
        super().__init__()
        configs = [
            torchrec.EmbeddingBagConfig(rows, dim, name, data_type, features, pooling=SUM if weighted else pooling)
            for name, (rows, dim, features, pooling) in tables.items()
        ]
        self.sparse = torchrec.EmbeddingBagCollection(configs, weighted, torch.device("meta"))
        self.dense = torch.nn.Linear(64, 3)

    def forward(self, batch):
        by_feature = self.sparse(batch).to_dict()
        pooled = torch.cat([by_feature[feature] for feature in ROWS], 1)
        return pooled, self.dense(pooled)


def placed(place):
    named = {"rows": sharding_plan.row_wise(), "copy": sharding_plan.data_parallel()}
    return named.get(place) or (sharding_plan.table_wise(place) if isinstance(place, int) else place)


def shard(sharder, places, model=None, kernel="fused"):
    model = model or Model()
    generators = dict(zip(TABLES, map(placed, places), strict=True))
    plan = sharding_plan.construct_module_sharding_plan(model.sparse, generators, sharder, 2, 2, "cpu")
    for table in plan.values():
        table.compute_kernel = "dense" if table.sharding_type == "data_parallel" else kernel
    return DistributedModelParallel(model, plan=ShardingPlan({"sparse": plan}), sharders=[sharder])


def random_batch(size=8, weighted=False, variable=False):
    """Another on each rank. A variable batch holds each feature's distinct bags, and says which sample has which."""
    torch.manual_seed(int(torch.randint(2**30, ())) + dist.get_rank())
    sizes = torch.randint(1, size, (len(ROWS),)).tolist() if variable else [size] * len(ROWS)
    lengths = [torch.randint(5, (bags,)) for bags in sizes]
    values = torch.cat([torch.randint(rows, (int(n.sum()),)) for rows, n in zip(ROWS.values(), lengths, strict=True)])
    extras = {"weights": torch.rand(len(values))} if weighted else {}
    if variable:
        extras["stride_per_key_per_rank"] = [[bags] for bags in sizes]
        extras["inverse_indices"] = (list(ROWS), torch.stack([torch.randint(bags, (size,)) for bags in sizes]))
    return torchrec.KeyedJaggedTensor(list(ROWS), values, lengths=torch.cat(lengths), **extras)


def checkpoint(model):
    return {"model": model.state_dict(), "optimizer": model.fused_optimizer.state_dict()}


def local(state):
    """A copy of this rank's part, with where it lies in the whole."""
    if isinstance(state, ShardedTensor):
        return [state.size(), *((part.metadata.shard_offsets, part.tensor.clone()) for part in state.local_shards())]
    return {key: local(value) for key, value in state.items()} if isinstance(state, dict) else state.clone()


def values_of(table):
    """From local(): a replica, or a size and this rank's shard if it has one."""
    if isinstance(table, torch.Tensor):
        return table
    return table[1][1] if len(table) > 1 else torch.empty(0)


def restore(model, state):
    assert not any(model.load_state_dict(state["model"]))
    model.fused_optimizer.load_state_dict(state["optimizer"])


def train(model, batches):
    dense = torch.optim.SGD([weight for _, weight in in_backward_optimizer_filter(model.named_parameters())], lr=0.1)
    outputs = []
    for step, batch in enumerate(batches):
        pooled, scores = model(batch)
        (scores - 1).square().mean().backward()
        for group in model.fused_optimizer.param_groups:
            group["lr"] = 0.1 * (len(batches) - step)  # ends at 0.1, as checkpoints leave it out
        for optimizer in (dense, model.fused_optimizer):
            optimizer.step()
            optimizer.zero_grad()
        outputs.append(pooled.detach())
    return outputs


def assert_train_alike(first, second, tolerance=1e-5, **options):
    batches, before = [random_batch(**options) for _ in range(3)], local(checkpoint(first))
    results = [(train(model, batches), local(checkpoint(model))) for model in (first, second)]
    torch.testing.assert_close(*results, rtol=tolerance, atol=tolerance)
    for name in TABLES:  # the dense layer alone would make the checkpoints differ
        old, new = (state["model"][f"sparse.embedding_bags.{name}.weight"] for state in (before, results[0][1]))
        changed = torch.tensor(not torch.equal(values_of(old), values_of(new))).int()
        dist.all_reduce(changed)
        assert changed, f"table {name} was not trained"


def our_tables(model):
    lookups = model.module.sparse._lookups
    return [each for lookup in lookups for each in lookup.modules() if isinstance(each, ws.TableBatchedEmbedding)]


def pair(places, fused_params, kernel="fused", **options):
    stock = shard(Stock(dict(fused_params)), places, Model(**options))
    ours = shard(Ours(dict(fused_params)), places, Model(**options), kernel)
    restore(ours, checkpoint(stock))
    return stock, ours


def check_training_and_checkpoints_match(rank, ranks):
    for (name, places), fused_params in zip(PLANS.items(), [ROWWISE, {}, ROWWISE, ADAGRAD], strict=True):
        stock, ours = pair(places, fused_params)
        assert bool(our_tables(ours)) == (name != "all on one rank" or rank == 1)
        assert dict(ours.named_parameters()).keys() == dict(stock.named_parameters()).keys()
        assert_train_alike(stock, ours)
        for source, target in [(ours, stock), (stock, ours)]:
            train(source, [random_batch()])
            restore(target, checkpoint(source))
            assert_train_alike(source, target)


def check_weighted_uneven_and_variable_batches(rank, ranks):
    for places in (PLANS["table-wise"], PLANS["row-wise"]):
        assert_train_alike(*pair(places, ADAGRAD, weighted=True), weighted=True)
    assert_train_alike(*pair(PLANS["table-wise"], {}), size=3 + 4 * rank)
    assert_train_alike(*pair([1, 0, 1], {}), variable=True)


def assert_alike_under_two_plans(stock_places, our_places, batch, tables=TABLES):
    same = torch.Generator().manual_seed(0)
    whole = {
        f"sparse.embedding_bags.{name}.weight": torch.randn(table[:2], generator=same) for name, table in tables.items()
    }
    whole |= {"dense.weight": torch.randn(3, 64, generator=same) / 8, "dense.bias": torch.zeros(3)}
    plans = [(Stock, stock_places), (Ours, our_places)]
    models = [shard(kind(ROWWISE), places, Model(tables=tables)) for kind, places in plans]
    for model in models:
        model.load_state_dict(dict(whole))
    torch.testing.assert_close(*(train(model, [batch] * 2) for model in models))


def beside_unsharded(places, tables=TABLES):
    """Our sharded collection, and an unsharded one with the same weights."""
    torch.manual_seed(1)
    whole = torchrec.EmbeddingBagCollection(Model(tables=tables).sparse.embedding_bag_configs())
    ours = shard(Ours({"learning_rate": 1.0}), places, Model(tables=tables)).module.sparse
    ours.load_state_dict(whole.state_dict())
    return ours, whole


def assert_like_unsharded(ours, whole, batch):
    """The outputs, and a step of SGD on the mean of the ranks' losses."""
    results = []
    for collection in (ours, whole):
        pooled = collection(batch)
        pooled.values().sin().sum().backward()
        results.append(pooled.to_dict())
    torch.testing.assert_close(*results, rtol=1e-4, atol=1e-4)
    state = ours.state_dict()
    for name, weight in whole.named_parameters():
        dist.all_reduce(weight.grad)
        weight.data -= weight.grad / dist.get_world_size()
        weight.grad = None
        for (start, _), part in local(state[name])[1:]:
            torch.testing.assert_close(part, weight[start : start + len(part)], rtol=1e-4, atol=1e-4)


def check_row_wise_means_match_an_unsharded_collection(rank, ranks):
    """Stock TorchRec is no reference here: it also divides the tables that are not row-wise."""
    means = TABLES | {"c": (3, 24, ["c0"], MEAN)}
    shared = TABLES | {"b": (101, 8, ["a1", "b0"], MEAN)}
    for places, tables in [([0, "rows", 1], means), (["rows", "rows", 0], shared), ([1, "rows", "rows"], shared)]:
        ours, whole = beside_unsharded(places, tables)
        for _ in range(2):
            assert_like_unsharded(ours, whole, random_batch())
        # Outputs only: the backward pass of these needs an uneven all-gather, which gloo lacks.
        for options in [{"size": 3 + 4 * rank}, {"variable": True}]:
            (ours, whole), batch = beside_unsharded(places, tables), random_batch(**options)
            torch.testing.assert_close(ours(batch).to_dict(), whole(batch).to_dict())
    ours, whole = beside_unsharded(["copy", "rows", 0])
    batch, context = random_batch(), ours.create_context()
    staged = ours.output_dist(context, ours.compute(context, ours.input_dist(context, batch).wait().wait()))
    torch.testing.assert_close(staged.wait().to_dict(), whole(batch).to_dict())


def check_a_variable_batch_over_two_kernels(rank, ranks):
    """Pooling modes need a kernel each. On the CPU, stock TorchRec can have them only on separate ranks."""
    assert_alike_under_two_plans([1, 0, 1], [0, 1, 1], random_batch(variable=True))


def check_a_shard_without_rows(rank, ranks):
    """FBGEMM's CPU build fails on one at random, so stock TorchRec keeps the table whole."""
    batch = random_batch()
    batch["c0"].values().zero_()
    assert_alike_under_two_plans([0, 1, 1], ["rows"] * 3, batch, TABLES | {"c": (1, 24, ["c0"], SUM)})


def check_float16_tables(rank, ranks):
    models = pair(PLANS["table-wise"], {"stochastic_rounding": False}, data_type=torchrec.DataType.FP16)
    assert_train_alike(*models, tolerance=2e-3)


def check_rows_that_are_no_whole_lines(rank, ranks):
    tables = TABLES | {"a": (101, 14, ["a0", "a1"], SUM), "c": (3, 28, ["c0"], SUM)}
    assert_like_unsharded(*beside_unsharded(["rows", 0, 1], tables), random_batch())


def check_the_cache_never_hides_a_checkpoint(rank, ranks):
    stock, ours = pair(PLANS["row-wise"], ADAGRAD, "fused_uvm_caching")
    batches = [random_batch() for _ in range(2)]
    sparse = ours.module.sparse
    sparse.prefetch(sparse.input_dist(sparse.create_context(), batches[0]).wait().wait())
    assert any(tables.cache_stats().misses for tables in our_tables(ours))
    for model in (stock, ours):
        train(model, batches)
    assert any(tables.cache_stats().hits for tables in our_tables(ours))
    torch.testing.assert_close(*(local(model.fused_optimizer.state_dict()) for model in (stock, ours)))
    train(ours, batches)
    ours.fused_optimizer.load_state_dict(stock.fused_optimizer.state_dict())
    ours.load_state_dict(stock.state_dict())
    assert_train_alike(stock, ours)
    train(ours, batches)
    ours.load_state_dict(stock.state_dict())
    torch.testing.assert_close(local(ours.state_dict()), local(stock.state_dict()))
    train(ours, batches)
    sparse.reset_parameters()
    fresh = sparse.embedding_bags["a"].weight.clone()
    ours.state_dict()
    assert torch.equal(sparse.embedding_bags["a"].weight, fresh)


def check_files_load_under_another_plan(rank, ranks):
    with tempfile.TemporaryDirectory() as own:
        folder = [own]
        dist.broadcast_object_list(folder)
        for writer, reader in [(Ours, Stock), (Stock, Ours)]:
            source, target = shard(writer(ROWWISE), PLANS["table-wise"]), shard(reader(ROWWISE), ["rows", 0, 0])
            train(source, [random_batch()])
            dcp.save(checkpoint(source), checkpoint_id=f"{folder[0]}/{id(writer)}")
            dcp.load(state := checkpoint(target), checkpoint_id=f"{folder[0]}/{id(writer)}")
            restore(target, state)
            batches = [random_batch() for _ in range(3)]
            torch.testing.assert_close(train(source, batches), train(target, batches))
        dist.barrier()


def check_the_planner_and_optimizers_in_backward(rank, ranks):
    models = [Model(), Model()]
    for model in models:
        _apply_optimizer_in_backward(torchrec.optim.RowWiseAdagrad, model.sparse.parameters(), {"lr": 0.2, "eps": 0.1})
    constraints = {"a": ParameterConstraints(sharding_types=["row_wise"])}
    planner = EmbeddingShardingPlanner(Topology(ranks, "cpu"), constraints=constraints)
    plan = planner.collective_plan(models[0], [Ours()], dist.group.WORLD)
    stock, ours = (
        DistributedModelParallel(model, plan=plan, sharders=[kind()])
        for model, kind in zip(models, [Stock, Ours], strict=True)
    )
    first = ours.module.sparse.embedding_bags["a"].weight
    assert 0.9 < first.abs().max() * 101**0.5 <= 1
    restore(ours, checkpoint(stock))
    assert_train_alike(stock, ours)
    assert our_tables(DistributedModelParallel(Model(), sharders=[Ours()]))


def check_momentum_gets_a_warning(rank, ranks):
    model = Model()
    _apply_optimizer_in_backward(torch.optim.SGD, model.sparse.parameters(), {"lr": 0.1, "momentum": 0.5})
    with pytest.warns(UserWarning, match="momentum is 0.5"):
        shard(Ours(), PLANS["table-wise"], model)


def check_adam_resumes_when_told_its_step(rank, ranks):
    source, target = (shard(Ours({"optimizer": EmbOptimType.ADAM}), ["rows", 0, 1]) for _ in range(2))
    train(source, [random_batch() for _ in range(2)])
    restore(target, checkpoint(source))
    target.fused_optimizer.set_optimizer_step(2)
    for model in (source, target):
        for group in model.fused_optimizer.param_groups:
            group["lr"] = 0.1
        model.fused_optimizer.step()
    assert_train_alike(source, target)


def check_plans_and_options_that_we_lack(rank, ranks):
    with pytest.raises(NotImplementedError, match="sharding_type of table 'b' is 'column_wise'"):
        shard(Ours(), [0, sharding_plan.column_wise([0, 1]), 1])
    with pytest.raises(NotImplementedError, match="compute_kernel of table 'a' is 'dense'"):
        shard(Ours(), PLANS["table-wise"], kernel="dense")
    with pytest.raises(NotImplementedError, match="max_norm is 2"):
        shard(Ours({"max_norm": 2}), PLANS["table-wise"])
    with pytest.raises(NotImplementedError, match="env is a ShardingEnv2D"):
        Ours().shard(Model().sparse, {}, object.__new__(ShardingEnv2D))
    with pytest.raises(NotImplementedError, match="cannot reshard"):
        Ours().reshard()
    for option in ("use_virtual_table", "stash_weights"):
        model = Model()
        setattr(model.sparse.embedding_bag_configs()[0], option, True)
        with pytest.raises(NotImplementedError, match=f"{option} is True"):
            shard(Ours(), PLANS["table-wise"], model)
    model = Model(weighted=True)
    model.sparse.embedding_bag_configs()[1].pooling = MEAN
    with pytest.raises(NotImplementedError, match="table 'b' is a weighted MEAN and row_wise"):
        shard(Ours(), PLANS["row-wise"], model)


def check_batches_that_torchrec_would_misread(rank, ranks):
    model, batch = shard(Ours(), PLANS["table-wise"]), random_batch(variable=True)
    with pytest.raises(ValueError, match="the batch has weights"):
        model(random_batch(weighted=True))
    model(batch)
    with pytest.raises(ValueError, match=r"keys are \['a1', 'a0'"):
        model(batch.permute([1, 0, 2, 3]))
    batch.inverse_indices()[0].reverse()
    with pytest.raises(ValueError, match=r"keys of inverse_indices are \['c0'"):
        model(batch)


def check_the_codec_matches_fbgemms(rank, ranks):
    mx4 = fbgemm_qcomm_codec.CommType.MX4
    config = fbgemm_qcomm_codec.QCommsConfig(mx4, mx4, mx4_quantize_dim=32, mx4_quantize_dim_bwd=32)
    theirs = {CommOp.POOLED_EMBEDDINGS_ALL_TO_ALL.name: fbgemm_qcomm_codec.get_qcomm_codecs(config)}
    stock = shard(Stock(qcomm_codecs_registry=theirs), PLANS["table-wise"])
    ours = shard(Ours(qcomm_codecs_registry=mx4_codecs_registry()), PLANS["table-wise"])
    restore(ours, checkpoint(stock))
    assert_train_alike(stock, ours)


def check_the_codec_pads_rows_and_spares_row_wise_tables(rank, ranks):
    registry = mx4_codecs_registry(forward=MX4Codec(group_size=16, scale_rule="floor"), backward=None)
    for places in ([0, 1, "rows"], [1, 1, "rows"]):
        plain, coded = shard(Stock(), places), shard(Ours(qcomm_codecs_registry=registry), places)
        restore(coded, checkpoint(plain))
        batch = random_batch(size=3)
        exact, actual = (train(model, [batch])[0] for model in (plain, coded))
        sent = torch.nn.functional.pad(exact[:, :40], (0, 8))
        expected = torch.cat([after_the_wire(sent, 16, scale_rule="floor")[:, :40].float(), exact[:, 40:]], 1)
        torch.testing.assert_close(actual, expected)


def check_the_codec_with_sequence_embeddings(rank, ranks):
    def look_up(registry, grad):
        tables = torchrec.EmbeddingCollection([torchrec.EmbeddingConfig(101, 32, "a", feature_names=["a0"])])
        sharder = embedding.EmbeddingCollectionSharder(qcomm_codecs_registry=registry)
        generators = {"a": sharding_plan.table_wise(1, compute_kernel="fused")}
        plan = sharding_plan.construct_module_sharding_plan(tables, generators, sharder, 2, 2, "cpu")
        model = DistributedModelParallel(tables, plan=ShardingPlan({"": plan}), sharders=[sharder])
        model.load_state_dict({"embeddings.a.weight": weights})
        rows = model(batch)["a0"].values()
        rows.backward(grad)
        return rows.detach(), local(model.state_dict())

    weights, batch = torch.randn(101, 32), random_batch()
    indices = batch["a0"].values()
    grad = torch.randn(len(indices), 32)
    rows, trained = look_up(mx4_codecs_registry(), grad)
    torch.testing.assert_close(rows, after_the_wire(weights[indices]).float())
    torch.testing.assert_close(trained, look_up(None, after_the_wire(grad).float())[1])


def check_the_codec_refuses_what_it_would_corrupt(rank, ranks):
    summed = {CommOp.POOLED_EMBEDDINGS_REDUCE_SCATTER.name: QuantizedCommCodecs(MX4Codec(), MX4Codec())}
    with pytest.raises(ValueError, match="all-to-all only"):
        shard(Ours(qcomm_codecs_registry=summed), PLANS["row-wise"])(random_batch())
    with pytest.raises(ValueError, match="expected a multiple of group_size, 32"):
        train(shard(Ours(qcomm_codecs_registry=mx4_codecs_registry()), [0, 0, 1]), [random_batch(size=3)])
    with pytest.raises(ValueError, match="group_size is 12"):
        MX4Codec(group_size=12)
    with pytest.raises(TypeError, match="backward is of type bool"):
        mx4_codecs_registry(backward=False)
