"""INT4 in groups of 128, at the sizes of Llama-3-8B and Qwen3-30B-A3B, and the other formats beside 16-bit inputs."""

from collections.abc import Iterator
from functools import partial

import torch

import warpsmith as ws
from benchmarks import engines, llm
from benchmarks.timing import OURS, Floor, Row, Verdicts, compare, measure, normal

DENSE = [(m, n, k) for n, k in ((28672, 4096), (4096, 14336), (4096, 4096)) for m in (1, 16, 128, 2048)]
LAYERS = {"qwen3-30b": ("int4", *llm.LAYERS["qwen3-30b"][1:])}


def _floor(m: int, weight: ws.QuantizedWeight) -> Floor:
    n, k = weight.shape
    return Floor(llm.bytes_read(weight, None) + 2 * m * (n + k), fp8_flops=4 * m * n * k)


def dense_row(m: int, n: int, k: int) -> Row:
    x, weight = normal(m, k), llm.random_weight("int4", n, k)
    theirs = llm.for_engines(weight)
    peers = engines.gemms(x, None, theirs) | engines.int4_gemms(x, theirs)
    return compare("INT4 GEMMs", f"{m}x{n}x{k}", _floor(m, weight), partial(ws.linear, x, weight), peers, 0.01)


def rows() -> Iterator[Row]:
    yield from (dense_row(*shape) for shape in DENSE)
    yield from llm.layer_rows(LAYERS, "INT4 MoE layers")


def format_rows() -> Iterator[Row]:
    """Each peer is our own kernel, on a weight of the same size."""
    for m, n, k in DENSE:
        x, symmetric = normal(m, k), llm.random_weight("int4", n, k)
        scales = symmetric.scales
        zeros = torch.randint_like(scales, 16, dtype=torch.uint8)
        in_float16 = ws.QuantizedWeight(symmetric.data, scales.half() * 1.01)  # which bfloat16 does not hold
        pairs = {
            "INT4 with zero points": (ws.QuantizedWeight(symmetric.data, scales, zeros), "symmetric", symmetric),
            "INT4 with float16 scales": (in_float16, "bfloat16 scales", symmetric),
            "NVFP4": (llm.random_weight("nvfp4", n, k), "MXFP4", llm.random_weight("mxfp4", n, k)),
        }
        for name, (weight, peer, other) in pairs.items():
            timings = measure({OURS: partial(ws.linear, x, weight), peer: partial(ws.linear, x, other)})
            yield Row(name, f"{m}x{n}x{k}", _floor(m, weight), timings, Verdicts())
