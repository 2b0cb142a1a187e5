from pathlib import Path

import pytest
import torch

import warpsmith as ws

ops = ws.load_ops(Path(__file__).parent)


@pytest.fixture(params=["simulator", pytest.param("gpu", marks=pytest.mark.gpu)])
def targets(request):
    if request.param == "gpu" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    return ["gpu"] if request.param == "gpu" else ["sm_80", "gfx942"]


@pytest.fixture
def device(targets):
    with ws.simulate(sanitize=True):  # which serves only CPU tensors
        yield "cuda" if targets == ["gpu"] else "cpu"


def test_the_generated_files_are_current():
    ws.testing.check_generated(Path(__file__).parent)


def test_rope(targets):
    def sizes(variant):
        tokens = 5 if variant["heads_per_thread"] == 1 else 1261
        return [
            {"tokens": tokens, "heads": 15, "rotated_heads": 13, "D": 24, "R": 16, "max_positions": 100},
            {"tokens": 3, "heads": 2, "rotated_heads": 2, "D": 128, "R": 128, "max_positions": 100},
        ]

    ws.testing.check_operator(ops.rope, sizes=sizes, targets=targets)


def test_rope_turns_complex_numbers_and_spares_the_values(device):
    angles = torch.arange(9.0)[:, None] * 10000 ** -torch.arange(0, 1, 1 / 16)
    qkv, positions = torch.randn(2, 3, 6, 32), torch.tensor([[0, 1, 2], [8, 7, 7]])
    expected = qkv.double()
    pairs = torch.view_as_complex(expected.unflatten(-1, (-1, 2)))
    pairs[:, :, :4] *= torch.exp(1j * angles.double()[positions])[:, :, None]
    cos_sin = torch.cat([angles.cos(), angles.sin()], 1)
    ops.rope(qkv := qkv.to(device), positions.to(device), cos_sin.to(device), 4, pairing="neighbours")
    torch.testing.assert_close(qkv.cpu(), expected.float())


def test_write_kv(targets):
    def slots(case):
        count, tokens = case["pages"] * case["page_size"], case["tokens"]
        return {"slots": torch.randperm(count + tokens)[:tokens] - tokens}  # distinct, and some are padding

    sizes = [
        {"tokens": 37, "width": 48, "pages": 9, "page_size": 5},
        {"tokens": 3, "width": 2048, "pages": 1, "page_size": 16},
    ]
    ws.testing.check_operator(ops.write_kv, sizes=sizes, make_inputs=slots, targets=targets)


def test_write_kv_takes_slices_of_fused_tensors_where_they_lie(device):
    qkv, kv = torch.randn(3, 8, 16, device=device).half(), torch.zeros(4, 2, 2, 2, 16, device=device).half()
    arguments = qkv[:, 4:6], qkv[:, 6:], kv[:, 0], kv[:, 1], torch.tensor([5, -1, 0], device=device)
    assert not ws.explain(ops.write_kv, *arguments).copies
    ops.write_kv(*arguments)
    assert torch.equal(kv[2, :, 1].flatten(0, 1), qkv[0, 4:]) and torch.equal(kv[0, :, 0].flatten(0, 1), qkv[2, 4:])
    assert kv.count_nonzero() == qkv[::2, 4:].count_nonzero()


def test_adam_step(targets):
    def squares(case):
        return {"exp_avg_sqs": [torch.rand(count).add(0.1).to(case["dtype"]) for count in case["elements"]]}

    sizes = [
        {"T": 3, "elements": [5000, 0, 7], "step": 1},
        {"T": 70, "elements": [9] * 70, "step": 9, "weight_decay": 0.1},
    ]
    ws.testing.check_operator(ops.adam_step, sizes=sizes, make_inputs=squares, targets=targets)


def test_adam_step_follows_pytorchs_optimizer(device):
    params = [torch.randn(shape, device=device) for shape in [(50, 30), (), (3, 2, 5)]]
    twins = [param.double() for param in params]
    optimizer = torch.optim.Adam(twins, lr=0.01, weight_decay=0.1)
    exp_avgs, exp_avg_sqs = ([torch.zeros_like(param) for param in params] for _ in range(2))
    for step in range(1, 6):
        grads = [torch.randn_like(param) for param in params]
        ops.adam_step(params, grads, exp_avgs, exp_avg_sqs, step, lr=0.01, weight_decay=0.1)
        for twin, grad in zip(twins, grads, strict=True):
            twin.grad = grad.double()
        optimizer.step()
    torch.testing.assert_close(params, [twin.float() for twin in twins])


def test_topk_softmax(targets):
    sizes = [
        {"tokens": 21, "E": 7, "k": 2},
        {"tokens": 5, "E": 60, "k": 8, "renormalize": True},
        {"tokens": 2, "E": 1000, "k": 32},
    ]
    ws.testing.check_operator(ops.topk_softmax, sizes=sizes, targets=targets)


def test_topk_softmax_takes_the_first_of_equals_and_keeps_a_nan(device):
    logits = torch.tensor([[-0.0, -torch.inf, 0.0, -torch.inf], [1, torch.nan, 2, 2]], device=device)
    weights, experts = ops.topk_softmax(logits, 4)
    assert experts.tolist() == [[0, 2, 1, 3], [1, 2, 3, 0]]
    assert weights[0].tolist() == [0.5, 0.5, 0, 0] and weights[1].isnan().all()
