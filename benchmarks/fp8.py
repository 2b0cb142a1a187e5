"""FP8 products beside FBGEMM and PyTorch's CUTLASS and cuBLAS kernels, and row quantisation."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import torch

import warpsmith as ws
from benchmarks.timing import PARTS, Floor, Row, compare

SHAPES = [  # B, M, N, K
    (16, 16, 2048, 5120),
    (16, 64, 5120, 1024),
    (128, 8, 2048, 5120),
    (8, 128, 4096, 7168),
    (16, 512, 2048, 5120),
    (8, 2048, 4096, 4096),
    (2, 8192, 8192, 8192),
    (64, 256, 256, 512),
]
TOLERANCE = 1e-2  # fast accumulation and rounding to bfloat16 each leave about 2e-3

Operands = tuple[torch.Tensor, torch.Tensor, torch.Tensor, torch.Tensor]


def _has_fbgemm() -> bool:
    return bool(find_spec("fbgemm_gpu") and import_module("fbgemm_gpu.experimental.gen_ai"))


def operands_of(b: int, m: int, n: int, k: int) -> Operands:
    xq, wq = (
        (torch.randn(b, rows, k, device="cuda") * 100).clamp(-448, 448).to(torch.float8_e4m3fn) for rows in (m, n)
    )
    return xq, wq, torch.rand(b, m, device="cuda"), torch.rand(b, n, device="cuda")


def _peers(operands: Operands, fast: bool) -> dict[str, Callable[[], Any]]:
    xq, wq, x_scale, w_scale = operands
    options: dict[str, Any] = {"out_dtype": torch.bfloat16, "use_fast_accum": fast}
    peers: dict[str, Callable[[], Any]] = {
        "_scaled_grouped_mm": partial(torch._scaled_grouped_mm, xq, wq.mT, x_scale, w_scale, **options)
    }
    if len(xq) <= 16:  # beyond that, launches alone take longer
        batches = [(xq[i], wq[i].T, x_scale[i, :, None], w_scale[i, None]) for i in range(len(xq))]
        peers["_scaled_mm loop"] = lambda: [torch._scaled_mm(*batch, **options) for batch in batches]
    if fast and _has_fbgemm():  # it has no precise mode
        peers["FBGEMM"] = partial(torch.ops.fbgemm.f8f8bf16_rowwise_batched, *operands)
    return peers


def _dequantized(result: tuple[torch.Tensor, torch.Tensor]) -> torch.Tensor:
    return result[0].float() * result[1][:, None]


def _stacked(result: torch.Tensor | list[torch.Tensor]) -> torch.Tensor:
    return torch.stack(result) if isinstance(result, list) else result


def rows() -> Iterator[Row]:
    x = torch.randn(16384, 7168, device="cuda", dtype=torch.bfloat16)
    peers = {"FBGEMM": partial(torch.ops.fbgemm.quantize_fp8_per_row, x)} if _has_fbgemm() else {}
    quantize = partial(ws.quantize_fp8_per_row, x)
    yield compare("FP8 rows", "16384x7168", Floor(x.nbytes * 3 // 2), quantize, peers, TOLERANCE, _dequantized)
    for b, m, n, k in SHAPES:
        operands = operands_of(b, m, n, k)
        for label, fast in (("fast", True), ("precise", False)):
            ours = partial(ws.f8f8bf16_rowwise_batched, *operands, use_fast_accum=fast)
            floor = Floor(b * (m * k + n * k + 2 * m * n), fp8_flops=2 * b * m * n * k)
            yield compare(f"FP8 {label}", f"{b}x{m}x{n}x{k}", floor, ours, _peers(operands, fast), TOLERANCE, _stacked)

    operands = operands_of(*SHAPES[2])
    counts = torch.where(torch.randperm(128, device="cuda") < 32, 8, 0).int()
    everything = partial(ws.f8f8bf16_rowwise_batched, *operands)
    some = partial(everything, valid_rows=counts)
    floor, busy = Floor(operands[1].nbytes // 4), counts > 0
    yield compare(PARTS, "32 of 128 FP8 experts busy", floor, some, {"all busy": everything}, 0, lambda y: y[busy])


def errors() -> dict[str, float]:
    """Relative to float64, at K = 8192."""
    xq, wq, x_scale, w_scale = operands = operands_of(2, 1024, 1024, 8192)
    exact = xq.double() @ wq.double().mT * x_scale[:, :, None] * w_scale[:, None]
    results = {
        "bfloat16 rounding alone": exact.bfloat16(),
        "precise": ws.f8f8bf16_rowwise_batched(xq, wq, x_scale, w_scale, use_fast_accum=False),
        "fast": ws.f8f8bf16_rowwise_batched(xq, wq, x_scale, w_scale),
    }
    if fbgemm := _peers(operands, fast=True).get("FBGEMM"):
        results["FBGEMM"] = fbgemm()
    return {f"fp8, {name}": float((y - exact).norm() / exact.norm()) for name, y in results.items()}
