"""A mixture-of-experts layer in FP8 beside the same layer on BF16 `bmm`. On a GPU, each runs as a CUDA graph."""

import argparse
import time
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

import warpsmith as ws

TOP_K = 2

# From the experts' inputs, [experts, capacity, K], and how many rows of each are in use.
Projection = Callable[[Tensor, Tensor], Tensor]


def in_bfloat16(weights: Tensor) -> Projection:
    return lambda rows, counts: torch.bmm(rows, weights.mT)


def in_fp8(weights: Tensor) -> Projection:
    wq, w_scale = ws.quantize_fp8_per_row(weights)

    def project(rows: Tensor, counts: Tensor) -> Tensor:
        xq, x_scale = ws.quantize_fp8_per_row(rows)
        return ws.f8f8bf16_rowwise_batched(xq, wq, x_scale, w_scale, valid_rows=counts)

    return project


def layer(tokens: Tensor, router: Tensor, up: Projection, down: Projection) -> Tensor:
    """Each expert has room for every token, so shapes are fixed and only `counts` changes with the routing."""
    scores, chosen = (tokens @ router.T).topk(TOP_K)
    uses = chosen.new_zeros(len(tokens), len(router)).scatter_(1, chosen, 1)
    counts, places = uses.sum(0).int(), uses.cumsum(0).gather(1, chosen) - 1
    rows = tokens.new_zeros(len(router), *tokens.shape)
    rows[chosen, places] = tokens[:, None]
    gate, value = up(rows, counts).chunk(2, dim=-1)
    results = down(torch.nn.functional.silu(gate) * value, counts)
    return (results[chosen, places] * scores.softmax(-1)[..., None]).sum(1)


def captured(run: Callable[[], Tensor]) -> Callable[[], Tensor]:
    run()  # builds the kernels
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = run()

    def replay() -> Tensor:
        graph.replay()
        return result

    return replay


def microseconds(run: Callable[[], Tensor], repeats: int) -> float:
    run().cpu()
    began = time.perf_counter()
    for _ in range(repeats):
        result = run()
    result.cpu()
    return (time.perf_counter() - began) / repeats * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=16)
    parser.add_argument("--small", action="store_true", help="a layer that suits a CPU, as it is without a GPU")
    options, on_gpu = parser.parse_args(), torch.cuda.is_available()
    experts, width, hidden = (8, 64, 32) if options.small or not on_gpu else (64, 4096, 1536)

    torch.manual_seed(0)
    draw = partial(torch.randn, dtype=torch.bfloat16, device="cuda" if on_gpu else "cpu")
    tokens, router = draw(options.tokens, width), draw(experts, width) / width**0.5
    up, down = draw(experts, 2 * hidden, width) / width**0.5, draw(experts, width, hidden) / hidden**0.5
    layers: dict[str, Callable[[], Tensor]] = {}
    for name, prepare in (("BF16", in_bfloat16), ("FP8", in_fp8)):
        run = partial(layer, tokens, router, prepare(up), prepare(down))
        layers[name] = captured(run) if on_gpu else run

    tokens.normal_()  # a new routing, which the graphs follow
    exact, quantised = (run().float() for run in layers.values())
    difference = (quantised - exact).norm() / exact.norm()
    print(f"{options.tokens} tokens, {experts} experts: relative difference {difference:.3f}")
    for name, forward in layers.items():
        print(f"{name}: {microseconds(forward, 50 if on_gpu else 3):.0f} µs")


if __name__ == "__main__":
    main()
