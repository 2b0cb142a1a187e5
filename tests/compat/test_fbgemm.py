"""ws.compat.fbgemm: the same scripts, run on it and on FBGEMM."""

import contextlib
import enum
import inspect
import warnings

import pytest
import torch

import warpsmith as ws
from compat.support import Module, build, fill, ours, prefetch, training_script
from mx4 import oracle as mx4_oracle
from tbe.oracle import Model, random_batch
from tbe.support import through_a_file

OF_1_9 = {"ar_alpha": 0.0, "ema_beta": 0.99, "min_shrinkage": 0.1}


def test_signatures_and_enums_are_fbgemms(theirs):
    def described(function):
        parameters = inspect.signature(function).parameters.values()
        return [
            (each.name, each.kind, getattr(each.default, "name", each.default))
            for each in parameters
            if each.name not in OF_1_9
        ]

    for name in ours.__all__:
        mine, original = getattr(ours, name), getattr(theirs, name)
        if isinstance(mine, enum.EnumMeta):
            assert {each.name: each.value for each in mine} == {each.name: each.value for each in original}
            assert issubclass(mine, int) == issubclass(original, int)
        else:
            assert described(mine) == described(original)
        for method in dir(mine) if name.endswith("Codegen") else ():
            if inspect.isfunction(getattr(mine, method)) and method[0] != "_" and method not in dir(torch.nn.Module):
                assert described(getattr(mine, method)) == described(getattr(original, method))
        if name.endswith("Codegen"):
            assert described(mine.forward) == described(original.forward)


@pytest.mark.parametrize("shape", [(256,), (45,), (3, 4, 64), (5, 45), (0,)])
@pytest.mark.parametrize("mode", [None, "nearest", "floor", "even", "ceil", 1])
def test_mx4_matches(theirs, shape, mode):
    def script(fb, enums):
        packed = fb.fp32_to_mx4(x, 16, rounding_mode=enums.RoundingMode[mode] if isinstance(mode, str) else mode)
        return packed, fb.mx4_to_fp32(packed, 16), fb.mx4_to_float(packed, 16, output_dtype=enums.SparseType.BF16)

    x = torch.randn(shape)
    for enums in (ours, theirs):
        torch.testing.assert_close(script(ours, enums), script(theirs, theirs), rtol=0, atol=0)


def test_stochastic_casting_is_unbiased():
    x = torch.tensor([6.0, 4.5]).repeat(4096)
    values = mx4_oracle.dequantize(ours.fp32_to_mx4(x, stochastic_casting=True))
    assert values[1::2].mean().item() == pytest.approx(4.5, abs=0.1)


