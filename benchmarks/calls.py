"""The host's share of eager calls, each beside PyTorch's nearest. The sizes are so small that the GPU waits."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch

import warpsmith as ws
from benchmarks import tf32
from benchmarks.timing import OURS, PARTS, Call, Floor, Row, Timing, Verdicts, check
from warpsmith._core.timing import wall_microseconds

CALLS, TURNS = 300, 7
# M, N and K: three small GEMMs, and five with a thin side.
GEMMS = [(64, 64, 64), (256, 256, 256), (512, 512, 512)]
GEMMS += [(1, 2048, 1024), (16, 1024, 1024), (2048, 8, 512), (4000, 300, 20), (256, 64, 1024)]


class _Idle(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, leaf: torch.Tensor, result: torch.Tensor) -> torch.Tensor:
        return result.view_as(result)

    @staticmethod
    def backward(ctx: Any, grad: torch.Tensor) -> tuple[None, None]:
        return None, None


def _row(series: str, workload: str, ours: Call, peer: str, theirs: Call, tolerance: float | None = None) -> Row:
    """Without a tolerance, the peer computes something else."""
    verdicts = Verdicts() if tolerance is None else check(ours(), {peer: theirs}, tolerance)
    sides = {OURS: ours, peer: theirs}
    _, *turns = ({name: wall_microseconds(call, CALLS) for name, call in sides.items()} for _ in range(TURNS + 1))
    timings = {name: Timing(min(turn[name] for turn in turns)) for name in sides}
    return Row(series, workload, Floor(), timings, verdicts, "wall_us")


@torch.no_grad()
def _operator_rows() -> Iterator[Row]:
    row, x = partial(_row, "calls"), torch.randn(16, 256, dtype=torch.bfloat16, device="cuda")
    yield row("mx4_quantize", partial(ws.mx4_quantize, x), "torch.neg", partial(torch.neg, x))
    own = ws.load_ops(Path(__file__).parents[1] / "examples/fused").swiglu_fp8
    yield row("a user's operator", partial(own, x), "torch.max", partial(torch.max, x, -1))
    square = torch.randn(128, 128, device="cuda")
    yield row("mm", partial(ws.mm, square, square), "torch.mm", partial(torch.mm, square, square), 1e-3)

    (xq, x_scale), (wq, w_scale) = map(ws.quantize_fp8_per_row, (x, torch.randn(256, 256, device="cuda")))
    x_scale, w_scale = x_scale[:, None], w_scale[:, None]
    scaled = partial(torch._scaled_mm, xq, wq.T, x_scale, w_scale.T, out_dtype=torch.bfloat16)
    yield row("fp8_mm", partial(ws.fp8_mm, xq, wq, x_scale, w_scale), "_scaled_mm", scaled, 1e-2)
    plain = torch.nn.Linear(256, 256, bias=False, device="cuda", dtype=torch.bfloat16)
    for format in ("fp8_row", "fp8_block", "mxfp4"):
        layer = ws.nn.QuantizedLinear(ws.quantize_weight(plain.weight, format))
        yield row(f"{format} layer", partial(layer, x), "nn.Linear", partial(plain, x), 0.2)


def _table_rows() -> Iterator[Row]:
    tables = ws.TableBatchedEmbedding([ws.Table(1000, 64)] * 8, device="cuda")
    bag = torch.nn.EmbeddingBag(1000, 64, mode="sum", device="cuda")
    batch = torch.randint(1000, (256,), device="cuda"), torch.arange(0, 257, 2, device="cuda")
    with torch.no_grad():
        lookup = _row(
            "calls", "lookup in 8 tables", partial(tables, *batch), "one nn.EmbeddingBag", partial(bag, *batch)
        )
    yield lookup
    grad, leaf = torch.randn(16, 512, device="cuda"), torch.ones(1, device="cuda", requires_grad=True)
    yield _row(
        PARTS,
        "a tiny train step, on the wall",
        lambda: tables(*batch).backward(grad),
        "an idle autograd.Function",
        lambda: _Idle.apply(leaf, grad).backward(grad),  # type: ignore[no-untyped-call]
    )


def _gemm_rows() -> Iterator[Row]:
    for m, n, k in GEMMS:
        for transposed in (False, True):
            a, b = tf32.operands_of(m, n, k, transposed)
            workload = f"{m}x{n}x{k} a @ b{'.T' * transposed}"
            yield _row("small mm", workload, partial(ws.mm, a, b), "torch.mm", partial(torch.mm, a, b), 1e-3)


def rows() -> Iterator[Row]:
    with tf32.torch_precision("tf32"):
        found = [*_operator_rows(), *_gemm_rows()]
    yield from found
    yield from _table_rows()
