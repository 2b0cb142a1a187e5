"""export_rows, import_rows and resize."""

import copy
import itertools

import pytest
import torch

import warpsmith as ws
from keys.support import assert_same_rows, keyed, keys_of, singly, stream, train
from tbe.support import OPTIMIZERS, assert_same


def trained(device, steps=5, **options):
    module = keyed(device, **{"rows": 30} | options)
    for ids, _ in itertools.islice(stream(device, 1), steps):
        train(module, device, ids)
    return module


@pytest.mark.parametrize("location", ["device", "cached"])
def test_a_copy_follows_incremental_exports(device, location):
    module, follower, late = keyed(device, 24, location=location), keyed(device, 24), keyed(device, 40, location="host")
    token, tokens = None, []
    for ids, _ in itertools.islice(stream(device, 1), 8):
        before = keys_of(module)
        train(module, device, ids)
        rows = module.export_rows(0, token)
        assert set(rows.keys.tolist()) == set(ids.tolist()) and set(rows.removed.tolist()) == before - keys_of(module)
        follower.import_rows(0, rows)
        tokens.append(token := rows.token)
        if len(tokens) == 2:
            late.import_rows(0, module.export_rows(0))
    late.import_rows(0, module.export_rows(0, tokens[1]))
    for each in (follower, late):
        assert_same_rows(each.export_rows(0), module.export_rows(0))
    assert module.key_stats(0).evictions and not len(module.export_rows(0, token).keys)


def test_every_kind_of_change_is_in_the_next_export():
    module, other = trained("cpu", update="backward"), trained("cpu", steps=8)
    follower, key = keyed("cpu", 30), next(iter(keys_of(module)))
    follower.import_rows(0, rows := module.export_rows(0))
    pending = module(*singly("cpu", [key]))
    changes = [
        lambda: None,
        lambda: pending.sum().backward(),
        lambda: module.write_rows(0, [key], torch.ones(1, 8)),
        lambda: module.reset_rows(0, [key]),
        lambda: module.table_weights()[0].mul_(2),
        lambda: module.optimizer_states()[0]["s"].add_(1),
        lambda: module.import_rows(0, ws.Rows(torch.tensor([5]), torch.ones(1, 8), removed=torch.tensor([key]))),
        lambda: module.resize(0, 50),
        lambda: module.resize(0, 30),
        lambda: module.load_state_dict(other.state_dict()),
        module.reset_parameters,
    ]
    for change in changes:
        change()
        follower.import_rows(0, rows := module.export_rows(0, rows.token))
        assert_same_rows(follower.export_rows(0), module.export_rows(0))


@pytest.mark.parametrize("optimizer", OPTIMIZERS[2::2], ids=lambda each: type(each).__name__)
def test_files_move_a_table_from_two_ranks_to_three(device, optimizer, tmp_path):
    files = pytest.importorskip("safetensors.torch")
    whole = trained(device, rows=90, optimizer=optimizer)
    for rank in range(2):
        files.save_file(whole.export_rows(0).shard(rank, 2).tensors(), tmp_path / f"{rank}.safetensors")
    ids = whole.export_rows(0).keys[::2]
    train(whole, device, ids)
    for rank in range(3):
        module = keyed(device, 40, location="cached", optimizer=optimizer)
        for path in tmp_path.iterdir():
            module.import_rows(0, ws.Rows.from_tensors(files.load_file(path)).shard(rank, 3))
        train(module, device, ids[ids % 3 == rank])
        assert_same_rows(module.export_rows(0), whole.export_rows(0).shard(rank, 3))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ws.Rows(torch.arange(9), torch.ones(9, 8)), "would have 11 keys; expected at most its 10 rows"),
        (lambda: ws.Rows(torch.tensor([1, 1]), torch.ones(2, 8)), "a key twice"),
        (lambda: ws.Rows(torch.arange(2), torch.ones(2, 4)), "dim of 4; expected 8"),
        (lambda: ws.Rows(torch.arange(2), torch.ones(3, 8)), r"weights has shape \[3, 8\]"),
        (lambda: ws.Rows(torch.ones(2), torch.ones(2, 8)), "dtype of keys"),
        (lambda: ws.Rows(torch.arange(2), torch.ones(2, 8), {"m": torch.ones(2, 8)}), "the state"),
        (lambda: ws.Rows.from_tensors({"keys": torch.arange(2)}), "tensors has keys; expected"),
    ],
)
def test_a_bad_import_changes_nothing(make, message):
    module = keyed("cpu", 10)
    train(module, "cpu", [100, 200])
    before = copy.deepcopy(module)
    with pytest.raises((TypeError, ValueError), match=message):
        module.import_rows(0, make())
    assert_same(module, before)


