"""TableBatchedEmbedding as a module: checkpoints, copies, sparse gradients, graphs, compilation and FBGEMM."""

import copy

import pytest
import torch
from torch.distributed.checkpoint.state_dict import get_model_state_dict
from torch.nn.utils import prune

import warpsmith as ws
from support import FIXTURES
from tbe import oracle
from tbe.support import assert_same, through_a_file

TABLES = [ws.Table(30, 6), ws.Table(20, 16)]


def make(device="cpu", tables=TABLES, **options):
    return ws.TableBatchedEmbedding(tables, device=device, **{"optimizer": ws.optim.PartialRowwiseAdam(0.1), **options})


def batch(device="cpu", size=5):
    return [tensor.to(device) for tensor in oracle.random_batch([30, 20], size, 4)]


def step(module, *inputs):
    module(*inputs).square().sum().backward()


def test_a_checkpoint_resumes_exactly(device):
    original, resumed = (torch.nn.ModuleList([make(device, dtype=torch.float16)]) for _ in range(2))
    step(original[0], *batch(device))
    original[0].set_learning_rate(0.3)
    resumed.load_state_dict(through_a_file(original.state_dict()))
    inputs = batch(device)
    for model in (original, resumed):
        step(model[0], *inputs)
    assert_same(original, resumed)


def test_a_stored_checkpoint_of_format_1_loads_whole():
    stored = torch.load(FIXTURES / "tbe_format_1.pt")
    module = make(tables=[ws.Table(3, 2), ws.Table(2, 5)], dtype=torch.float16)
    module.load_state_dict(stored)
    torch.testing.assert_close(dict(module.state_dict()), dict(stored), rtol=0, atol=0)
    assert (stored["step"], stored["partial_rowwise_adam_v_1"].shape) == (1, (2,))


@pytest.mark.parametrize(
    ("options", "changes", "message"),
    [
        (
            {"tables": [TABLES[0], ws.Table(21, 16)]},
            {},
            r"weight_1 is \[21, 16\] of torch.float32; expected \[20, 16\]",
        ),
        ({"tables": TABLES[:1]}, {}, "weight_1 is missing"),
        ({"dtype": torch.float16}, {}, "of torch.float16; expected"),
        ({"optimizer": ws.optim.Lamb()}, {}, "lamb_m_0 is unexpected"),
        ({}, {"format_version": torch.tensor(2)}, "format_version is 2; this release reads 1"),
        ({}, {"step": torch.tensor(-1)}, "step is -1"),
        ({}, {"seed": 7}, "seed is missing"),
    ],
)
@pytest.mark.parametrize("strict", [True, False])
def test_a_checkpoint_that_does_not_fit_changes_nothing(options, changes, message, strict):
    module = make()
    before = copy.deepcopy(module)
    with pytest.raises(RuntimeError, match=message):
        module.load_state_dict({**make(**options).state_dict(), **changes}, strict=strict)
    assert_same(module, before)


@pytest.mark.parametrize("optimizer", [None, ws.optim.Adam()])
@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, through_a_file, lambda m: copy.deepcopy(m).cpu().half().type(torch.float64)]
)
def test_a_copy_is_whole_and_independent(device, duplicate, optimizer):
    module, inputs = make(device, optimizer=optimizer), batch(device)
    twin = duplicate(module).to(device)
    assert_same(module, twin)
    with torch.no_grad():
        for table in twin.table_weights() if optimizer else twin.parameters():
            table.zero_()
    assert module(*inputs).any() and not twin(*inputs).any()


@pytest.mark.parametrize("optimizer", [None, ws.optim.Adam()])
def test_it_can_start_on_the_meta_device(device, optimizer):
    module, source, inputs = make("meta", optimizer=optimizer), make(device, optimizer=optimizer), batch(device)
    module.to_empty(device=device).load_state_dict(source.state_dict())
    assert torch.equal(module(*inputs), source(*inputs))


def test_two_forwards_before_a_backward_and_a_forward_without_one(device):
    optimizer = ws.optim.SGD(0.5)
    module, batches = make(device, optimizer=optimizer), [batch(), batch(size=9), batch()]
    model = oracle.Model(module, optimizer)
    outputs = [module(*(tensor.to(device) for tensor in inputs)) for inputs in batches]
    for index in (1, 0):
        outputs[index].sum().backward()
        model.step(*batches[index], None, torch.ones_like(outputs[index]))
    torch.testing.assert_close(
        [table.cpu().double() for table in module.table_weights()], model.tables, rtol=0, atol=1e-5
    )


def test_frozen_tables_still_give_sample_gradients(device):
    module, inputs = make(device), batch(device)
    torch.nn.Sequential(module).requires_grad_(False)
    before, weights = copy.deepcopy(module), torch.ones(len(inputs[0]), device=device, requires_grad=True)
    assert not module(*inputs).requires_grad
    step(module, *inputs, weights)
    assert weights.grad.any()
    assert_same(module, before)


