"""float32 products in TF32 and in three TF32 products, beside cuBLAS."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import torch

import warpsmith as ws
from benchmarks.timing import Call, Floor, Row, compare

SHAPES = [(4096, 4096, 4096), (8192, 8192, 8192), (16384, 1024, 1024), (2048, 512, 3456)]  # M, N, K
PEER_SETTINGS = {"tf32": "tf32", "tf32x3": "ieee"}
TOLERANCES = {"tf32": 1e-3, "tf32x3": 1e-5}


@contextmanager
def torch_precision(setting: str) -> Iterator[None]:
    flags = torch.backends.cuda.matmul
    before, flags.fp32_precision = flags.fp32_precision, setting
    try:
        yield
    finally:
        flags.fp32_precision = before


def _cublas(a: torch.Tensor, b: torch.Tensor, setting: str) -> torch.Tensor:
    with torch_precision(setting):
        return a @ b


def operands_of(m: int, n: int, k: int, transposed: bool) -> tuple[torch.Tensor, torch.Tensor]:
    b = torch.randn(n, k, device="cuda").T if transposed else torch.randn(k, n, device="cuda")
    return torch.randn(m, k, device="cuda"), b


def product_row(series: str, m: int, n: int, k: int, precision: str, transposed: bool) -> tuple[Row, Call]:
    a, b = operands_of(m, n, k, transposed)
    ours, setting = partial(ws.mm, a, b, precision=precision), PEER_SETTINGS[precision]
    floor = Floor(4 * (m * k + n * k + m * n), fp8_flops=8 * m * n * k * (3 if precision == "tf32x3" else 1))
    workload, peers = f"{m}x{n}x{k} a @ b{'.T' * transposed}", {f"cuBLAS {setting}": partial(_cublas, a, b, setting)}
    return compare(series, workload, floor, ours, peers, TOLERANCES[precision]), ours


def rows() -> Iterator[Row]:
    for precision, shape, transposed in itertools.product(PEER_SETTINGS, SHAPES, (True, False)):
        yield product_row(f"mm {precision}", *shape, precision, transposed)[0]


@ws.force_variant(warp_size=32)  # any forced axis keeps a product from cuBLAS
def errors() -> dict[str, float]:
    """Of our own kernels, relative to float64."""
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
