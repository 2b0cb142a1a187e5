"""Tables among PyTorch's own tools: autograd, export, checkpoints, data parallelism, averaging and graphs."""

import copy
import inspect

import pytest
import safetensors.torch
import torch
import torch.distributed as dist
import torch.distributed.checkpoint as dcp
from torch.distributed.checkpoint.state_dict import (
    StateDictOptions,
    get_model_state_dict,
    get_state_dict,
    set_state_dict,
)
from torch.distributed.fsdp import fully_shard

import warpsmith as ws
from support import run_python
from tbe import oracle
from tbe.support import assert_same, through_a_file
from warpsmith._families.tbe.layout import PlacedTable


class Model(torch.nn.Module):
    def __init__(self, device="cpu", location="device", **options):
        super().__init__()
        tables = [ws.Table(30, 6), ws.Table(20, 16, location)]
        self.tables = ws.TableBatchedEmbedding(tables, device=device, **{"optimizer": ws.optim.Adam(0.1), **options})
        self.head = torch.nn.Linear(22, 1, device=device)

    def forward(self, indices, offsets, weights=None):
        return self.head(self.tables(indices, offsets, weights))


def batch(device="cpu"):
    return [tensor.to(device) for tensor in oracle.random_batch([30, 20], 8, 4)]


def train(model, optimizers, inputs):
    model(*inputs).square().sum().backward()
    for optimizer in optimizers:
        optimizer.step()
        optimizer.zero_grad()


@pytest.fixture
def one_rank():
    dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)
    yield
    dist.destroy_process_group()


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("update", ["auto", "backward", "step"])
def test_tables_train_only_when_their_own_gradient_is_asked_for(update, compiled):
    torch.compiler.reset()
    model, inputs = Model(update=update), batch()
    weights, before = torch.ones(len(inputs[0]), requires_grad=True), copy.deepcopy(model)
    call = torch.compile(model, fullgraph=True, backend="aot_eager") if compiled else model
    step = ws.optim.TableOptimizer(model).step if update == "step" else tuple
    assert torch.autograd.grad(call(*inputs, weights).sum(), weights)[0].any()
    call(*inputs, weights).sum().backward(inputs=[weights, model.head.weight])
    step()
    assert_same(model, before)
    call(*inputs, weights).sum().backward(inputs=list(model.tables.parameters()))
    step()
    assert model.tables.state_dict()["step"] == 1


def test_one_compiled_graph_serves_each_module_its_own_rows():
    torch.compiler.reset()
    inputs, call = batch(), torch.compile(lambda model, *inputs: model(*inputs), fullgraph=True, backend="aot_eager")
    for stance in ("default", "fail_on_recompile"):
        model = Model(location="cached")
        with torch.compiler.set_stance(stance):
            assert torch.equal(call(model, *inputs), model(*inputs))


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize(
    ("options", "message"), [({"location": "cached"}, "tables in host memory"), ({"on_bad_index": "raise"}, "'raise'")]
)
def test_export_refuses_what_a_file_cannot_hold(options, message, strict):
    with pytest.raises(Exception, match=f"{message} cannot be exported"):
        torch.export.export(Model(**options), tuple(batch()), strict=strict)


