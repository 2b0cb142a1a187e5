"""float32 products in TF32 and in three TF32 products, beside cuBLAS."""

from collections.abc import Iterator
from functools import partial

import torch

import warpsmith as ws
from benchmarks.timing import Floor, Row, compare

SHAPES = [(4096, 4096, 4096), (8192, 8192, 8192), (16384, 1024, 1024), (2048, 512, 3456)]  # M, N, K
PEER_SETTINGS = {"tf32": "tf32", "tf32x3": "ieee"}
TOLERANCES = {"tf32": 1e-3, "tf32x3": 1e-5}


def _cublas(a: torch.Tensor, b: torch.Tensor, setting: str) -> torch.Tensor:
    flags = torch.backends.cuda.matmul
    before, flags.fp32_precision = flags.fp32_precision, setting
    try:
        return a @ b
    finally:
        flags.fp32_precision = before


def rows() -> Iterator[Row]:
    for precision, setting in PEER_SETTINGS.items():
        for m, n, k in SHAPES:
            a, weights = torch.randn(m, k, device="cuda"), torch.randn(n, k, device="cuda")
            for layout, b in (("a @ b.T", weights.T), ("a @ b", weights.T.contiguous())):
                ours, peers = (
                    partial(ws.mm, a, b, precision=precision),
                    {f"cuBLAS {setting}": partial(_cublas, a, b, setting)},
                )
                floor = Floor(
                    4 * (m * k + n * k + m * n), fp8_flops=8 * m * n * k * (3 if precision == "tf32x3" else 1)
                )
                yield compare(f"mm {precision}", f"{m}x{n}x{k} {layout}", floor, ours, peers, TOLERANCES[precision])


def errors() -> dict[str, float]:
    """Relative to float64."""
    found = {}
    for name, draw in (("normal", torch.randn), ("positive", torch.rand)):
        for k in (256, 16384):
            a, b = draw(1024, k, device="cuda"), draw(k, 1024, device="cuda")
            exact = a.double() @ b.double()
            for precision, setting in PEER_SETTINGS.items():
                for who, c in (
                    (precision, ws.mm(a, b, precision=precision)),
                    (f"cuBLAS {setting}", _cublas(a, b, setting)),
                ):
                    found[f"mm, {name}, K = {k}, {who}"] = float((c - exact).norm() / exact.norm())
    return found
