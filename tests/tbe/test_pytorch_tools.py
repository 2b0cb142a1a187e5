"""Tables among PyTorch's own tools: autograd, export, checkpoints, data parallelism, averaging and graphs."""

import copy
import warnings

import pytest
import safetensors.torch
import torch
import torch.distributed as dist
import torch.distributed.checkpoint as dcp
from torch.distributed.checkpoint.state_dict import get_model_state_dict, get_state_dict, set_state_dict
from torch.distributed.fsdp import fully_shard
from torch.optim.swa_utils import AveragedModel

import warpsmith as ws
from support import run_python
from tbe import oracle
from tbe.support import assert_same
from warpsmith._tbe.layout import PlacedTable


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


@pytest.mark.parametrize("update", ["backward", "step"])
def test_float16_autocast_warns_once_unless_a_scaler_can_work(update):
    model = Model(update=update)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for dtype, trains in [(torch.bfloat16, True), (torch.float16, False)]:
            with torch.autocast("cpu", dtype), torch.set_grad_enabled(trains):
                model(*batch())
        assert not caught
        with torch.autocast("cpu", torch.float16):
            model(*batch()), model(*batch())
    assert ["update='step'" in str(each.message) for each in caught] == [True] * (update == "backward")


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("update", ["backward", "step"])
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
@pytest.mark.parametrize("update", ["backward", "step"])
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


@pytest.mark.parametrize("location", ["device", "cached"])
def test_an_averaged_model_follows_the_tables_as_the_manual_says(location):
    model = Model(location=location)
    averaged, history = AveragedModel(model, use_buffers=True), []
    for _ in range(3):
        train(model, [], batch())
        averaged.update_parameters(model)
        for mean, table in zip(averaged.module.tables.table_weights(), model.tables.table_weights(), strict=True):
            mean.lerp_(table, 1 / int(averaged.n_averaged))
        history.append(model.tables.table_weights()[1].clone())
    torch.testing.assert_close(averaged.module.tables.table_weights()[1], torch.stack(history).mean(0))


@pytest.mark.gpu
@pytest.mark.parametrize("location", ["device", "cached"])
def test_a_graphed_callable_trains_and_its_warm_up_does_not(location):
    eager, (indices, offsets) = Model("cuda", location), batch("cuda")
    graphed = torch.cuda.make_graphed_callables(copy.deepcopy(eager), (indices, offsets))
    assert_same(eager, graphed)
    for _ in range(2):
        indices.random_(20)
        for model in (eager, graphed):
            train(model, [], (indices, offsets))
    torch.testing.assert_close(eager.state_dict(), graphed.state_dict())
    with pytest.raises(RuntimeError, match="cannot hold tables with update='step'"):
        torch.cuda.make_graphed_callables(Model("cuda", update="step"), (indices, offsets))
