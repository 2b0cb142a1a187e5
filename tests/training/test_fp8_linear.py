"""nn.Fp8Linear and convert_to_fp8_training."""

import copy
import pickle

import pytest
import torch
from torch import nn

import warpsmith as ws
from gemm.support import relative_error
from linear.support import BF16, FP16, FP32

each_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
ROUNDING = 0.041  # of a product of two operands of e4m3, which is 0.0375 on average


def results_of(layer, x, grad):
    y = layer(x := x.detach().requires_grad_())
    return [y, *torch.autograd.grad(y, [x, *layer.parameters()], grad.to(y.dtype))]


def beside_float64(layer, x, grad):
    twin = nn.Linear(layer.in_features, layer.out_features, layer.bias is not None, x.device, torch.float64)
    twin.load_state_dict(layer.state_dict())
    return list(zip(results_of(layer, x, grad), results_of(twin, x.double(), grad), strict=True))


@each_device
@pytest.mark.parametrize("dtype", [BF16, FP16, FP32])
@pytest.mark.parametrize(("rows", "n", "k"), [((1,), 512, 512), ((3, 43), 144, 272), ((70,), 131, 77), ((), 640, 512)])
def test_against_float64(device, dtype, rows, n, k):
    x, grad = (torch.randn(*rows, size, device=device).to(dtype) for size in (k, n))
    for ours, exact in beside_float64(ws.nn.Fp8Linear(k, n, device=device, dtype=dtype), x, grad):
        assert (ours.shape, ours.dtype) == (exact.shape, dtype)
        assert relative_error(ours, exact) < ROUNDING


@each_device
def test_tiny_gradients_and_huge_outliers_leave_every_row_accurate(device):
    x, grad = torch.randn(256, 256, device=device), torch.randn(256, 256, device=device) * 1e-6
    x[3, 5], x[:, 9], grad[7] = 1e4, x[:, 9].sign() * 1e4, grad[7] * 1e4
    layer = ws.nn.Fp8Linear(256, 256, bias=False, device=device, dtype=BF16)
    (y, exact_y), (grad_x, exact_x), (grad_weight, exact_weight) = beside_float64(layer, x.bfloat16(), grad.bfloat16())
    for ours, exact in [(y, exact_y), (grad_x, exact_x)]:
        assert max(map(relative_error, ours, exact)) < 1.5 * ROUNDING
    assert max(map(relative_error, grad_weight.T, exact_weight.T)) < 2 * ROUNDING


@each_device
def test_a_gradient_of_1e_30_is_as_accurate_as_any(device):
    x, grad = torch.randn(64, 128, device=device), torch.randn(64, 96, device=device) * 1e-30
    for ours, exact in beside_float64(ws.nn.Fp8Linear(128, 96, device=device), x, grad):
        assert relative_error(ours, exact) < ROUNDING


@each_device
def test_the_result_may_be_changed_in_place(device):
    layer, x = ws.nn.Fp8Linear(40, 24, device=device), torch.randn(2, 5, 40, device=device)
    losses = layer(x).relu_().sum(), layer(x).relu().sum()
    assert torch.equal(*(torch.autograd.grad(loss, layer.weight)[0] for loss in losses))


@pytest.mark.gpu
def test_a_sum_over_a_million_tokens_does_not_stall():
    x, grad = (torch.rand(2**20 + 3, 128, device="cuda").bfloat16() for _ in range(2))
    layer = ws.nn.Fp8Linear(128, 128, bias=False, device="cuda", dtype=BF16)
    assert relative_error(*beside_float64(layer, x, grad)[2]) < 0.005


@each_device
def test_what_is_frozen_gets_no_gradient_and_the_rest_is_as_before(device):
    layer, x = ws.nn.Fp8Linear(64, 48, device=device), torch.randn(40, 64, device=device)
    y, grad_x, grad_weight, _ = results_of(layer, x, grad := torch.randn(40, 48, device=device))
    assert torch.equal(torch.autograd.grad(layer(x), layer.weight, grad)[0], grad_weight)
    frozen = layer.requires_grad_(False)(x.requires_grad_())
    assert torch.equal(frozen, y)
    assert torch.equal(torch.autograd.grad(frozen, x, grad)[0], grad_x)


@each_device
def test_no_tokens_and_bad_inputs(device):
    layer = ws.nn.Fp8Linear(16, 8, device=device)
    y, _, grad_weight, _ = results_of(layer, torch.empty(0, 16, device=device), torch.empty(0, 8, device=device))
    assert y.shape == (0, 8) and not grad_weight.any()
    with pytest.raises(ValueError, match=r"input has shape \[2, 15\]; expected \[\.\.\., 16\]"):
        layer(torch.ones(2, 15, device=device))
    with pytest.raises(TypeError, match="dtype of input is int64"):
        layer(torch.ones(2, 16, device=device).long())


def test_converting_keeps_parameters_ties_hooks_and_keys():
    model = nn.ModuleDict({name: nn.Linear(16, 16) for name in ("first", "tied", "kept")})
    model.tied.weight, model["attention"], calls = model.first.weight, nn.MultiheadAttention(16, 2), []
    model.first.register_forward_hook(lambda *_: calls.append(1))
    before = dict(model.named_parameters(remove_duplicate=False))
    with pytest.warns(UserWarning, match="attention.out_proj: it is a NonDynamicallyQuantizableLinear"):
        assert ws.convert_to_fp8_training(model, skip=["kept"]) is model
    assert [name for name, each in model.items() if isinstance(each, ws.nn.Fp8Linear)] == ["first", "tied"]
    assert all(each is before[name] for name, each in model.state_dict(keep_vars=True).items())
    model.first(torch.ones(16))
    assert calls == [1]
    assert type(pickle.loads(pickle.dumps(copy.deepcopy(model.tied)))) is ws.nn.Fp8Linear
    assert type(ws.convert_to_fp8_training(nn.Linear(2, 2))) is ws.nn.Fp8Linear
    with pytest.raises(ValueError, match="matches no module"):
        ws.convert_to_fp8_training(model, skip=["frist"])
