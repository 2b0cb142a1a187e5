"""MXFP4 GEMMs and whole MoE layers, at the sizes of gpt-oss-20b and Qwen3-30B-A3B."""

from collections.abc import Iterator, Mapping
from functools import partial

import torch
from torch import Tensor

import warpsmith as ws
from benchmarks import engines, fp8_models
from benchmarks.timing import Floor, Row, compare, normal
from warpsmith._families.gemm.activations import nonlinearity

DEVICE = fp8_models.DEVICE
Layer = tuple[str, str, int, int, int, int]  # format, activation, experts, top k, and the hidden and inner sizes
LAYERS = {
    "qwen3-30b": ("fp8_block", "silu", 128, 8, 2048, 768),
    "gpt-oss-20b": ("mxfp4", "gpt_oss", 32, 4, 2880, 2880),
}
PRODUCT_TOKENS, LAYER_TOKENS = (1, 16, 256), (1, 64, 4096)


def random_weight(format: str, *shape: int) -> ws.QuantizedWeight:
    return ws.quantize_weight(normal(*shape) / shape[-1] ** 0.5, format)


def bytes_read(weight: ws.QuantizedWeight, ids: Tensor | None) -> int:
    nbytes = weight.data.nbytes + weight.scales.nbytes
    return nbytes if ids is None else nbytes // weight.shape[0] * len(ids.unique())


def for_engines(weight: ws.QuantizedWeight) -> engines.Weight:
    return engines.Weight(weight.format, weight.data, weight.scales)


def product_row(series: str, workload: str, weight: ws.QuantizedWeight, rows: int, ids: Tensor | None) -> Row:
    n, k = weight.shape[-2:]
    x, counts = normal(rows, k), None if ids is None else ids.bincount(minlength=weight.shape[0])
    offsets = None if counts is None else counts.cumsum(0).int()

    def decode_first() -> Tensor:
        values = ws.mxfp4_dequantize(*planar, dtype=x.dtype).mT
        return x @ values if offsets is None else torch._grouped_mm(x, values, offsets)

    planar = weight.data, weight.scales
    peers = {"decoding, then PyTorch": decode_first, **engines.gemms(x, None, for_engines(weight), counts)}
    floor = Floor(bytes_read(weight, ids) + 2 * rows * (n + k), fp8_flops=4 * rows * n * k)
    return compare(series, workload, floor, partial(ws.linear, x, weight, offsets=offsets), peers, 0.01)


def product_rows() -> Iterator[Row]:
    format, _, experts, top_k, k, inner = LAYERS["gpt-oss-20b"]
    n = 2 * inner
    dense, stacked = random_weight(format, n, k), random_weight(format, experts, n, k)
    for tokens in PRODUCT_TOKENS:
        yield product_row("MXFP4 GEMMs", f"{tokens}x{n}x{k}", dense, tokens, None)
        ids = fp8_models.routes(experts, top_k, tokens).flatten()
        yield product_row("MXFP4 GEMMs", f"{len(ids)}/{experts}x{n}x{k}", stacked, len(ids), ids)


def _in_bfloat16(x: Tensor, up: Tensor, down: Tensor, ids: Tensor, gates: Tensor, activation: str) -> Tensor:
    experts, slots = ids.flatten().sort()
    offsets = torch.searchsorted(experts, torch.arange(len(up), device=DEVICE), right=True, out_int32=True)
    hidden = nonlinearity(activation, True, None)(torch._grouped_mm(x[slots // ids.shape[1]], up.mT, offsets))
    results = torch._grouped_mm(hidden, down.mT, offsets)[slots.argsort()].view(*ids.shape, -1)
    return (gates[:, None] @ results).squeeze(1)


def layer_rows(layers: Mapping[str, Layer] = LAYERS, series: str = "MoE layers") -> Iterator[Row]:
    for model, (format, activation, experts, top_k, hidden, inner) in layers.items():
        up, down = random_weight(format, experts, 2 * inner, hidden), random_weight(format, experts, hidden, inner)
        values = up.dequantize(torch.bfloat16), down.dequantize(torch.bfloat16)
        for tokens in LAYER_TOKENS:
            x, ids = normal(tokens, hidden), fp8_models.routes(experts, top_k, tokens)
            gates = normal(tokens, top_k).softmax(1)
            flops = 6 * ids.numel() * hidden * inner * (1 if format == "fp8_block" else 2)
            floor = Floor(bytes_read(up, ids) + bytes_read(down, ids) + 2 * x.nbytes, fp8_flops=flops)
            ours = partial(ws.moe, x, up, down, ids, gates, activation=activation)
            peers = engines.layers(x, for_engines(up), for_engines(down), ids, gates, activation)
            peers["PyTorch in BF16"] = partial(_in_bfloat16, x, *values, ids, gates, activation)
            yield compare(series, f"{model} in {format}, {tokens} tokens", floor, ours, peers, 0.07)
