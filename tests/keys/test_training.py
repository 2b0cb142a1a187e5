"""Keyed tables train as plain ones do, and under PyTorch's tools."""

import copy
import itertools

import pytest
import torch
from torch.utils.checkpoint import checkpoint

import warpsmith as ws
from keys.support import assert_same_rows, keyed, keys_of, singly, stream, train
from tbe.support import OPTIMIZERS, assert_same, through_a_file

CASES = zip(
    OPTIMIZERS,
    itertools.cycle(["device", "host", "cached", "cached"]),
    itertools.cycle(["sum", "mean", "none"]),
    itertools.cycle(["auto", "backward", "step", "step", "auto"]),
)


@pytest.mark.parametrize(("optimizer", "location", "pooling", "update"), list(CASES))
def test_like_a_plain_table_with_a_row_for_every_key(device, optimizer, location, pooling, update):
    """The twin's rows are started afresh whenever their keys are admitted."""
    options = {"optimizer": optimizer, "pooling": pooling, "update": update, "feature_table_map": [0, 0]}
    module = keyed(device, 30, location=location, **options)
    twin, fresh = ws.TableBatchedEmbedding([ws.Table(90, 8)], device=device, **options), keyed(device, 90)
    for ids, offsets in itertools.islice(stream(device, 2, batch=6), 6):
        new = torch.tensor(sorted(set(ids.tolist()) - keys_of(module)), dtype=torch.int64, device=device)
        twin.reset_rows(0, new + 1 >> 48)
        twin.write_rows(0, new + 1 >> 48, fresh(*singly(device, new)).detach())
        weights, results = torch.rand(len(ids), device=device, requires_grad=True), []
        for each, indices in [(module, ids), (twin, ids + 1 >> 48)]:
            output = each(indices, offsets, weights, batch_sizes=[[1, 2], [5, 4]])
            output.sin().sum().backward()
            if update == "step":
                ws.optim.TableOptimizer(each).step()
            results.append((output, weights.grad))
            weights.grad = None
        torch.testing.assert_close(*results)
    rows = module.export_rows(0)
    places = (rows.keys + 1 >> 48).cpu()
    state = {name: each[places] for name, each in twin.optimizer_states()[0].items()}
    assert_same_rows(rows, ws.Rows(rows.keys, twin.table_weights()[0][places], state), 1e-5)
    assert module.key_stats(0).evictions


def mixed(device):
    tables = [ws.Table(24, 8, "cached", ws.Keys(2, "lfu")), ws.Table(26, 8, keys=ws.Keys())]
    options = {"dtype": torch.float16, "optimizer": ws.optim.Adam(0.1), "cache_rows": 32, "device": device}
    return ws.TableBatchedEmbedding(tables, **options)


def run(module, batches):
    for batch in batches:
        module(*batch).sin().sum().backward()
    return module


def through_a_checkpoint(module, device):
    other = run(mixed(device), itertools.islice(stream(device, 2, keys=7), 2))
    other.load_state_dict(through_a_file(module.state_dict()))
    return other


@pytest.mark.parametrize(
    "resume",
    [through_a_checkpoint, lambda module, _: through_a_file(module), lambda module, _: copy.deepcopy(module)],
    ids=["checkpoint", "pickle", "copy"],
)
def test_a_run_resumes_bit_for_bit(device, resume):
    batches = list(itertools.islice(stream(device, 2, batch=8), 10))
    module = run(mixed(device), batches[:5])
    resumed = resume(module, device)
    assert_same(run(module, batches[5:]), run(resumed, batches[5:]))
    assert module.key_stats(1).evictions and module.state_dict()["key_sightings_0"].any()


def test_a_checkpoint_without_keys_is_refused_by_a_keyed_table_and_the_other_way_round():
    module, plain = keyed("cpu"), ws.TableBatchedEmbedding([ws.Table(16, 8)], optimizer=ws.optim.Adagrad())
    train(module, "cpu", [3])
    for (source, target), strict in itertools.product([(module, plain), (plain, module)], [True, False]):
        before = copy.deepcopy(target)
        with pytest.raises(RuntimeError, match="keys_0"):
            target.load_state_dict(source.state_dict(), strict=strict)
        assert_same(target, before)


