"""A random layer, and its result in float64, a slot at a time."""

import torch

import warpsmith as ws
from linear.support import BF16, FP16, FP32, activated, as_multiplied, is_fp8, random_weight


class Layer:
    def __init__(self, format, device, tokens=5, k=2, experts=4, hidden=160, inner=96, dtype=BF16, **options):
        bias, fp8 = options.get("bias"), options.get("fp8", torch.float8_e4m3fn)
        self.nonlinearity = {"activation": "silu", "gated": True, "limit": None}
        self.nonlinearity |= {name: options[name] for name in self.nonlinearity if name in options}
        up_rows = inner * (1 + self.nonlinearity["gated"])
        self.x = (torch.randn(tokens, hidden, device=device) * 4).to(dtype)  # which reaches gpt-oss's limits
        self.up, self.up_values = random_weight(format, (experts, up_rows, hidden), device, fp8, dtype)
        self.down, self.down_values = random_weight(format, (experts, hidden, inner), device, fp8, dtype)
        self.up_bias = bias and torch.randn(experts, up_rows, device=device).to(bias)
        self.down_bias = bias and torch.randn(experts, hidden, device=device).to(bias)
        self.ids = torch.randint(experts, (tokens, k), device=device)
        self.gates = torch.rand(tokens, k, device=device) + 0.2

    def run(self, moe=ws.moe, **options):
        biases = {"up_bias": self.up_bias, "down_bias": self.down_bias}
        return moe(self.x, self.up, self.down, self.ids, self.gates, **self.nonlinearity | biases | options)

    def exact(self):
        y = torch.zeros_like(self.x, dtype=torch.float64)
        for expert in range(len(self.up_values)):
            tokens, slots = (self.ids == expert).nonzero(as_tuple=True)
            h = as_multiplied(self.x[tokens], self.up) @ self.up_values[expert].T
            h = (
                (h if self.up_bias is None else h + self.up_bias[expert])
                .to(FP32 if self.x.dtype == FP16 else BF16)
                .double()
            )
            h = activated(h, **self.nonlinearity)
            h = as_multiplied(h.to(self.x.dtype), self.down) @ self.down_values[expert].T
            h = h if self.down_bias is None else h + self.down_bias[expert]
            y.index_add_(0, tokens, h * self.gates[tokens, slots, None])
        return y

    def check(self, y):
        """Token by token. With FP8, a last bit of the first product can tip an activation into the next code."""
        expected = self.exact()
        share = 2 * torch.finfo(y.dtype).eps if not is_fp8(self.up) else 0.04 if y.is_cuda else 0.02
        errors, sizes = (y - expected).norm(dim=1), expected.norm(dim=1)
        assert (y.shape, y.dtype) == (self.x.shape, self.x.dtype)
        assert (errors <= share * sizes).all(), float((errors / sizes).nan_to_num(0).max())