def test_rows_that_an_import_frees_are_used_before_any_is_evicted(device):
    module = keyed(device, 4, evict=None, on_bad_index="raise")
    train(module, device, [1, 2, 3, 4])
    module.import_rows(0, ws.Rows(torch.tensor([9]), torch.ones(1, 8), removed=torch.tensor([1, 3, 77])))
    assert not module.export_rows(0).state["s"][0].any()
    train(module, device, [5])
    assert keys_of(module) == {2, 4, 5, 9} and module.key_stats(0).evictions == 0


def test_the_keys_of_a_pending_step_are_neither_removed_nor_moved():
    module = keyed("cpu")
    output = module(*singly("cpu", [1]))
    with pytest.raises(RuntimeError, match="a pending step uses"):
        module.import_rows(0, ws.Rows(torch.arange(0), torch.ones(0, 8), removed=torch.tensor([1])))
    with pytest.raises(RuntimeError, match="awaits its backward pass"):
        module.resize(0, 20)
    output.sum().backward()
    module.resize(0, 20)


def test_after_a_restart_a_whole_export_replaces_a_copys_keys():
    earlier, later = trained("cpu"), trained("cpu", steps=9)
    served, every = ws.QuantizedTableBatchedEmbedding.from_float(earlier), earlier.export_rows(0).keys
    for each in (served, earlier):
        with pytest.raises(ValueError, match="replace=True"):
            each.import_rows(0, later.export_rows(0))
        each.import_rows(0, later.export_rows(0), replace=True)
    assert_same_rows(earlier.export_rows(0), later.export_rows(0))
    assert torch.equal(served(*singly("cpu", every)).any(1), later.read_rows(0, every).any(1))


def test_frequent_keys_stay_frequent_after_a_move():
    module, moved = (keyed("cpu", 2, evict="lfu") for _ in range(2))
    for keys in ([1], [1], [2]):
        train(module, "cpu", keys)
    moved.import_rows(0, module.export_rows(0).shard(0, 1))
    train(moved, "cpu", [3])
    assert keys_of(moved) == {1, 3}


def test_a_first_export_may_be_in_inference_mode():
    module = keyed("cpu", 1)
    train(module, "cpu", [1])
    with torch.inference_mode():
        token = module.export_rows(0).token
    train(module, "cpu", [2])
    assert module.export_rows(0, token).removed.tolist() == [1]


def test_a_token_of_another_table_is_refused():
    with pytest.raises(ValueError, match="not from an export of this module's table 0"):
        keyed("cpu").export_rows(0, keyed("cpu").export_rows(0).token)


@pytest.mark.parametrize("location", ["device", "cached"])
def test_resize_keeps_all_tables_and_the_optimizer(device, location):
    def make(rows):
        torch.manual_seed(1)
        tables = [ws.Table(rows, 8, location, ws.Keys(2)), ws.Table(90, 8, keys=ws.Keys())]
        module = ws.TableBatchedEmbedding(tables, optimizer=ws.optim.Adam(0.1), cache_rows=32, device=device)
        return module, torch.optim.SGD(module.parameters(), lr=0.1)

    (module, _), (twin, _) = both = make(20), make(90)
    for step, batch in enumerate(itertools.islice(stream(device, 2), 6)):
        if step == 2:
            module.resize(0, 90)
        for each, optimizer in both:
            each(*batch).sin().sum().backward()
            optimizer.step()
            optimizer.zero_grad()
    count = module.key_stats(0).keys
    with pytest.raises(ValueError, match=f"expected at least {count}"):
        module.resize(0, count - 1)
    module.resize(0, count)
    for table in range(2):
        assert_same_rows(module.export_rows(table), twin.export_rows(table))
    assert copy.deepcopy(module).table_weights()[0].shape == (count, 8) and count > 20
