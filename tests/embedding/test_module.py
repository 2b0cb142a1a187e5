"""ws.nn.Embedding beside torch.nn.Embedding."""

import io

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
    graph = torch._dynamo.explain(ours)(torch.tensor([1], device=device)).graphs[0]
    assert "warpsmith._embedding_dense_backward" in graph.print_readable(print_output=False)
    for count in (10, 30, 4000):
        ids = torch.randint(20, (count,), device=device)
        for module in (compiled, theirs):
            module(ids).square().sum().backward()
        torch.testing.assert_close(ours.weight.grad, theirs.weight.grad)


def test_from_pretrained():
    module = ws.nn.Embedding.from_pretrained(torch.eye(3))
    assert type(module) is ws.nn.Embedding
    assert not module(torch.tensor([2])).requires_grad


def scripted(module, ids):
    file = io.BytesIO()
    torch.jit.save(torch.jit.script(module), file)
    return torch.jit.load(io.BytesIO(file.getvalue()))(ids)


def traced(module, ids):
    torch.jit.save(graph := torch.jit.trace(module, ids), io.BytesIO())
    return graph(ids)


def jagged(module, ids):
    nested = torch.nested.nested_tensor_from_jagged(ids, torch.tensor([0, 2, len(ids)]))
    return torch.autograd.grad(module(nested).values().square().sum(), module.weight)


def of_weight(module, ids):
    return lambda weight: torch.func.functional_call(module, {"weight": weight}, ids).square().sum()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    "use",
    [
        scripted,
        traced,
        jagged,
        lambda module, ids: torch.fx.symbolic_trace(module)(ids),
        lambda module, ids: torch.vmap(module)(ids),
        lambda module, ids: torch.func.grad(of_weight(module, ids))(module.weight),
        lambda module, ids: torch.func.jvp(of_weight(module, ids), (module.weight,), (module.weight.detach(),)),
    ],
)
def test_it_goes_wherever_pytorchs_goes(use):
    ids = torch.randint(20, (9,))
    torch.testing.assert_close(*(use(module, ids) for module in pair("cpu")))
