"""Grouping uses by row: its order, when it runs, and that another stream changes no bit."""

import copy

import pytest
import torch

import warpsmith as ws
from tbe import oracle
from tbe.support import OPTIMIZERS, assert_same
from warpsmith._families.tbe import grouping, reference
from warpsmith.generated.ops import tbe_group
from warpsmith.generated.shared.tbe import Batch


@pytest.mark.parametrize(("weighted", "most_rows", "size"), [(False, 2**20 + 9, 2800), (True, 2**17, 600)])
def test_tables_that_need_one_two_and_three_passes_are_each_sorted_stably(kernel_device, weighted, most_rows, size):
    """The cases take both sizes of block, and lists that are counted by a launch and without one."""
    rows, features = [most_rows, 1, 511, 512, 70_000], [4, 0, 2, 1, 3, 0]
    module = ws.TableBatchedEmbedding([ws.Table(n, 1) for n in rows], feature_table_map=features, device=kernel_device)
    indices, offsets = oracle.random_batch([rows[table] for table in features], size, 4)
    indices[::97] = -1
    weights = torch.rand(len(indices))
    on_device = [each.to(kernel_device) for each in (indices, offsets, weights)]
    batch = Batch(*on_device[:2], "sum", on_device[2] if weighted else None)
    uses, scales, _ = grouping.group(module._passes.operands.tables, batch)

    bags = torch.repeat_interleave(offsets.diff())
    first_keys = torch.tensor([0, *rows]).cumsum(0)[features]
    keys, places = first_keys[bags // size] + indices, bags % size * len(features) + bags // size
    order = keys.argsort(stable=True)
    order, kept = order[indices[order] >= 0], uses[:, 0] != sum(rows)
    assert torch.equal(uses[kept].cpu().long(), torch.stack([keys, places], 1)[order])
    assert torch.equal(scales[kept].cpu(), weights[order]) if weighted else scales is None


@pytest.mark.parametrize("pooling", ["sum", "mean", "none"])
@pytest.mark.parametrize("features", [[0, 0, 2], [2, 0, 2]])
def test_long_short_and_mostly_empty_bags_are_listed_as_by_the_reference(kernel_device, pooling, features):
    size = 20_000
    lengths = torch.zeros(3, size, dtype=torch.int64)
    lengths[0, :900], lengths[1, ::20], lengths[2, 5:8] = torch.randint(4, (900,)), 1, 700
    offsets = torch.cat([torch.tensor([300]), lengths.flatten()]).cumsum(0)  # no bag has the first or last positions
    indices, found = torch.randint(-1, 41, (int(offsets[-1]) + 300,)), []
    for device, group in ((kernel_device, tbe_group), ("cpu", reference.group)):
        module = ws.TableBatchedEmbedding(
            [ws.Table(40, 4)] * 3, feature_table_map=features, pooling=pooling, device=device
        )
        batch = Batch(indices.to(device), offsets.to(device), pooling)
        uses, scales = group(module._passes.operands.tables, batch, pooling == "mean")
        kept = uses[:, 0] != 120
        found.append([uses[kept].cpu(), scales[kept].cpu() if pooling == "mean" else None])
    torch.testing.assert_close(*found, rtol=0, atol=0)


def test_sparse_gradients_of_tables_with_many_few_and_no_good_ids(kernel_device):
    shapes, size = [(5, 4), (3000, 12), (7, 8), (2, 4)], 300
    module = ws.TableBatchedEmbedding(
        [ws.Table(*each) for each in shapes], optimizer=None, on_bad_index="ignore", device=kernel_device
    )
    ids = torch.stack([torch.randint(-1, rows, (size, 3)) for rows, _ in shapes])
    ids[0] = ids[2] = -1
    output = module(ids.flatten().to(kernel_device), torch.arange(0, ids.numel() + 1, 3, device=kernel_device))
    output.backward((grad := torch.randint(-8, 9, output.shape) / 8).to(kernel_device))
    for table, own, part in zip(module.parameters(), ids, grad.split([dim for _, dim in shapes], 1), strict=True):
        good = own >= 0
        exact = torch.zeros(table.shape).index_add_(0, own[good], part[good.nonzero()[:, 0]])
        assert torch.equal(table.grad._indices()[0].cpu(), own[good].unique())
        assert torch.equal(table.grad.to_dense().cpu(), exact)


def make(**options):
    tables = [ws.Table(5000, 24), ws.Table(5000, 64, "cached")]
    return ws.TableBatchedEmbedding(tables, dtype=torch.float16, optimizer=OPTIMIZERS[2], device="cuda", **options)


def draw():
    return [each.cuda() for each in oracle.random_batch([5000] * 2, 4096, 20, skewed=True)]


@pytest.mark.gpu
def test_only_a_lookup_that_may_train_starts_to_group(monkeypatch):
    calls, group = [], grouping.tbe_group
    monkeypatch.setattr(grouping, "FEWEST_TO_OVERLAP", 0)
    monkeypatch.setattr(grouping, "is_busy", lambda work: True)
    monkeypatch.setattr(grouping, "tbe_group", lambda *a: calls.append(torch.cuda.current_stream()) or group(*a))
    module, batch = make(), draw()
    with torch.no_grad():
        module(*batch)
    module.requires_grad_(False)(*batch)
    assert not calls
    module.requires_grad_()(*batch).sum().backward()
    assert len(calls) == 1 and calls[0] != torch.cuda.current_stream()


@pytest.mark.gpu
def test_a_gpu_that_waits_for_the_host_is_given_no_other_stream(monkeypatch):
    calls, group = [], grouping.tbe_group
    monkeypatch.setattr(grouping, "FEWEST_TO_OVERLAP", 0)
    monkeypatch.setattr(grouping, "tbe_group", lambda *a: calls.append(a) or group(*a))
    module, batch = make(), draw()
    torch.cuda.synchronize()
    module(*batch).sum().backward()
    assert not calls


@pytest.mark.gpu
@pytest.mark.parametrize("graphed", [False, True])
def test_grouping_on_another_stream_changes_no_bit(graphed, monkeypatch):
    def step(module, indices):
        module(indices.clone(), offsets).square().mean().backward()
        torch.full_like(indices, 7)  # takes the memory of the ids, if that is free

    plain, (indices, offsets), graph = make(), draw(), torch.cuda.CUDAGraph()
    overlapped, batches = copy.deepcopy(plain), [indices.roll(shift) for shift in range(6)]
    for each in batches:
        step(plain, each)
    monkeypatch.setattr(grouping, "FEWEST_TO_OVERLAP", 0)
    monkeypatch.setattr(grouping, "is_busy", lambda work: True)
    if graphed:
        with torch.cuda.graph(graph):
            step(overlapped, indices)
    for each in batches:
        indices.copy_(each)
        graph.replay() if graphed else step(overlapped, indices)
    assert_same(plain, overlapped)
