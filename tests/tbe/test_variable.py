"""Variable batches, against float64 bags that are pooled one span at a time."""

import copy
import itertools

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

import warpsmith as ws
from tbe import oracle
from tbe.support import assert_same

TABLES, FEATURES = [ws.Table(5, 8), ws.Table(300, 20)], [1, 0, 1]
SIZES = [[3, 0, 40], [0, 0, 0], [1, 70, 2]]


def draw(sizes, longest=4):
    lengths = [torch.randint(longest + 1, (sum(own),)) for own in sizes]
    ids = [torch.randint(TABLES[t].rows, (int(own.sum()),)) for t, own in zip(FEATURES, lengths, strict=True)]
    return torch.cat(ids), functional.pad(torch.cat(lengths).cumsum(0), (1, 0))


def exact_forward(tables, indices, offsets, weights, sizes, pooling):
    ends, ranks = [0, *itertools.accumulate(itertools.chain(*sizes))], len(sizes[0])
    spans = [(t, t * ranks + r) for r in range(ranks) for t in range(len(FEATURES))]
    pooled = [
        oracle.forward(tables, [FEATURES[t]], indices, offsets[ends[span] : ends[span + 1] + 1], pooling, weights)
        for t, span in spans
    ]
    return torch.cat([each.flatten() for each in pooled])


def train(device, sizes, longest, pooling="sum", tables=TABLES, optimizer=None, **options):
    module = ws.TableBatchedEmbedding(
        tables, feature_table_map=FEATURES, pooling=pooling, optimizer=optimizer, device=device, **options
    )
    dense = [table.detach().cpu().double().requires_grad_() for table in module.table_weights()]
    indices, offsets = draw(sizes, longest)
    weights = torch.rand(len(indices), device=device, requires_grad=True)
    exact_weights = weights.detach().cpu().double().requires_grad_()
    output = module(indices.to(device), offsets.to(device), weights, batch_sizes=sizes)
    exact = exact_forward(dense, indices, offsets, exact_weights, sizes, pooling)
    output.backward(grad := torch.randn_like(output))
    *of_tables, of_weights = torch.autograd.grad(exact, [*dense, exact_weights], grad.cpu().double())
    if options.get("update") == "step":
        ws.optim.TableOptimizer(module).step()
    if optimizer:
        ours, theirs = module.table_weights(), [w - optimizer.lr * g for w, g in zip(dense, of_tables, strict=True)]
    else:
        ours, theirs = [table.grad.to_dense() for table in module.parameters()], of_tables
    ours = [each.detach().cpu().double() for each in (output, weights.grad, *ours)]
    torch.testing.assert_close(ours, [exact, of_weights, *theirs], rtol=1e-4, atol=1e-3)
    assert module.bad_index_count() == 0


@given(
    sizes=st.integers(1, 4).flatmap(
        lambda ranks: st.lists(
            st.lists(st.sampled_from([0, 1, 5, 90]), min_size=ranks, max_size=ranks), min_size=3, max_size=3
        )
    ),
    pooling=st.sampled_from(["sum", "mean"]),
    dim=st.sampled_from([20, 7]),
)
def test_any_sizes(device, sizes, pooling, dim):
    train(device, sizes, 4, pooling, [TABLES[0], ws.Table(300, dim)], ws.optim.SGD(0.5))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"optimizer": ws.optim.SGD(0.5), "update": "step"},
        {"optimizer": ws.optim.SGD(0.5), "tables": [TABLES[0], ws.Table(300, 20, "cached")]},
    ],
    ids=["parameters", "step", "cached"],
)
def test_every_way_to_train(device, options):
    train(device, SIZES, 4, **options)


def test_bags_that_several_blocks_share(device):
    train(device, [[1, 2], [0, 1], [2, 0]], 14_000, "mean", optimizer=ws.optim.SGD(0.5))


def test_without_pooling_the_sizes_only_say_whose_indices_are_whose(device):
    module = ws.TableBatchedEmbedding([ws.Table(5, 4), ws.Table(9, 4)], pooling="none", device=device)
    indices, offsets = torch.tensor([4, 8, 0, 1], device=device), torch.tensor([0, 1, 3, 3, 4], device=device)
    first, second = module.table_weights()
    output = module(indices, offsets, batch_sizes=[[1, 0], [1, 2]])
    assert torch.equal(output, torch.cat([first[indices[:1]], second[indices[1:]]]))


def test_a_compiled_step_is_the_eager_one(device):
    torch.compiler.reset()
    eager = ws.TableBatchedEmbedding(TABLES, feature_table_map=FEATURES, device=device)
    twin = copy.deepcopy(eager)
    compiled = torch.compile(twin, fullgraph=True)
    for sizes in (SIZES, SIZES[::-1]):
        batch = [each.to(device) for each in draw(sizes)]
        for module in (eager, compiled):
            module(*batch, batch_sizes=sizes).square().sum().backward()
    assert_same(eager, twin)


@pytest.mark.gpu
def test_a_step_never_synchronises_and_replays_in_a_graph():
    eager = ws.TableBatchedEmbedding(TABLES, feature_table_map=FEATURES, device="cuda")
    graphed, graph = copy.deepcopy(eager), torch.cuda.CUDAGraph()
    indices, offsets = (each.cuda() for each in draw(SIZES))
    with torch.cuda.graph(graph):
        graphed(indices, offsets, batch_sizes=SIZES).square().sum().backward()
    torch.cuda.set_sync_debug_mode("error")
    try:
        for _ in range(2):
            eager(indices.random_(5), offsets, batch_sizes=SIZES).square().sum().backward()
            graph.replay()
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert_same(eager, graphed)


@pytest.mark.parametrize(
    ("sizes", "error", "message"),
    [
        ([[1], [1]], ValueError, "expected 3 lists of one length"),
        ([[1], [1], [0, 1]], ValueError, r"lengths \[1, 2\]"),
        ([[1], [1], [2]], ValueError, r"offsets has shape \[4\]; expected \[5\]"),
        ([[2], [2], [-1]], ValueError, "sizes from -1 to 2"),
        ([[1], [1], [1.0]], TypeError, "expected lists of int"),
        ([1, 1, 1], TypeError, "not a list of lists"),
    ],
)
def test_bad_sizes(sizes, error, message):
    with pytest.raises(error, match=message):
        ws.TableBatchedEmbedding(TABLES, feature_table_map=FEATURES)(
            torch.arange(3), torch.arange(4), batch_sizes=sizes
        )
