"""The embedding backward beside PyTorch's."""

from collections.abc import Iterator
from functools import partial

import torch

import warpsmith as ws
from benchmarks.timing import Floor, Row, compare

# Vocabulary, dim, tokens, dtype, Zipf exponent.
WORKLOADS = [
    (50257, 768, 2048, torch.float32, 1.1),
    (50257, 768, 65536, torch.bfloat16, 1.1),
    (128256, 4096, 32768, torch.bfloat16, 1.1),
    (1_000_000, 128, 1_000_000, torch.float32, 0.0),
    (16, 256, 262144, torch.float32, 0.0),
]


def draw_ids(vocabulary: int, count: int, exponent: float) -> torch.Tensor:
    """Uniform ids if the exponent is 0, or else Zipf-ranked ids scattered over the table."""
    if exponent == 0:
        return torch.randint(vocabulary, (count,), device="cuda")
    cumulative = torch.arange(1, vocabulary + 1, device="cuda", dtype=torch.float64).pow(-exponent).cumsum(0)
    ranks = torch.searchsorted(cumulative, torch.rand(count, device="cuda", dtype=torch.float64) * cumulative[-1])
    return ranks * 2654435761 % vocabulary


def rows() -> Iterator[Row]:
    for vocabulary, dim, tokens, dtype, exponent in WORKLOADS:
        grad = torch.randn(tokens, dim, device="cuda", dtype=dtype)
        ids = draw_ids(vocabulary, tokens, exponent)
        arguments = (grad, ids, vocabulary, -1, False)
        yield compare(
            "embedding backward",
            f"{vocabulary} x {dim}, {tokens} {str(dtype).removeprefix('torch.')}",
            Floor(grad.nbytes + ids.nbytes + vocabulary * dim * dtype.itemsize),
            partial(ws.embedding_dense_backward, *arguments),
            {"PyTorch": partial(torch.ops.aten.embedding_dense_backward, *arguments)},
            tolerance=1e-5 if dtype == torch.float32 else 1e-2,
        )
