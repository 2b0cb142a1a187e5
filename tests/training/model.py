"""A small model with each kind of layer that trains, and its twin in float64."""

import copy

import torch
from torch import nn

import warpsmith as ws
from gemm.support import relative_error

WIDTH, EXPERTS = 128, 4


class Experts(nn.Module):
    def __init__(self):
        super().__init__()
        self.up = nn.Parameter(torch.randn(EXPERTS, 2 * WIDTH, WIDTH) / WIDTH**0.5)
        self.down = nn.Parameter(torch.randn(EXPERTS, WIDTH, WIDTH) / WIDTH**0.5)
        self.router = nn.Linear(WIDTH, 2, bias=False)  # a bias's gradient would be mostly rounding

    def forward(self, x, ids):
        gates = self.router(x).softmax(1)
        if x.dtype != torch.float64:
            return ws.moe(x, self.up, self.down, ids, gates)
        gate, up = torch.einsum("tknh,th->tkn", self.up[ids], x).chunk(2, -1)
        return torch.einsum("tkhn,tkn,tk->th", self.down[ids], nn.functional.silu(gate) * up, gates)


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.experts = ws.nn.Fp8Linear(WIDTH, WIDTH), Experts()
        self.frozen = nn.ModuleList(
            ws.nn.QuantizedLinear(ws.quantize_weight(torch.randn(WIDTH, WIDTH) / WIDTH**0.5, format))
            for format in ("int4", "fp8_row")
        )

    def forward(self, x, ids):
        x = self.first(x)
        x = x + self.experts(x, ids)
        return sum(layer(x) for layer in self.frozen).float().square().mean()

    def twin(self):
        twin = copy.deepcopy(self)
        twin.first.__class__ = nn.Linear
        for index, layer in enumerate(self.frozen):
            twin.frozen[index] = nn.Linear(WIDTH, WIDTH, bias=False).requires_grad_(False)
            twin.frozen[index].weight.data = layer.weight.dequantize()
        return twin.double()


def batch(tokens=48, device="cpu"):
    return torch.randn(tokens, WIDTH, device=device), torch.randint(EXPERTS, (tokens, 2), device=device)


def check_against_twin(gradients, twin, x, ids):
    twin.zero_grad()
    twin(x.double(), ids).backward()
    expected = {name: each.grad for name, each in twin.named_parameters() if each.requires_grad}
    assert list(gradients) == list(expected)
    for name, exact in expected.items():
        assert relative_error(gradients[name], exact) < 0.09, name


def gradients_of(model):
    return {name: each.grad for name, each in model.named_parameters()}
