"""A pickled module holds its constructor's arguments and its checkpoint, and none of our internals."""

import pickle
import pickletools

import pytest
import torch

import warpsmith as ws
from tbe import oracle
from tbe.support import through_a_file
from warpsmith._families.tbe import pickling

TABLES = [ws.Table(300, 6), ws.Table(200, 16, "host"), ws.Table(400, 8, "cached")]


def trained(device, **options):
    module = ws.TableBatchedEmbedding(
        TABLES, optimizer=ws.optim.Adam(0.1), cache_rows=64, on_bad_index="ignore", device=device, **options
    )
    step(module, [tensor.to(device) for tensor in oracle.random_batch([300, 200, 400], 5, 4)])
    return module


def step(module, batch):
    module(*batch).square().sum().backward()


@pytest.mark.parametrize("duplicate", [through_a_file, lambda module: pickle.loads(pickle.dumps(module))])
def test_training_goes_on_as_it_would_have(device, duplicate):
    module = trained(device, dtype=torch.float16, pooling="mean")
    module.set_learning_rate(0.3)
    module.note = "the user's own"
    twin = duplicate(module.eval())
    assert (twin.note, twin.training, twin.cache_stats(), repr(twin)) == (
        module.note, False, module.cache_stats(), repr(module)
    )  # fmt: skip
    batch = [tensor.to(device) for tensor in oracle.random_batch([300, 200, 400], 5, 4)]
    for each in (module, twin):
        step(each.train(), batch)
    torch.testing.assert_close(twin.state_dict(), module.state_dict(), rtol=0, atol=0)


def test_it_names_only_public_classes_and_holds_each_table_once():
    module = trained("cpu")
    stored = pickle.dumps(module)
    modules = {text for _, text, _ in pickletools.genops(stored) if str(text).startswith("warpsmith")}
    assert modules <= {
        "warpsmith",
        "warpsmith.optim",
        "warpsmith._families.tbe.module",
        "warpsmith._families.tbe.parameter",
    }
    assert len(stored) < 1.3 * sum(entry.nbytes for entry in module.state_dict().values())


def test_parameters_stay_tied_to_an_optimizer_that_is_pickled_with_them():
    module = ws.TableBatchedEmbedding(TABLES[:1], optimizer=None)
    module, optimizer = through_a_file((module, torch.optim.SGD(module.parameters(), 0.5)))
    batch = oracle.random_batch([300], 5, 4)
    before = module(*batch)
    before.sum().backward()
    optimizer.step()
    assert not torch.equal(module(*batch), before)


def test_a_newer_layout_is_refused(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(pickling, "LAYOUT", pickling.LAYOUT + 1)
        stored = pickle.dumps(trained("cpu"))
    with pytest.raises(RuntimeError, match="needs a newer release of Warpsmith"):
        pickle.loads(stored)
