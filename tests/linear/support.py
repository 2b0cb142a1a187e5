"""Random weights with their exact values, and a float64 account of what ws.linear does to its input."""

import math

import torch

import warpsmith as ws

BF16, FP16, FP32 = torch.bfloat16, torch.float16, torch.float32
FORMATS = ["fp8_row", "fp8_block", "mxfp4"]
ACTIVATIONS = [None, "relu", "relu2", "silu", "gelu", "gelu_tanh", "gpt_oss"]
E2M1 = torch.tensor([0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -0.5, -1, -1.5, -2, -3, -4, -6], dtype=torch.float64)


def mxfp4_values(data, scales):
    codes = torch.stack([data % 16, data // 16], -1).flatten(-2).long()
    factors = torch.where(scales == 255, torch.nan, 2.0 ** (scales.double() - 127))
    return E2M1.to(data.device)[codes] * factors.repeat_interleave(32, -1)


def random_weight(format, shape, device, fp8=torch.float8_e4m3fn, dtype=BF16):
    """Of about 1 / sqrt(K), with scales far enough apart that a neighbour's would show."""
    *groups, n, k = shape
    if format in ("plain", "transposed"):
        weight = (torch.randn(shape, device=device) / max(k, 1) ** 0.5).to(dtype)
        return weight if format == "plain" else weight.mT.contiguous().mT, weight.double()
    if format == "mxfp4":
        data = torch.randint(256, (*groups, n, k // 2), dtype=torch.uint8, device=device)
        middle = 125 - k.bit_length() // 2
        scales = torch.randint(middle - 2, middle + 3, (*groups, n, k // 32), dtype=torch.uint8, device=device)
        return ws.QuantizedWeight(data, scales), mxfp4_values(data, scales)
    data = (torch.randn(shape, device=device) * 40).to(fp8)
    sizes = (-(-n // 128), -(-k // 128)) if format == "fp8_block" else (n,)
    scales = 2 ** (torch.rand(*groups, *sizes, device=device) * 4 - 8) / max(k, 1) ** 0.5
    spread = (
        scales[..., torch.arange(n) // 128, :][..., torch.arange(k) // 128] if len(sizes) > 1 else scales[..., None]
    )
    return ws.QuantizedWeight(data, scales), data.double() * spread


def is_fp8(weight):
    return isinstance(weight, ws.QuantizedWeight) and weight.format != "mxfp4"


def activated(h, activation=None, gated=False, limit=None):
    """In float64, from the definitions."""
    if activation == "gpt_oss":
        gate = h[..., ::2].clamp(max=7)
        return gate / (1 + (-1.702 * gate).exp()) * (h[..., 1::2].clamp(-7, 7) + 1)
    if gated:
        gate, up, limit = *h.tensor_split(2, -1), limit or math.inf
        return activated(gate.clamp(max=limit), activation) * up.clamp(-limit, limit)
    inner = math.sqrt(2 / math.pi) * (h + 0.044715 * h**3)
    factors = {"relu": h > 0, "relu2": h * (h > 0), "silu": h.sigmoid(), "gelu": torch.special.log_ndtr(h).exp()}
    return h * {None: 1, **factors, "gelu_tanh": 1 / (1 + (-2 * inner).exp())}[activation]


def as_multiplied(x, weight):
    """In float64, after the quantisation that goes with the weight."""
    if not is_fp8(weight) or not x.numel():
        return x.double()
    fp8, parts = weight._held.codes.dtype, []  # that of the matrix units
    for part in x.float().split(128 if weight.format == "fp8_block" else x.shape[-1], -1):
        scale = part.abs().amax(-1, keepdim=True).clamp(min=1e-12) / torch.tensor(torch.finfo(fp8).max, device=x.device)
        parts.append((part / scale).to(fp8).double() * scale)
    return torch.cat(parts, -1)


class Product:
    def __init__(self, format, m, n, k, device, ends=None, dtype=BF16, bias=None, residual=False, **nonlinearity):
        groups = [] if ends is None else [len(ends)]
        self.x = torch.randn(m, k, device=device).to(dtype)
        self.weight, self.values = random_weight(format, (*groups, n, k), device, dtype=dtype)
        self.bias = bias and torch.randn(*groups, n, device=device).to(bias)
        self.offsets = None if ends is None else torch.tensor(ends, dtype=torch.int32, device=device)
        self.nonlinearity, width = nonlinearity, activated(torch.zeros(n), **nonlinearity).numel()
        self.options = {"residual": torch.randn(m, width, device=device).to(dtype)} if residual else {}

    def run(self, linear=ws.linear, **options):
        return linear(
            self.x, self.weight, self.bias, offsets=self.offsets, **self.nonlinearity | self.options | options
        )

    def projected(self, power=1):
        y = as_multiplied(self.x, self.weight) ** power @ self.values.mT**power
        if self.bias is not None:
            y += self.bias.double()[..., None, :] ** power
        return y if self.offsets is None else y[self.owners()[1], torch.arange(len(self.x), device=y.device)]

    def owners(self):
        return (torch.arange(len(self.x), device=self.x.device)[:, None] < self.offsets).max(1)

    def exact(self):
        y = activated(self.projected(), **self.nonlinearity) + self.options.get("residual", 0)
        return y if self.offsets is None else y.where(self.owners()[0][:, None], 0)

    def check(self, y):
        """Within the result's rounding, and what the accumulator's share of the terms' size can change."""
        expected, h = self.exact(), self.projected()
        doubt = self.projected(2).sqrt() * (2**-8 if is_fp8(self.weight) else 2**-15)
        if self.nonlinearity:  # whose slope is at most about 1 + 2 |h| in each of the values that it takes
            both = [doubt, 1.2 + 2 * h.abs()]
            if h.shape != expected.shape:
                is_oss = self.nonlinearity.get("activation") == "gpt_oss"
                both = [own[..., ::2] + own[..., 1::2] if is_oss else sum(own.tensor_split(2, -1)) for own in both]
            doubt = both[0] * both[1] ** (2 if h.shape != expected.shape else 1)
        doubt = doubt if self.offsets is None else doubt.where(self.owners()[0][:, None], 0)
        allowed = expected.abs() * torch.finfo(y.dtype).eps / 2 * 1.001 + doubt
        assert (y.shape, y.dtype) == (expected.shape, self.x.dtype)
        assert ((y - expected).abs() <= allowed).all(), float(((y - expected).abs() / allowed).nan_to_num(0).max())


def same_bits(a, b):
    as_bytes = [each.cpu().flatten().view(torch.uint8) for each in (a, b)]
    return (a.shape, a.dtype) == (b.shape, b.dtype) and torch.equal(*as_bytes)
