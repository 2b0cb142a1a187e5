"""ws.nn.Embedding beside torch.nn.Embedding."""

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

import warpsmith as ws


def pair(device, **options):
    theirs = torch.nn.Embedding(20, 6, device=device, dtype=torch.float64, **options)
    ours = ws.nn.Embedding(20, 6, device=device, dtype=torch.float64, **options)
    ours.load_state_dict(theirs.state_dict())
    return ours, theirs


@pytest.mark.parametrize(
    "options",
    [{}, {"padding_idx": -3}, {"padding_idx": 0, "scale_grad_by_freq": True}, {"max_norm": 1.0}, {"sparse": True}],
    ids=str,
)
def test_outputs_gradients_and_state_match(device, options):
    ids = torch.randint(20, (7, 30), device=device)
    results = []
    for module in pair(device, **options):
        rows = module(ids)
        rows.mul_(2).square().sum().backward()
        results.append((rows, module.weight.grad, module.state_dict()))
    torch.testing.assert_close(*results)


def test_the_backward_pass_runs_our_operator(device):
    class Recorder(TorchDispatchMode):
        def __torch_dispatch__(self, op, types, args=(), kwargs=None):
            seen.append(op.name())
            return op(*args, **(kwargs or {}))

    seen = []
    loss = pair(device)[0](torch.tensor([1], device=device)).sum()
    with Recorder():
        loss.backward()
    assert [name for name in seen if "embedding" in name] == ["warpsmith::embedding_dense_backward"]


def test_a_gradient_penalty_matches(device):
    ids, gradients = torch.randint(20, (50,), device=device), []
    for module in pair(device, padding_idx=3):
        [first] = torch.autograd.grad(module(ids).pow(3).sum(), module.weight, create_graph=True)
        gradients.append(torch.autograd.grad(first.square().sum(), module.weight))
    torch.testing.assert_close(*gradients)


def test_it_compiles_whole(device):
    ours, theirs = pair(device, padding_idx=1)
    compiled = torch.compile(ours, fullgraph=True)
    for count in (10, 30, 4000):
        ids = torch.randint(20, (count,), device=device)
        for module in (compiled, theirs):
            module(ids).square().sum().backward()
        torch.testing.assert_close(ours.weight.grad, theirs.weight.grad)


def test_from_pretrained():
    module = ws.nn.Embedding.from_pretrained(torch.eye(3))
    assert type(module) is ws.nn.Embedding
    assert not module(torch.tensor([2])).requires_grad
