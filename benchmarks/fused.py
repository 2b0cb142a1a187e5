"""The operators of examples/fused, tuned, beside torch.compile of their own references."""

import importlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch

import warpsmith as ws
from benchmarks.timing import Floor, Row, compare

ROWS, WIDTH = 8192, 4096
TOLERANCE = 1e-2


def _values(results: tuple[torch.Tensor, ...]) -> torch.Tensor:
    if results[0].dtype == torch.float8_e4m3fn:
        return results[0].float() * results[1][:, None]
    return torch.cat([(each.float() / each.numel() ** 0.5).flatten() for each in results])


def rows() -> Iterator[Row]:
    ops = ws.load_ops(Path(__file__).parents[1] / "examples/fused")
    references = importlib.import_module(ops.__name__.replace("generated.ops", "reference"))
    plane = 2 * ROWS * WIDTH

    def draw(width: int, is_strided: bool) -> torch.Tensor:
        """If strided, it is half of a fused projection."""
        return torch.randn(ROWS, width * (1 + is_strided), dtype=torch.bfloat16, device="cuda")[:, :width]

    def row(name: str, layout: str, nbytes: int, *arguments: Any) -> Row:
        ours: Callable[[], Any] = partial(getattr(ops, name), *arguments)
        with ws.autotune():
            ours()
        peer = partial(torch.compile(getattr(references, name), dynamic=False), *arguments)
        return compare(
            "fused examples", f"{name}, {layout}", Floor(nbytes), ours, {"torch.compile": peer}, TOLERANCE, _values
        )

    for layout, is_strided in (("contiguous", False), ("strided", True)):
        x, other, weight = draw(WIDTH, is_strided), draw(WIDTH, False), draw(WIDTH, False)[0].clone()
        yield row("add_rms_norm", layout, 4 * plane, x, other, weight, 1e-6)
        _, total, scale = ops.add_rms_norm(x, other, weight)
        yield row("add_rms_norm_backward", layout, 4 * plane, draw(WIDTH, is_strided), other, total, scale, weight)
        yield row("swiglu_fp8", layout, 5 * plane // 2, draw(2 * WIDTH, is_strided))
