"""Our sharder and codec against stock TorchRec, run on every rank by ranks.py."""

import tempfile

import pytest
import torch
import torch.distributed as dist
import torch.distributed.checkpoint as dcp
import torchrec
from fbgemm_gpu.split_embedding_configs import EmbOptimType
from torch.distributed.optim import _apply_optimizer_in_backward
from torchrec.distributed import DistributedModelParallel, embedding, fbgemm_qcomm_codec, sharding_plan
from torchrec.distributed.planner import EmbeddingShardingPlanner, ParameterConstraints, Topology
from torchrec.distributed.types import CommOp, QuantizedCommCodecs, ShardingEnv2D, ShardingPlan

from distributed.collective_checks import after_the_wire
from distributed.torchrec_support import (
    ADAGRAD,
    MEAN,
    PLANS,
    ROWWISE,
    SUM,
    TABLES,
    Model,
    Ours,
    Stock,
    assert_like_unsharded,
    assert_train_alike,
    beside_unsharded,
    checkpoint,
    local,
    our_tables,
    pair,
    random_batch,
    restore,
    shard,
    train,
)
from warpsmith.torchrec import MX4Codec, mx4_codecs_registry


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


def check_variable_and_plain_batches_may_alternate(rank, ranks):
    for places in ([1, "rows", 0], [[1, 0], 0, 1]):
        for kinds in [(True, False, True), (False, True, False)]:
            ours, whole = beside_unsharded(places)
            for variable in kinds:
                batch = random_batch(variable=variable)
                torch.testing.assert_close(ours(batch).to_dict(), whole(batch).to_dict())


def check_frozen_tables_stay_as_they_are(rank, ranks):
    def tables_of(model):
        return {key: value for key, value in local(model.state_dict()).items() if "sparse" in key}

    model = shard(Ours(), [0, 0, 0])
    before = tables_of(model.requires_grad_(False))
    model.module.dense.requires_grad_()
    train(model, [random_batch()])
    torch.testing.assert_close(tables_of(model), before, rtol=0, atol=0)
    train(model.requires_grad_(), [random_batch()])
    key = "sparse.embedding_bags.a.weight"
    assert rank or not torch.equal(tables_of(model)[key][1][1], before[key][1][1])

    before = tables_of(model)
    for weight in model.parameters():
        trains, weight.requires_grad = weight.requires_grad, False
        weight.requires_grad = trains
    train(model, [random_batch()])
    assert rank or not torch.equal(tables_of(model)[key][1][1], before[key][1][1])

    model.module.sparse.embedding_bags["a"].weight.requires_grad = False
    with pytest.raises(NotImplementedError, match=r"only the tables \['a'\] of this collection are frozen"):
        model(random_batch())


def check_tables_that_were_frozen_before_sharding_stay_so(rank, ranks):
    for places in (PLANS["mixed"], [0, 0, 0]):
        unsharded = Model()
        unsharded.sparse.requires_grad_(False)
        model = shard(Ours(ADAGRAD), places, unsharded)
        before = local(model.module.sparse.state_dict())
        train(model, [random_batch(), random_batch()])
        torch.testing.assert_close(local(model.module.sparse.state_dict()), before, rtol=0, atol=0)


def check_fused_params_train_every_table_of_the_default_plan(rank, ranks):
    def sharded(**options):
        tables = {"small": (10, 8, ["a0"], SUM), "large": (100_000, 8, ["b0"], SUM)}
        return DistributedModelParallel(Model(tables=tables).sparse, sharders=[Ours(ROWWISE, **options)])

    batch = torchrec.KeyedJaggedTensor(["a0", "b0"], torch.tensor([1, 8, 5, 99_000]), lengths=torch.tensor([2, 2]))
    before = (model := sharded())(batch).values()
    before.sum().backward()
    assert (model(batch).values() != before).all()

    before = (model := sharded(replicate=True))(batch).values()
    with pytest.raises(RuntimeError, match=r"\['small'\] are data-parallel"):
        before.sum().backward()


def check_a_cast_or_an_assignment_cuts_no_table_loose(rank, ranks):
    source, target = (shard(Ours(ADAGRAD), PLANS["mixed"]).module.sparse for _ in range(2))
    target.half().load_state_dict(source.state_dict(), assign=True)
    batch = random_batch()
    assert torch.equal(target(batch).values(), source(batch).values())
    with pytest.raises(NotImplementedError, match="cannot move to meta"):
        target.to("meta")


