"""Row gradients and their norm, on runs of every length. Gradients are eighths, whose sums are exact in any order."""

import pytest
import torch

import warpsmith as ws

LENGTHS = [*range(1, 36), 63, 64, 65, 127, 128, 129, 255, 256, 257, 700]


def backward(module, lengths, dims, draw):
    """Row i of each table has lengths[i] uses, and a bad id ends its list. Returns each table's exact gradient."""
    ids = torch.arange(len(lengths)).repeat_interleave(torch.tensor(lengths))
    ids = torch.cat([ids, torch.tensor([-1])])[torch.randperm(len(ids) + 1, generator=torch.Generator().manual_seed(0))]
    device = module.table_weights()[0].device
    output = module(ids.repeat(len(dims)).to(device), torch.arange(len(ids) * len(dims) + 1, device=device))
    output.backward((grad := draw(output.shape)).to(device))
    parts = grad.double()[ids >= 0].split(dims, 1)
    return [part.new_zeros(len(lengths), part.shape[1]).index_add_(0, ids[ids >= 0], part) for part in parts]


def eighths(shape):
    return torch.randint(-8, 9, shape) / 8


def tables(device, lengths, dims, **options):
    shapes = [ws.Table(len(lengths), dim) for dim in dims]
    return ws.TableBatchedEmbedding(shapes, on_bad_index="ignore", device=device, **options)


def norm_of(module):
    return ws.optim.TableOptimizer([module]).clip_grad_norm_(1).item()


CASES = [(LENGTHS, [4, 132, 20]), (LENGTHS, [3, 130]), ([5, 9000, 1], [8]), ([1, 2, 1], [4, 260, 8, 64])]


@pytest.mark.parametrize(("lengths", "dims"), CASES)
def test_sparse_gradients(kernel_device, lengths, dims):
    module = tables(kernel_device, lengths, dims, optimizer=None)
    exact = backward(module, lengths, dims, eighths)
    for table, wanted in zip(module.parameters(), exact, strict=True):
        assert torch.equal(table.grad.to_dense().cpu().double(), wanted)


@pytest.mark.parametrize(("lengths", "dims"), CASES)
def test_the_norm(kernel_device, lengths, dims):
    module = tables(kernel_device, lengths, dims, update="step")
    exact = backward(module, lengths, dims, eighths)
    assert norm_of(module) == pytest.approx(float(torch.cat(exact, 1).norm()), rel=1e-6)


@pytest.mark.parametrize("width", [32, 64])
@pytest.mark.slow
def test_the_schedule_changes_no_bit_of_the_norm(width):
    norms = set()
    for reverse in (False, True):
        with ws.simulate(width, sanitize=True, reverse=reverse):
            torch.manual_seed(0)
            backward(module := tables("cpu", LENGTHS, [24], update="step"), LENGTHS, [24], torch.randn)
            norms.add(norm_of(module))
    assert len(norms) == 1