@pytest.mark.parametrize("pooling", ["sum", "mean"])
def test_sparse_gradients_serve_a_pytorch_optimizer(device, pooling):
    features, inputs = [0, 1, 0], oracle.random_batch([30, 20, 30], 8, 4)
    module = make(device, optimizer=None, feature_table_map=features, pooling=pooling)
    model, weights = oracle.Model(module, None, features, pooling), torch.rand(len(inputs[0]))
    on_device = [tensor.to(device) for tensor in (*inputs, weights)]
    output = module(*on_device)
    output.backward(grad := torch.randn_like(output))
    _, expected, _ = model.gradients(*inputs, weights, grad)
    assert all(table.grad.is_sparse for table in module.parameters())
    torch.testing.assert_close(
        [table.grad.to_dense().cpu() for table in module.parameters()], [g.float() for g in expected]
    )

    torch.optim.SGD(module.parameters(), lr=0.5).step()
    stepped = [table - 0.5 * gradient for table, gradient in zip(model.tables, expected, strict=True)]
    exact = oracle.forward(stepped, features, *inputs, pooling, weights.double())
    torch.testing.assert_close(module(*on_device).cpu(), exact.float())


def test_a_move_keeps_gradients_and_autograd_notices_a_changed_parameter():
    module, inputs = make(optimizer=None), batch()
    step(module, *inputs)
    assert module.to("cpu").weight_0.grad.is_sparse
    output = module(*inputs, torch.ones(len(inputs[0]), requires_grad=True))
    torch.optim.SGD(module.parameters(), lr=1).step()
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        output.sum().backward()


def test_loading_into_memory_that_was_left_dirty(kernel_device):
    source, module, inputs = make(kernel_device), make(kernel_device), batch(kernel_device)
    module._apply(lambda tensor: torch.full_like(tensor, -1)).load_state_dict(source.state_dict())
    for each in (source, module):
        step(each, *inputs)
    assert_same(source, module)
    assert module.bad_index_count() == 0


def test_pytorchs_distributed_tools_see_a_checkpoint_and_nothing_to_broadcast():
    model = torch.nn.Sequential(make())
    assert get_model_state_dict(model).keys() == model.state_dict().keys()
    assert not list(model.buffers())


@pytest.mark.parametrize("find_unused_parameters", [False, True])
def test_it_trains_inside_distributed_data_parallel(tmp_path, find_unused_parameters):
    module, inputs = make(), batch()
    twin = copy.deepcopy(module)
    torch.distributed.init_process_group("gloo", init_method=(tmp_path / "store").as_uri(), rank=0, world_size=1)
    try:
        wrapped = torch.nn.parallel.DistributedDataParallel(module, find_unused_parameters=find_unused_parameters)
        for each in (wrapped, twin) * 3:
            step(each, *inputs)
    finally:
        torch.distributed.destroy_process_group()
    assert_same(module, twin)


def test_compiled_parameters_train_inside_distributed_data_parallel(tmp_path):
    module, inputs = make(optimizer=None), batch()
    twin = copy.deepcopy(module)
    torch.distributed.init_process_group("gloo", init_method=(tmp_path / "store").as_uri(), rank=0, world_size=1)
    try:
        module.compile(backend="aot_eager", fullgraph=True)
        for each in (torch.nn.parallel.DistributedDataParallel(module, find_unused_parameters=True), twin) * 2:
            each(*inputs).square().sum().backward()
    finally:
        torch.distributed.destroy_process_group()
    torch.testing.assert_close(*([each.grad.to_dense() for each in own.parameters()] for own in (module, twin)))


def test_it_may_be_built_in_inference_mode():
    with torch.inference_mode():
        module = make()
    step(module, *batch())
    assert module.state_dict()["step"] == 1


def test_a_replaced_parameter_is_noticed():
    module = make(optimizer=None)
    module.weight_0.data = torch.zeros(30, 6)
    with pytest.raises(RuntimeError, match="was replaced"):
        module(*batch())


@pytest.mark.parametrize("wrap", [lambda m: m, lambda m: torch.compile(m, backend="eager")], ids=["eager", "compiled"])
def test_a_new_or_pruned_parameter_is_noticed(wrap):
    torch.compiler.reset()
    new, pruned = make(optimizer=None), make(optimizer=None)
    new.weight_0 = torch.nn.Parameter(torch.zeros(30, 6))
    prune.l1_unstructured(pruned, "weight_1", 0.5)
    for module in (new, pruned):
        with pytest.raises(RuntimeError, match="was replaced"):
            wrap(module)(*batch())


