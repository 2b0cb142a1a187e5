"""read_rows, write_rows and reset_rows, against indexing a twin's live views."""

import pytest
import torch

import warpsmith as ws
from support import declared
from tbe import oracle
from tbe.support import assert_same

ROWS = 200


def trained(device, location="device", dim=8, dtype=torch.float32, **options):
    """If it has a cache, that is full of dirty rows."""
    torch.manual_seed(1)
    tables = [ws.Table(9, 8), ws.Table(ROWS, dim, location)]
    options = {"optimizer": ws.optim.PartialRowwiseAdam(0.1), "cache_rows": 64} | options
    module = ws.TableBatchedEmbedding(tables, dtype=dtype, device=device, **options)
    step(module, device)
    return module


def step(module, device):
    torch.manual_seed(2)
    module(*(each.to(device) for each in oracle.random_batch([9, ROWS], 60, 6))).sum().backward()


@pytest.mark.parametrize(("dim", "dtype"), list(zip([8, 37, 520], declared("tbe_read_rows", "dtype"), strict=True)))
@pytest.mark.parametrize("location", ["device", "host", "cached"])
def test_rows_are_read_and_written_wherever_they_are(device, location, dim, dtype):
    module, twin = trained(device, location, dim, dtype), trained(device, "device", dim, dtype)
    before, table = module.cache_stats(), twin.table_weights()[1]
    rows, values = torch.randperm(ROWS, device=device)[:150], torch.randn(100, dim, device=device)
    assert torch.equal(module.read_rows(1, rows), table[rows])

    module.write_rows(1, rows[:100].int(), values)
    table[rows[:100]] = values.to(dtype)
    module.reset_rows(1, rows[100:].tolist())
    fresh = module.read_rows(1, rows[100:])
    assert abs(fresh.float().std() - 1) < 0.2 and (fresh != table[rows[100:]]).any(1).all()
    table[rows[100:]] = fresh
    for state in twin.optimizer_states()[1].values():
        state[rows[100:]] = 0

    assert module.cache_stats() == before
    for each in (module, twin):
        step(each, device)
    assert (module.cache_stats().hits > before.hits) == (location == "cached")
    torch.testing.assert_close(module.state_dict(), twin.state_dict(), rtol=0, atol=0, check_device=False)


def test_the_last_values_of_a_repeated_row_count_and_may_be_a_view_of_the_table(device):
    module = trained(device)
    table = module.table_weights()[0]
    before = table.clone()
    module.write_rows(0, [1, 0, 1, 2], table[:4])
    assert torch.equal(table, before[[1, 2, 3, 3, 4, 5, 6, 7, 8]])
    assert module.read_rows(0, []).shape == (0, 8)


def test_bad_rows_are_treated_as_bad_indices(device):
    module, twin = trained(device, on_bad_index="ignore"), trained(device, on_bad_index="raise")
    module.write_rows(0, [-1, 9], torch.ones(2, 8))
    assert not module.read_rows(0, [9, 2**40]).any()
    assert module.bad_index_count() == 4
    with pytest.raises(IndexError, match=r"rows\[1\] is 9; expected 0 to 8"):
        twin.reset_rows(0, [0, 9])
    assert_same(module, twin)


def test_autograd_notices_a_write_to_a_parameter():
    module = trained("cpu", optimizer=None)
    output = module(torch.arange(2), torch.arange(3), torch.ones(2, requires_grad=True))
    module.write_rows(0, [0], torch.ones(1, 8))
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        output.sum().backward()


@pytest.mark.gpu
def test_none_synchronises():
    module, rows = trained("cuda", "cached"), torch.arange(5, device="cuda")
    torch.cuda.set_sync_debug_mode("error")
    try:
        module.reset_rows(1, rows)
        module.write_rows(1, [5, 6], torch.ones(2, 8))
        read = module.read_rows(1, [6])
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert (read == 1).all()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda m: m.read_rows(2, [0]), ValueError, "table is 2; expected 0 to 1"),
        (lambda m: m.read_rows(0, [[0]]), ValueError, r"rows has shape \[1, 1\]"),
        (lambda m: m.reset_rows(0, torch.tensor([True])), TypeError, "the dtype of rows is torch.bool"),
        (lambda m: m.write_rows(0, [0], torch.ones(8)), ValueError, r"values has shape \[8\]; expected \[1, 8\]"),
        (lambda m: m.write_rows(0, [0], torch.ones(1, 8, dtype=int)), TypeError, "the dtype of values"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call(trained("cpu"))