@pytest.mark.gpu
def test_keys_move_between_devices():
    batches = list(itertools.islice(stream("cpu", 2, batch=8), 6))
    module = run(mixed("cpu"), batches[:3])
    twin = run(copy.deepcopy(module).cuda(), [(ids.cuda(), offsets.cuda()) for ids, offsets in batches[3:]]).cpu()
    assert keys_of(run(module, batches[3:]), 1) == keys_of(twin, 1) and module.key_stats(1) == twin.key_stats(1)


def test_the_row_methods_take_keys(device):
    module = keyed(device, on_bad_index="raise")
    first = train(module, device, [-5, 2**50])
    module.write_rows(0, [2**50], torch.ones(1, 8, device=device))
    module.reset_rows(0, [-5])
    assert torch.equal(module.read_rows(0, [2**50, 9, -5]), torch.stack([first[0] ** 0, first[0] * 0, first[0]]))
    assert module.export_rows(0).state["s"].any(1).tolist() == [False, True]
    with pytest.raises(IndexError, match=r"rows\[0\] is 9; expected a key that has a row"):
        module.write_rows(0, [9], first[:1])


def test_a_prefetch_brings_the_rows_of_known_keys(device):
    module = keyed(device, location="cached")
    train(module, device, [70, 80])
    module.flush()
    module.prefetch(*singly(device, [70, 80, 90]))
    assert module.cache_stats().misses == 4
    train(module, device, [70, 80])
    assert module.cache_stats().misses == 4 and keys_of(module) == {70, 80}


@pytest.mark.parametrize("device", ["reference", pytest.param("cuda", marks=pytest.mark.gpu)], indirect=True)
@pytest.mark.parametrize("tool", ["compile", "checkpoint"])
def test_under_pytorchs_tools(device, tool):
    module, twin = (keyed(device, 8, admit_after=2) for _ in range(2))
    if tool == "compile":
        look_up = torch.compile(lambda *batch: module(*batch).sin(), fullgraph=True, backend="aot_eager")
    else:

        def look_up(*batch):
            return checkpoint(lambda: module(*batch).sin(), use_reentrant=False)

    for ids, _ in itertools.islice(stream(device, 2, keys=20), 12):
        look_up(*singly(device, ids[:6])).sum().backward()
        train(twin, device, ids[:6])
    assert_same(module, twin)
    assert module.key_stats(0).evictions


def test_compiled_lookups_hold_their_rows_until_the_backward_pass():
    module = keyed("cpu", 2, on_bad_index="ignore")
    look_up = torch.compile(module, fullgraph=True, backend="aot_eager")
    outputs = [look_up(*singly("cpu", keys)) for keys in ([1, 2], [3, 4])]
    assert keys_of(module) == {1, 2} and not outputs[1].any()


@pytest.mark.parametrize("compiles", [False, True])
def test_in_eval_only_per_sample_weights_get_a_gradient(compiles):
    module, weights = keyed("cpu"), torch.ones(2, requires_grad=True)
    train(module, "cpu", [1])
    before, look_up = copy.deepcopy(module.eval()), torch.compile(module, backend="aot_eager", disable=not compiles)
    look_up(*singly("cpu", [1, 2]), weights).sum().backward()
    assert_same(module, before)
    torch.testing.assert_close(weights.grad, module.read_rows(0, [1, 2]).sum(1))


def test_reentrant_checkpointing_is_refused():
    module, scale = keyed("cpu"), torch.ones(1, requires_grad=True)
    output = checkpoint(lambda scale: module(*singly("cpu", [1])) * scale, scale, use_reentrant=True)
    with pytest.raises(RuntimeError, match="use_reentrant=False"):
        output.sum().backward()


def test_an_exported_program_has_the_keys():
    module, batch = keyed("cpu", on_bad_index="ignore"), singly("cpu", [-1, 4, 2**60])
    train(module, "cpu", [2**60, -1])
    served = ws.QuantizedTableBatchedEmbedding.from_float(module)
    for each in (module.eval(), served):
        with torch.no_grad():
            assert torch.equal(torch.export.export(each, batch).module()(*batch), each(*batch))