@pytest.mark.gpu
def test_a_train_step_replays_in_a_graph_with_new_data_and_a_new_learning_rate():
    eager = make("cuda", dtype=torch.float16)
    graphed, (indices, offsets), graph = copy.deepcopy(eager), batch("cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step(graphed, indices, offsets)
    for lr in (0.1, 0.02, 0.5):
        indices.random_(20)
        for module in (eager, graphed):
            module.set_learning_rate(lr)
        step(eager, indices, offsets)
        graph.replay()
        assert_same(eager, graphed)


@pytest.mark.parametrize("weighted", [False, True])
def test_a_train_step_compiles_once_whatever_the_learning_rate(device, weighted):
    torch.compiler.reset()
    eager = make(device)
    module, (indices, offsets) = copy.deepcopy(eager), batch(device)
    compiled = torch.compile(module, fullgraph=True)
    for lr, stance in [(0.1, "default"), (0.02, "fail_on_recompile")]:
        weights = [torch.ones(len(indices), device=device, requires_grad=True) if weighted else None for _ in range(2)]
        for each, scales in zip((eager, compiled), weights, strict=True):
            each.set_learning_rate(lr)
            with torch.compiler.set_stance(stance):
                outputs = [each(indices, offsets, scales) for _ in range(2)]
                for output in outputs:
                    output.square().sum().backward()
        assert_same(eager, module)
        if weighted:
            assert torch.equal(weights[0].grad, weights[1].grad)


@pytest.mark.gpu
@pytest.mark.parametrize("wrap", [lambda m: m, lambda m: torch.compile(m, fullgraph=True)], ids=["eager", "compiled"])
def test_scratch_memory_does_not_grow_with_the_tables(wrap):
    torch.compiler.reset()
    module, inputs = wrap(make("cuda", tables=[ws.Table(2_000_000, 32)] * 2)), batch("cuda")
    weights = torch.ones(len(inputs[0]), device="cuda", requires_grad=True)
    step(module, *inputs, weights)
    torch.cuda.reset_peak_memory_stats()
    step(module, *inputs, weights)
    assert torch.cuda.max_memory_allocated() - torch.cuda.memory_allocated() < 2**20


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("ours", "name", "options"),
    [
        (ws.optim.SGD(0.1), "EXACT_SGD", {}),
        (ws.optim.RowwiseAdagrad(0.1, eps=0.01), "EXACT_ROWWISE_ADAGRAD", {}),
        (ws.optim.Adagrad(0.1, eps=0.01), "EXACT_ADAGRAD", {}),
        (ws.optim.Adam(0.1, eps=0.01, weight_decay=0.1), "ADAM", {"weight_decay": 0.1}),
        (ws.optim.PartialRowwiseAdam(0.1, eps=0.01), "PARTIAL_ROWWISE_ADAM", {}),
        (ws.optim.Lamb(0.1, eps=0.01), "LAMB", {}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_training_matches_fbgemm(ours, name, options):
    fb = pytest.importorskip("fbgemm_gpu.split_table_batched_embeddings_ops_training", reason="FBGEMM is not installed")
    tables = [ws.Table(30, 8), ws.Table(20, 132)]
    specs = [(table.rows, table.dim, fb.EmbeddingLocation.DEVICE, fb.ComputeDevice.CUDA) for table in tables]
    theirs = fb.SplitTableBatchedEmbeddingBagsCodegen(
        specs, optimizer=fb.OptimType[name], learning_rate=0.1, eps=0.01, **options
    )
    module = make("cuda", tables, optimizer=ours)
    for target, source in zip(theirs.split_embedding_weights(), module.table_weights(), strict=True):
        target.copy_(source)
    for _ in range(3):
        inputs = batch("cuda", 40)
        outputs = [each(*inputs) for each in (module, theirs)]
        torch.testing.assert_close(*outputs, rtol=1e-3, atol=1e-3)
        torch.autograd.backward(outputs, [torch.randn_like(outputs[0])] * 2)
    torch.testing.assert_close(module.table_weights(), theirs.split_embedding_weights(), rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ws.Table(0, 4), ValueError, "rows is 0"),
        (lambda: ws.Table(4, 4097), ValueError, "dim is 4097; expected 1 to 4096"),
        (lambda: ws.Table(4, 4, "disk"), ValueError, "location is 'disk'"),
        (lambda: make(tables=[]), ValueError, "for 0 tables"),
        (lambda: make(tables=[(4, 4)]), TypeError, "expected Table"),
        (lambda: make(tables=[ws.Table(2**32, 1)]), ValueError, "rows in all"),
        (lambda: make(feature_table_map=[0, 2]), ValueError, r"feature_table_map is \[0, 2\]"),
        (lambda: make(pooling="max"), ValueError, "pooling is max"),
        (lambda: make(pooling="none"), ValueError, r"dims \[6, 16\]"),
        (lambda: make(dtype=torch.int8), ValueError, "dtype is int8"),
        (lambda: make(optimizer="adam"), TypeError, "optimizer is of type str"),
        (lambda: make(max_gradient=0), ValueError, "max_gradient is 0"),
        (lambda: make(on_bad_index="log"), ValueError, "on_bad_index is 'log'"),
        (lambda: ws.optim.Adam(betas=(0.9, 1)), ValueError, r"betas\[1\] is 1"),
        (lambda: ws.optim.RowwiseAdagrad(decay="l1"), ValueError, "decay is 'l1'"),
        (lambda: make().set_learning_rate(float("nan")), ValueError, "lr is nan"),
        (lambda: make()(torch.tensor([0]), torch.tensor([0, 1])), ValueError, "one entry for each bag"),
        (lambda: make()(torch.tensor([0.0]), torch.tensor([0, 1, 1])), TypeError, "the dtype of indices"),
        (lambda: make()(*batch(), torch.ones(99)), ValueError, r"per_sample_weights has shape \[99\]"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()
