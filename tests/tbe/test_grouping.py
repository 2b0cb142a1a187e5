"""Grouping uses by row: its order, when it runs, and that another stream changes no bit."""

import copy

import pytest
import torch

import warpsmith as ws
from tbe import oracle
from tbe.support import OPTIMIZERS, assert_same
from warpsmith._tbe import grouping
from warpsmith.generated.shared.tbe import Batch


@pytest.mark.parametrize("weighted", [False, True])
def test_tables_that_need_one_two_and_three_passes_are_each_sorted_stably(kernel_device, weighted):
    rows, features, size = [2**20 + 9, 1, 1023, 1024, 70_000], [4, 0, 2, 1, 3, 0], 2500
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


def make(**options):
    tables = [ws.Table(5000, 24), ws.Table(5000, 64, "cached")]
    return ws.TableBatchedEmbedding(tables, dtype=torch.float16, optimizer=OPTIMIZERS[2], device="cuda", **options)


def draw():
    return [each.cuda() for each in oracle.random_batch([5000] * 2, 4096, 20, skewed=True)]


@pytest.mark.gpu
def test_only_a_lookup_that_may_train_starts_to_group(monkeypatch):
    calls, group = [], grouping.tbe_group
    monkeypatch.setattr(grouping, "FEWEST_TO_OVERLAP", 0)
    monkeypatch.setattr(grouping, "tbe_group", lambda *a: calls.append(torch.cuda.current_stream()) or group(*a))
    module, batch = make(), draw()
    with torch.no_grad():
        module(*batch)
    module.requires_grad_(False)(*batch)
    assert not calls
    module.requires_grad_()(*batch).sum().backward()
    assert len(calls) == 1 and calls[0] != torch.cuda.current_stream()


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
    if graphed:
        with torch.cuda.graph(graph):
            step(overlapped, indices)
    for each in batches:
        indices.copy_(each)
        graph.replay() if graphed else step(overlapped, indices)
    assert_same(plain, overlapped)