@pytest.mark.parametrize(
    ("options", "weighted"),
    [
        ({}, False),
        ({"learning_rate": 0.3, "prefetch_pipeline": True}, True),
        ({"optimizer": "OptimType.EXACT_ADAGRAD", "eps": 0.1, "pooling_mode": "PoolingMode.MEAN"}, False),
        ({"optimizer": "OptimType.EXACT_ROWWISE_ADAGRAD", "eps": 0.1}, True),
        ({"gradient_clipping": True, "max_gradient": 0.3}, False),
        ({"gradient_clipping": False, "max_gradient": 0.3}, False),
        ({"weights_precision": "SparseType.FP16", "stochastic_rounding": False}, False),
        ({"output_dtype": "SparseType.FP16"}, False),
    ],
    ids=str,
)
def test_training_matches(theirs, options, weighted):
    expected = training_script(build(theirs, **options), weighted)
    tolerance = 2e-2 if "SparseType" in str(options) else 1e-5
    for enums in (ours, theirs):
        actual = training_script(build(ours, enums=enums, **options), weighted)
        torch.testing.assert_close(actual, expected, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("sizes", [None, [[2, 3], [0, 1], [4, 4]]], ids=str)
def test_variable_batches_and_frozen_features_match(theirs, sizes):
    def script(fb):
        module = fill(build(fb, learning_rate=0.5))
        lengths = torch.randint(4, (sum(map(sum, sizes)) if sizes else 12,))
        offsets = torch.cat([lengths.new_zeros(1), lengths.cumsum(0)])
        indices = torch.randint(17, (int(offsets[-1]),))
        weights = torch.rand(len(indices), requires_grad=True)
        prefetch(module, indices, offsets, None, sizes)
        output = module(indices, offsets, weights, torch.tensor([1, 0, 1]).int(), sizes)
        output.backward(torch.randn(output.shape))
        return output, weights.grad, module.split_embedding_weights()

    torch.testing.assert_close(script(ours), script(theirs))


@pytest.mark.parametrize("mode", ours.BoundsCheckMode.__members__)
def test_bounds_check_modes(mode):
    module = fill(build(ours, bounds_check_mode=f"BoundsCheckMode.{mode}"))
    indices, offsets = torch.tensor([1, 2, 17]), torch.arange(4)
    if "FATAL" in mode:
        with pytest.raises(IndexError, match=r"indices\[2\] is 17"):
            module(indices, offsets)
        return
    assert not module(indices, offsets)[0, 16:].any()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        module(indices % 17, offsets)
    assert len(caught) == ("WARNING" in mode)
    assert indices[2] == 17


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("mode", ["FATAL", "WARNING"])
def test_an_index_of_minus_one_is_skipped_in_silence(device, mode):
    specs = [(9, 8, ours.EmbeddingLocation.DEVICE, ours.ComputeDevice.CUDA)]
    module = through_a_file(fill(Module(specs, bounds_check_mode=ours.BoundsCheckMode[mode], device=device)))
    indices, offsets = torch.tensor([-1, 3, -1], device=device), torch.tensor([0, 2, 3], device=device)
    for _ in range(2):
        assert torch.equal(module(indices, offsets).sum(0), module.split_embedding_weights()[0][3])
    assert module.tables.bad_index_count() == 0
    indices[1] = -2
    with pytest.raises(IndexError, match=r"indices\[1\] is -2") if mode == "FATAL" else contextlib.nullcontext():
        module(indices, offsets)
    assert module.tables.bad_index_count() == 1


def test_fatal_refuses_indices_after_the_last_bag(theirs):
    for fb, error in [(theirs, RuntimeError), (ours, IndexError)]:
        with pytest.raises(error):
            build(fb, bounds_check_mode="BoundsCheckMode.FATAL")(torch.arange(4), torch.arange(4))


def test_weights_do_not_scale_rows_that_are_not_pooled():
    module = fill(build(ours, [(300, 8), (17, 8)], pooling_mode="PoolingMode.NONE"))
    assert torch.equal(
        module(torch.arange(3), torch.arange(4), torch.rand(3)), module(torch.arange(3), torch.arange(4))
    )


def test_what_does_nothing_in_fbgemm_is_accepted(theirs):
    options = {
        "learning_rate": torch.tensor(0.3),
        "max_norm": 2.0,
        "use_experimental_tbe": True,
        "gather_uvm_cache_stats": True,
        "extra_optimizer_config": theirs.UserEnabledConfigDefinition(),
        "stats_reporter_config": theirs.TBEStatsReporterConfig(interval=0),
        "global_weight_decay": theirs.GlobalWeightDecayDefinition(),
        "ensemble_mode": theirs.EnsembleModeDefinition(),
    }
    module = build(ours, **options)
    torch.testing.assert_close(training_script(module), training_script(build(theirs, learning_rate=0.3)))
    assert module.optimizer == theirs.OptimType.EXACT_SGD and theirs.OptimType.ADAM != module.optimizer  # noqa: SIM300
    assert {theirs.SparseType.FP32: 1}[module.weights_precision]
    with pytest.raises(NotImplementedError, match="extra_optimizer_config is"):
        build(ours, extra_optimizer_config=theirs.UserEnabledConfigDefinition(use_rowwise_bias_correction=True))


def test_an_eps_of_zero_leaves_a_row_without_a_gradient_alone(theirs):
    options = {"optimizer": "OptimType.EXACT_ROWWISE_ADAGRAD", "eps": 0}
    torch.testing.assert_close(*(training_script(build(fb, **options)) for fb in (ours, theirs)))
    module = fill(build(ours, **options))
    before = module.split_embedding_weights()[0].clone()
    module(torch.arange(3), torch.arange(4)).mul(0).sum().backward()
    assert torch.equal(module.split_embedding_weights()[0], before)


@pytest.mark.parametrize(("name", "mode"), [("ADAM", "NONE"), ("EXACT_ROWWISE_ADAGRAD", "L2")])
def test_new_hyper_parameters_train_as_if_they_had_been_given(name, mode):
    kind = {"optimizer": f"OptimType.{name}", "weight_decay_mode": f"WeightDecayMode.{mode}"}
    settings = {"eps": 0.1, "beta1": 0.5, "beta2": 0.6, "weight_decay": 0.2}
    changed = build(ours, **kind)
    changed.update_hyper_parameters(settings | {"lr": torch.tensor(0.3)})
    with pytest.raises(ValueError, match="eps is -1"):
        changed.update_hyper_parameters({"lr": 0.9, "eps": -1})
    expected = training_script(build(ours, learning_rate=0.3, **kind, **settings))
    for module in (through_a_file(changed), changed):
        torch.testing.assert_close(training_script(module), expected, rtol=0, atol=0)


@pytest.mark.gpu
def test_a_captured_step_follows_the_rate_and_refuses_other_new_settings():
    module = Module(
        [(9, 8, ours.EmbeddingLocation.DEVICE, ours.ComputeDevice.CUDA)], optimizer=ours.OptimType.EXACT_ADAGRAD
    )
    indices, offsets, graph = torch.arange(3, device="cuda"), torch.arange(4, device="cuda"), torch.cuda.CUDAGraph()

    def capture():
        graph.reset()
        with torch.cuda.graph(graph):
            module(indices, offsets).sum().backward()

    def change_of_a_replay():
        weights, [[state]] = module.split_embedding_weights()[0].zero_(), module.split_optimizer_states()
        state.zero_()
        graph.replay()
        return -weights[0, 0].item()

    module(indices, offsets).sum().backward()
    capture()
    module.update_hyper_parameters({"lr": 0.5, "eps": 1e-8})
    assert change_of_a_replay() == pytest.approx(0.5)
    module.update_hyper_parameters({"eps": 1.0})
    with pytest.raises(RuntimeError, match="capture this CUDA graph again"):
        change_of_a_replay()
    capture()
    assert change_of_a_replay() == pytest.approx(0.25)


@pytest.mark.gpu
def test_the_rate_and_the_step_never_synchronise():
    module = Module([(9, 8, ours.EmbeddingLocation.DEVICE, ours.ComputeDevice.CUDA)])
    torch.cuda.set_sync_debug_mode("error")
    try:
        module.set_learning_rate(0.25)
        module.set_optimizer_step(3)
        assert module.get_learning_rate() == 0.25
    finally:
        torch.cuda.set_sync_debug_mode("default")


def test_every_index_of_a_table_without_rows_is_bad():
    module = fill(build(ours, [(300, 8), (0, 8)], bounds_check_mode="BoundsCheckMode.IGNORE"))
    for _ in range(2):
        output = module(torch.zeros(3, dtype=torch.int32), torch.arange(4))
        output.sum().backward()
        assert output[0, :16].all() and not output[0, 16:].any()
    assert module.tables.bad_index_count() == 2


def test_fbgemm_reads_row_0_for_a_bad_index(theirs):
    """The difference that docs/fbgemm.md records."""
    indices, offsets = torch.tensor([1, 2, 17]), torch.arange(4)
    with pytest.raises(RuntimeError):
        build(theirs, bounds_check_mode="BoundsCheckMode.FATAL")(indices.clone(), offsets)
    module = fill(build(theirs, bounds_check_mode="BoundsCheckMode.IGNORE"))
    assert torch.equal(module(indices, offsets)[0, 16:], module.split_embedding_weights()[1][0])
    assert indices[2] == 0


SETTINGS = {"eps": 0.01, "weight_decay": 0.1}
MOMENTS = {"betas": (0.8, 0.7), **SETTINGS}


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
@pytest.mark.parametrize(
    ("name", "mode", "optimizer"),
    [
        ("EXACT_ROWWISE_ADAGRAD", "L2", ws.optim.RowwiseAdagrad(0.1, **SETTINGS)),
        ("EXACT_ROWWISE_ADAGRAD", "DECOUPLE", ws.optim.RowwiseAdagrad(0.1, decay="decoupled", **SETTINGS)),
        ("ADAM", "NONE", ws.optim.Adam(0.1, **MOMENTS)),
        ("PARTIAL_ROWWISE_ADAM", "NONE", ws.optim.PartialRowwiseAdam(0.1, **MOMENTS)),
        ("LAMB", "NONE", ws.optim.Lamb(0.1, **MOMENTS)),
    ],
)
def test_cached_tables_and_gpu_optimizers(device, name, mode, optimizer):
    """FBGEMM's CPU build has neither, so the float64 oracle stands in."""
    locations = [ours.EmbeddingLocation[each] for each in ("MANAGED_CACHING", "MANAGED", "DEVICE")]
    module = Module(
        [(300, 8, location, ours.ComputeDevice.CUDA) for location in locations],
        cache_sets=1,
        optimizer=ours.OptimType[name],
        weight_decay_mode=ours.WeightDecayMode[mode],
        learning_rate=0.1,
        beta1=0.8,
        beta2=0.7,
        prefetch_pipeline=True,
        device=None if device == "cuda" else device,
        **SETTINGS,
    )
    assert not any(table.any() for table in module.split_embedding_weights())
    model = Model(fill(module).tables, optimizer)
    module.set_optimizer_step(2)
    model.steps = 2
    batches = [random_batch([300] * 3, 8, 6) for _ in range(5)]
    moved = [[tensor.to(device) for tensor in batch] for batch in batches]
    main, side = (torch.cuda.current_stream(), torch.cuda.Stream()) if device == "cuda" else (None, None)
    for batch, current, upcoming in zip(batches, moved, moved[1:], strict=False):
        with torch.cuda.stream(side):
            module.prefetch(*upcoming, forward_stream=main)
        output, grad = module(*current), torch.randn(8, 24)
        output.backward(grad.to(device))
        torch.testing.assert_close(output.cpu(), model.step(*batch, None, grad)[0].float(), rtol=1e-4, atol=1e-4)
    assert module.tables.cache_stats().evictions
    actual = [module.split_embedding_weights(), module.split_optimizer_states()]
    expected = [model.tables, [list(states.values()) for states in model.states]]
    torch.testing.assert_close(actual, expected, rtol=1e-4, atol=1e-4, check_dtype=False, check_device=False)
    assert {view.device.type for view in [*actual[0], *actual[1][0]]} == {device}


def test_without_a_fused_optimizer_or_pooling():
    module = fill(build(ours, [(300, 8), (17, 8)], optimizer="OptimType.NONE", pooling_mode="PoolingMode.NONE"))
    first, second = (table.clone() for table in module.split_embedding_weights())
    output = module(torch.tensor([5, 6, 7]), torch.arange(4), total_unique_indices=3)
    assert torch.equal(output, torch.stack([first[5], first[6], second[7]]))
    output.sum().backward()
    torch.optim.SGD(module.parameters(), lr=1).step()
    assert torch.equal(module.split_embedding_weights()[1][7], second[7] - 1)
    with pytest.raises(NotImplementedError, match="optimizer is NONE"):
        module.split_optimizer_states()


def test_enforce_hbm_keeps_tables_on_the_device():
    specs = [(300, 8, ours.EmbeddingLocation.MANAGED_CACHING, ours.ComputeDevice.CUDA)]
    module = Module(specs, enforce_hbm=True, device="cpu")
    module(torch.arange(3), torch.arange(4))
    assert not any(module.tables.cache_stats())


@pytest.mark.parametrize("optimizer", ["EXACT_SGD", "EXACT_ADAGRAD", "EXACT_ROWWISE_ADAGRAD"])
def test_weight_decay_that_fbgemm_drops_is_refused(optimizer):
    with pytest.raises(ValueError, match=r"weight_decay is 0\.5, which FBGEMM ignores"):
        build(ours, optimizer=f"OptimType.{optimizer}", weight_decay=0.5)


def test_no_option_is_dropped_silently():
    """Given nonsense, each raises by name, but for those that docs/fbgemm.md lists as needing no action."""
    harmless = {"momentum", "eta", "prefetch_pipeline", "uvm_host_mapped", "table_names", "embedding_shard_info"}
    harmless |= {"use_experimental_tbe", "multipass_prefetch_config", "is_qr_tbe"}
    # These act only beside an optimizer, a mode or a flag that is refused.
    harmless |= {"ensemble_mode", "emainplace_mode", "global_weight_decay", "res_params"}
    renamed = {"cache_load_factor": "cache_fraction", "learning_rate": "lr", "beta1": "betas", "beta2": "betas"}
    tested_elsewhere = {
        "embedding_specs",
        "enforce_hbm",
        "gradient_clipping",
        "optimizer_state_dtypes",
        "device",
        "max_norm",
    }
    specs = [(300, 8, ours.EmbeddingLocation.MANAGED_CACHING, ours.ComputeDevice.CUDA)]
    base = {"optimizer": ours.OptimType.ADAM, "gradient_clipping": True, "device": "cpu"}
    for name in inspect.signature(Module).parameters.keys() - harmless - OF_1_9.keys() - tested_elsewhere:
        with pytest.raises((NotImplementedError, TypeError, ValueError), match=renamed.get(name, name)):
            Module(specs, **base | {name: "nonsense"})


def test_the_options_of_fbgemm_1_9_and_ids_of_any_dtype():
    module, ids = build(ours, **OF_1_9), torch.arange(4)
    assert torch.equal(module(ids[:3].short(), ids.byte()), module(ids[:3], ids))
    assert not module(torch.tensor([]), ids * 0).any()


def look_up(**arguments):
    return build(ours)(torch.arange(3), torch.arange(4), torch.ones(3), **arguments)


@pytest.mark.parametrize(
    ("error", "message", "call"),
    [
        (NotImplementedError, "ebits is 3", lambda: ours.fp32_to_mx4(torch.ones(32), ebits=3, mbits=0)),
        (NotImplementedError, "mbits is 0", lambda: ours.mx4_to_fp32(torch.ones(17).byte(), mbits=0)),
        (NotImplementedError, "use_triton is False", lambda: ours.fp32_to_mx4(torch.ones(32), use_triton=False)),
        (NotImplementedError, "rounding_mode is stochastic", lambda: ours.fp32_to_mx4(torch.ones(32), rounding_mode=3)),
        (NotImplementedError, "optimizer is LARS_SGD", lambda: build(ours, optimizer="OptimType.LARS_SGD")),
        (NotImplementedError, "weights_precision is INT8", lambda: build(ours, weights_precision="SparseType.INT8")),
        (NotImplementedError, "mode is COUNTER", lambda: build(ours, weight_decay_mode="WeightDecayMode.COUNTER")),
        (
            NotImplementedError,
            "max_norm is 1",
            lambda: build(ours, optimizer="OptimType.EXACT_ROWWISE_ADAGRAD", max_norm=1),
        ),
        (NotImplementedError, "state_dtypes", lambda: build(ours, optimizer_state_dtypes={"momentum1": "bf16"})),
        (NotImplementedError, "vbe_output is", lambda: look_up(vbe_output=torch.ones(2))),
        (NotImplementedError, "'eta'", lambda: build(ours).update_hyper_parameters({"eta": 1})),
        (NotImplementedError, "MTIA", lambda: Module([(4, 4, ours.EmbeddingLocation.HOST, ours.ComputeDevice.MTIA)])),
        (TypeError, "expected PoolingMode", lambda: build(ours, pooling_mode="BoundsCheckMode.NONE")),
        (ValueError, "DEVICE on cpu", lambda: Module([(4, 4, ours.EmbeddingLocation.DEVICE, ours.ComputeDevice.CPU)])),
        (ValueError, r"embedding_specs\[0\] is", lambda: Module([(4, 4)])),
        (ValueError, "expected exactly one", lambda: Module([])),
        (ValueError, "expected 3 lists", lambda: look_up(batch_size_per_feature_per_rank=[[3]])),
        (ValueError, r"expected \[7\]", lambda: look_up(batch_size_per_feature_per_rank=[[2]] * 3)),
        (ValueError, "feature_requires_grad", lambda: look_up(feature_requires_grad=torch.ones(2))),
    ],
)
def test_errors_name_the_option(error, message, call):
    with pytest.raises(error, match=message):
        call()
