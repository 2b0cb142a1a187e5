"""Random weights with their exact values, and a float64 account of what ws.linear does to its input."""

import math

import torch

import warpsmith as ws
from warpsmith._families.linear.held import hold
from warpsmith._families.linear.weight import wrapped

BF16, FP16, FP32 = torch.bfloat16, torch.float16, torch.float32
FORMATS = ["fp8_row", "fp8_block", "mxfp4"]
WEIGHT_ONLY = ["int4", "nvfp4", "fp8_weight_only"]
INT4_GROUPS = {"int4": 128, "int4_g64": 64, "int4_g32": 32}
ACTIVATIONS = [None, "relu", "relu2", "silu", "gelu", "gelu_tanh", "gpt_oss"]
E2M1 = torch.tensor([0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -0.5, -1, -1.5, -2, -3, -4, -6], dtype=torch.float64)


def mxfp4_values(data, scales):
    codes = torch.stack([data % 16, data // 16], -1).flatten(-2).long()
    if scales is None:
        return E2M1.to(data.device)[codes]
    factors = torch.where(scales == 255, torch.nan, 2.0 ** (scales.double() - 127))
    return E2M1.to(data.device)[codes] * factors.repeat_interleave(32, -1)


def packed_nibbles(codes):
    return (codes[..., ::2] | codes[..., 1::2] << 4).byte()


def int4_values(data, scales, zeros=None):
    codes = (data[..., None] >> torch.arange(0, 32, 4, device=data.device) & 15).view(*scales.shape, -1)
    return ((codes - (8 if zeros is None else zeros[..., None])) * scales.double()[..., None]).flatten(-2)


def random_weight_only(format, shape, device, dtype):
    """The values are as the matrix units take them, in the activations' dtype."""
    *rows, k = shape
    data = torch.randint(256, (*rows, k // 2), dtype=torch.uint8, device=device)
    if format == "nvfp4":
        scales = (2 ** (torch.rand(*rows, k // 16, device=device) * 4)).to(torch.float8_e4m3fn)
        factors = (torch.rand(rows[:-1], device=device) + 0.5) / 16 / k**0.5
        values = mxfp4_values(data, None) * scales.double().repeat_interleave(16, -1) * factors[..., None, None]
        return ws.QuantizedWeight(data, scales, global_scale=factors), values
    if format == "fp8_weight_only":
        weight, values = random_weight("fp8_block", shape, device)
        parts = {"data": weight.data, "scales": weight.scales}
        return wrapped(hold(parts, format)), values.float().to(dtype).double()
    size = k if format == "int4_rows" else math.gcd(k, INT4_GROUPS[format])
    scales = 2 ** (torch.rand(*rows, k // size, device=device) * 3 - 4) / k**0.5
    parts = data.view(torch.int32), scales.to(FP16 if k // size % 2 else BF16), torch.randint_like(scales, 16).byte()
    return ws.QuantizedWeight(*parts), int4_values(*parts).to(dtype).double()


def random_weight(format, shape, device, fp8=torch.float8_e4m3fn, dtype=BF16):
    """Of about 1 / sqrt(K), with scales far enough apart that a neighbour's would show."""
    *groups, n, k = shape
    if format in ("plain", "transposed"):
        weight = (torch.randn(shape, device=device) / max(k, 1) ** 0.5).to(dtype)
        return weight if format == "plain" else weight.mT.contiguous().mT, weight.double()
    if format in WEIGHT_ONLY or format.startswith("int4"):
        return random_weight_only(format, shape, device, dtype)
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
    return isinstance(weight, ws.QuantizedWeight) and weight.format in ("fp8_row", "fp8_block")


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


def quantised_layers(model):
    kinds = (ws.nn.QuantizedLinear, ws.nn.QuantizedExperts)
    return {name: each for name, each in model.named_modules() if isinstance(each, kinds)}


def same_bits(a, b):
    as_bytes = [each.cpu().flatten().view(torch.uint8) for each in (a, b)]
    return (a.shape, a.dtype) == (b.shape, b.dtype) and torch.equal(*as_bytes)