def check_ids_of_any_dtype(rank, ranks):
    model, batch = shard(Ours(), PLANS["table-wise"]).module.sparse, random_batch()
    narrow = torchrec.KeyedJaggedTensor(batch.keys(), batch.values().short(), lengths=batch.lengths())
    empty = torchrec.KeyedJaggedTensor(batch.keys(), torch.tensor([]), lengths=batch.lengths() * 0)
    assert torch.equal(model(narrow).values(), model(batch).values()) and not model(empty).values().any()


def check_a_scaled_loss_is_refused(rank, ranks):
    model = shard(Ours(), PLANS["row-wise"])
    with pytest.raises(RuntimeError, match="a GradScaler has scaled this loss"):
        torch.amp.GradScaler("cpu").scale(model(random_batch())[1].sum()).backward()


def check_memory_stashing_is_refused(rank, ranks):
    manager = pytest.importorskip("torchrec.distributed.memory_stashing").MemoryStashingManager
    model = shard(Ours(), PLANS["table-wise"])
    manager._device_to_host_stream = object()
    for use in (lambda: model(random_batch()), lambda: shard(Ours(), PLANS["table-wise"])):
        with pytest.raises(NotImplementedError, match="MemoryStashingManager is in use"):
            use()


def check_a_write_through_a_parameter_reaches_a_cached_table(rank, ranks):
    model = shard(Ours(), [0, 0, 1], kernel="fused_uvm_caching").module.sparse
    model(batch := random_batch()).values().sum().backward()
    for weight in model.parameters():
        weight.data.zero_()
    assert not model(batch).values().any()


def check_an_initialiser_gets_a_matrix_though_shards_have_padding(rank, ranks):
    model = Model(data_type=torchrec.DataType.FP16)
    model.sparse.embedding_bag_configs()[2].init_fn = lambda rows: (
        rows.data.copy_(torch.arange(len(rows))[:, None]) if len(rows) else rows
    )
    _, *parts = local(shard(Ours(), [0, 1, [0, 0]], model).state_dict()["sparse.embedding_bags.c.weight"])
    assert [part[:, -1].tolist() for _, part in parts] == ([] if rank else [[0, 1, 2], [3, 4, 5]])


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
    kinds = {"a": "row_wise", "b": "column_wise", "c": "data_parallel"}
    constraints = {name: ParameterConstraints(sharding_types=[kind]) for name, kind in kinds.items()}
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


def check_momentum_is_refused(rank, ranks):
    model = Model()
    _apply_optimizer_in_backward(torch.optim.SGD, model.sparse.parameters(), {"lr": 0.1, "momentum": 0.5})
    with pytest.raises(NotImplementedError, match=r"momentum is 0\.5"):
        shard(Ours(), PLANS["table-wise"], model)


def check_adam_resumes_with_its_count_of_steps(rank, ranks):
    def adam(places):
        return shard(Ours({"optimizer": EmbOptimType.ADAM, "learning_rate": 0.1}), places)

    source = adam(places := [1, 1, 1])
    train(source, [random_batch() for _ in range(3)])
    with tempfile.TemporaryDirectory() as own:
        dist.broadcast_object_list(folder := [own])
        dcp.save(checkpoint(source), checkpoint_id=folder[0])
        dcp.load(checkpoint(from_files := adam(["rows", 0, 1])), checkpoint_id=folder[0])
        dist.barrier()
    assert [int(each.step) for each in our_tables(from_files)] == [3] * len(our_tables(from_files))

    restore(resumed := adam(places), checkpoint(source))
    as_stocks = checkpoint(source)
    del as_stocks["model"]["sparse.fused_steps"]
    restore(told := adam(places), as_stocks)
    told.fused_optimizer.set_optimizer_step(3)
    batches = [random_batch() for _ in range(2)]
    outputs = [train(model, batches) for model in (source, resumed, told)]
    torch.testing.assert_close(outputs[1:], outputs[:1] * 2, rtol=0, atol=0)


def check_plans_and_options_that_we_lack(rank, ranks):
    with pytest.raises(NotImplementedError, match="compute_kernel of table 'a' is 'dense'"):
        shard(Ours(), PLANS["table-wise"], kernel="dense")
    with pytest.raises(NotImplementedError, match="max_norm is 2"):
        shard(Ours({**ROWWISE, "max_norm": 2}), PLANS["table-wise"])
    with pytest.raises(NotImplementedError, match="env is a ShardingEnv2D"):
        Ours().shard(Model().sparse, {}, object.__new__(ShardingEnv2D))
    with pytest.raises(NotImplementedError, match="cannot reshard"):
        Ours().reshard()
    for option in ("use_virtual_table", "stash_weights", "enable_embedding_update"):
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
