"""MX4 beside FBGEMM's Triton and CUDA kernels."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec

import torch

import warpsmith as ws
from benchmarks.timing import Floor, Row, Tolerance, compare

WORKLOADS = [(2**28, torch.float32), (2**28, torch.bfloat16), (2**20, torch.float32)]
# FBGEMM's CUDA quantiser rounds its scales another way, so it agrees only to within the format's own error of 0.11.
TOLERANCES: dict[str, Tolerance] = {"quantize": {"FBGEMM Triton": 0, "FBGEMM CUDA": 0.1}, "dequantize": 0}

Calls = dict[str, Callable[[], torch.Tensor]]


def _fbgemm(x: torch.Tensor, packed: torch.Tensor) -> tuple[Calls, Calls]:
    if not find_spec("fbgemm_gpu"):
        return {}, {}
    from fbgemm_gpu.quantize_utils import fp32_to_mx4, mx4_to_float
    from fbgemm_gpu.split_embedding_configs import SparseType

    kernels = {"FBGEMM Triton": True, "FBGEMM CUDA": False}
    unpack = partial(mx4_to_float, packed, output_dtype=SparseType.from_dtype(x.dtype))
    return (
        {name: partial(fp32_to_mx4, x, use_triton=triton) for name, triton in kernels.items()},
        {name: partial(unpack, use_triton=triton) for name, triton in kernels.items()},
    )


def _sorted_pairs(result: torch.Tensor) -> torch.Tensor:
    values = ws.mx4_dequantize(result) if result.dtype == torch.uint8 else result
    first, second = values.view(-1, 2).unbind(1)
    return torch.cat([first.minimum(second), first.maximum(second)])


def rows() -> Iterator[Row]:
    for count, dtype in WORKLOADS:
        x = torch.randn(count, device="cuda", dtype=dtype)
        packed = ws.mx4_quantize(x)
        ours = {"quantize": partial(ws.mx4_quantize, x), "dequantize": partial(ws.mx4_dequantize, packed, dtype=dtype)}
        for (name, call), peers in zip(ours.items(), _fbgemm(x, packed), strict=True):
            work = f"{name} 2^{count.bit_length() - 1} {str(dtype).removeprefix('torch.')}"
            # FBGEMM's CUDA kernel keeps each byte's nibbles the other way round, so sorted pairs are compared.
            yield compare("MX4", work, Floor(x.nbytes + packed.nbytes), call, peers, TOLERANCES[name], _sorted_pairs)