@pytest.mark.parametrize("where", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
@pytest.mark.slow
def test_another_process_serves_an_exported_model_bad_ids_and_all(where, tmp_path):
    model, inputs = Model(where, on_bad_index="warn"), batch(where)
    inputs[0][0] = 999
    program = torch.export.export(model, tuple(inputs))
    torch.export.save(program, tmp_path / "plain.pt2")
    torch.export.save(program.run_decompositions(), tmp_path / "decomposed.pt2")
    torch.save((inputs, model(*inputs).detach()), tmp_path / "case.pt")
    script = f"""
import torch, warpsmith as ws
other = ws.TableBatchedEmbedding([ws.Table(30, 6), ws.Table(20, 16)], device="{where}")
inputs, expected = torch.load("case.pt")
for name in ("plain", "decomposed"):
    print(name, torch.allclose(torch.export.load(name + ".pt2").module()(*inputs), expected, atol=1e-5))
print("bad", other.bad_index_count())
"""
    assert "plain True\ndecomposed True\nbad 0" in run_python("-c", script, cwd=tmp_path)


@pytest.mark.parametrize("options", [{}, {"location": "cached"}, {"optimizer": None}], ids=str)
def test_safetensors_round_trips(device, options, tmp_path):
    model, first, second = (Model(device, **options) for _ in range(3))
    train(model, [], batch(device))
    safetensors.torch.save_model(model, tmp_path / "model")
    safetensors.torch.load_model(first, tmp_path / "model")
    safetensors.torch.save_file(model.state_dict(), tmp_path / "state")
    second.load_state_dict(safetensors.torch.load_file(tmp_path / "state"))
    assert_same(model, first)
    assert_same(model, second)


def test_the_work_of_get_model_state_dict_is_linear_in_the_tables(monkeypatch):
    views, rows_in = [], PlacedTable.rows_in
    monkeypatch.setattr(PlacedTable, "rows_in", lambda *arguments: views.append(1) or rows_in(*arguments))
    model = torch.nn.Sequential(ws.TableBatchedEmbedding([ws.Table(2, 4)] * 300))
    assert get_model_state_dict(model).keys() == model.state_dict().keys()
    assert 300 <= len(views) < 300 * 20


@pytest.mark.usefixtures("one_rank")
@pytest.mark.parametrize("wrap", [lambda model: model, torch.nn.parallel.DistributedDataParallel], ids=["plain", "ddp"])
@pytest.mark.parametrize("options", [{}, {"location": "cached", "update": "step"}], ids=str)
def test_a_distributed_checkpoint_resumes_exactly(options, wrap, tmp_path):
    def start():
        model = wrap(Model(**options))
        optimizers = [torch.optim.Adam(model.parameters())]
        return model, optimizers + ([ws.optim.TableOptimizer(model)] if options else [])

    def state_of(run):
        return dict(zip(("model", "optimizer"), get_state_dict(*run), strict=True))

    original, resumed, inputs = start(), start(), batch()
    original[1][-1].param_groups[0]["lr"] = 0.3
    train(*original, batch())
    dcp.save(state_of(original), checkpoint_id=tmp_path)
    dcp.load(state := state_of(resumed), checkpoint_id=tmp_path)
    set_state_dict(*resumed, model_state_dict=state["model"], optim_state_dict=state["optimizer"])
    for run in (original, resumed):
        train(*run, inputs)
    assert_same(original[0], resumed[0])


@pytest.mark.usefixtures("one_rank")
@pytest.mark.parametrize("update", ["auto", "backward", "step"])
def test_a_model_from_the_meta_device_trains_under_fully_shard(update):
    sharded, plain = Model("meta", update=update), Model(update=update)
    fully_shard(sharded, mesh=dist.device_mesh.init_device_mesh("cpu", (1,)))
    sharded.to_empty(device="cpu")
    sharded.tables.load_state_dict(plain.tables.state_dict())
    with torch.no_grad():
        for ours, theirs in zip(sharded.head.parameters(), plain.head.parameters(), strict=True):
            ours.to_local().copy_(theirs)
    batches = [batch(), batch()]
    for model in (sharded, plain):
        optimizers = [torch.optim.SGD(model.parameters(), 0.1)]
        optimizers += [ws.optim.TableOptimizer(model)] if update == "step" else []
        for inputs in batches:
            train(model, optimizers, inputs)
    assert sharded.tables.state_dict()["step"] == 2
    assert_same(sharded.tables, plain.tables)


@pytest.mark.usefixtures("one_rank")
def test_tables_that_are_parameters_train_under_distributed_data_parallel():
    model, batches = Model(optimizer=None), [batch(), batch()]
    twin, before = copy.deepcopy(model), model.tables.weight_0.clone()
    for each in (torch.nn.parallel.DistributedDataParallel(model), twin):
        for inputs in batches:
            train(each, [torch.optim.SGD(each.parameters(), 0.01)], inputs)
    torch.testing.assert_close(model.state_dict(), twin.state_dict())
    assert not torch.equal(model.tables.weight_0, before)


@pytest.mark.usefixtures("one_rank")
@pytest.mark.parametrize("compiles", [False, True])
@pytest.mark.parametrize("wrapper", ["ddp", "ddp with bucket views", "fully_shard"])
def test_scaling_and_clipping_reach_the_tables_through_a_wrapper(wrapper, compiles):
    torch.compiler.reset()
    plain, batches = Model(), [batch() for _ in range(4)]
    wrapped = inner = copy.deepcopy(plain)
    if compiles:
        inner.tables.compile(backend="aot_eager")
    if wrapper == "fully_shard":
        fully_shard(inner, mesh=dist.device_mesh.init_device_mesh("cpu", (1,)))
    else:
        wrapped = torch.nn.parallel.DistributedDataParallel(inner, gradient_as_bucket_view="views" in wrapper)
    for model in (wrapped, plain):
        optimizer, scaler = torch.optim.Adam(model.parameters(), 0.1, foreach=True), torch.amp.GradScaler("cpu", 4.0)
        for pair in (batches[:2], batches[2:]):
            for inputs in pair:
                scaler.scale(model(*inputs).square().sum()).backward()
            scaler.unscale_(optimizer)
            torch.nn.utils.clip_grad_norm_(model.parameters(), 0.01)
            scaler.step(optimizer)
            scaler.update()
            optimizer.zero_grad()
    assert inner.tables.state_dict()["step"] == 2
    torch.testing.assert_close(inner.tables.state_dict(), plain.tables.state_dict(), rtol=1e-4, atol=1e-7)


@pytest.mark.parametrize("is_frozen", [False, True])
def test_a_distributed_checkpoint_may_leave_out_frozen_tables(is_frozen):
    model = Model()
    model.tables.requires_grad_(not is_frozen)
    state = get_model_state_dict(model, options=StateDictOptions(ignore_frozen_params=True))
    assert state.keys() == ({"head.weight", "head.bias"} if is_frozen else model.state_dict().keys())


@pytest.mark.parametrize("options", [{}, {"optimizer": None}, {"update": "step", "location": "cached"}], ids=str)
def test_every_attribute_can_be_read(options):
    assert dict(inspect.getmembers(Model(**options).tables))["per_rank"] is False


@pytest.mark.parametrize("location", ["cached", "host"])
def test_views_of_host_memory_are_as_live_as_those_of_the_device(device, location, tmp_path):
    models, inputs = [Model(device, place) for place in ("device", location)], batch(device)
    models[1].load_state_dict(models[0].state_dict())
    saved = []
    for model in models:
        state, rows, moments = model.state_dict(), model.tables.table_weights()[1], model.tables.optimizer_states()[1]
        some = rows[:10].detach()
        for write in (lambda: some.mul_(2), lambda: moments["m"].data.zero_(), lambda: rows.__setitem__(15, 1)):  # noqa: B023
            train(model, [], inputs)
            write()
        train(model, [], inputs)
        safetensors.torch.save_file(state, tmp_path / "state")
        saved.append([{k: v.clone() for k, v in safetensors.torch.load_file(tmp_path / "state").items()}])
        train(model, [], inputs)
        saved[-1] += [through_a_file(state), copy.deepcopy(state)]
    assert {type(each) for state in saved[1] for each in state.values()} == {torch.Tensor}
    torch.testing.assert_close(saved[1], saved[0], rtol=0, atol=0, check_device=False)


def test_a_loader_that_writes_into_the_entries_is_followed_or_refused(tmp_path):
    source, target = Model(location="cached"), Model(location="cached")
    source.tables.set_learning_rate(0.5)
    for model in (source, target):
        train(model, [], batch())
    dcp.save(source.state_dict(), checkpoint_id=tmp_path / "fits")
    dcp.load(target.state_dict(), checkpoint_id=tmp_path / "fits")
    assert_same(source, target)
    assert ws.optim.TableOptimizer(target).param_groups[0]["lr"] == 0.5
    dcp.save(source.state_dict() | {"tables.format_version": torch.tensor(2)}, checkpoint_id=tmp_path / "newer")
    with pytest.raises(dcp.CheckpointException, match="format_version is 2; expected 1"):
        dcp.load(target.state_dict(), checkpoint_id=tmp_path / "newer")


@pytest.mark.gpu
@pytest.mark.parametrize("update", ["auto", "backward"])
@pytest.mark.parametrize("location", ["device", "cached"])
def test_a_graphed_callable_trains_and_its_warm_up_does_not(location, update):
    eager, (indices, offsets) = Model("cuda", location, update=update), batch("cuda")
    graphed = torch.cuda.make_graphed_callables(copy.deepcopy(eager), (indices, offsets))
    assert_same(eager, graphed)
    for _ in range(2):
        indices.random_(20)
        for model in (eager, graphed):
            train(model, [], (indices, offsets))
    torch.testing.assert_close(eager.state_dict(), graphed.state_dict())
