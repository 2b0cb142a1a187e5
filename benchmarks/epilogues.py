"""BF16 GEMMs with fused epilogues, beside cuBLASLt, torch.compile and QuACK."""

import tempfile
from collections.abc import Iterator
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

import warpsmith as ws
from benchmarks.timing import PARTS, Call, Floor, Row, compare, normal
from warpsmith.codegen.scaffold import write_scaffold

WORKLOADS = [  # the epilogue, M, N and K
    ("gelu", 16384, 3072, 768),
    ("gelu", 512, 4096, 1024),
    ("swiglu", 8192, 28672, 4096),
    ("swiglu", 2048, 3072, 2048),
    ("swiglu", 16, 28672, 4096),
    ("residual", 8192, 4096, 14336),
    ("residual", 128, 4096, 4096),
]
TOLERANCE = 0.01
_QUACK_TILES = [(128, 256, False), (128, 192, True), (128, 128, True)]  # M, N, and whether it is ping-pong


def _gelu(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return functional.gelu(functional.linear(x, weight, bias), approximate="tanh")


def _swiglu(x: Tensor, weight: Tensor) -> Tensor:
    gate, up = functional.linear(x, weight).chunk(2, -1)
    return functional.silu(gate) * up


def _residual(x: Tensor, weight: Tensor, residual: Tensor) -> Tensor:
    return functional.linear(x, weight) + residual


@cache
def quack() -> Any:
    """Left to itself, it compiles and times 44 tiles for each workload."""
    interface = import_module("quack.gemm_interface")

    def is_kept(config: Any) -> bool:
        is_listed = (config.tile_m, config.tile_n, config.pingpong) in _QUACK_TILES
        return is_listed and (config.device_capacity, config.cluster_m, config.swap_ab) == (9, 2, False)

    for tuner in (
        interface.gemm_tuned,
        interface.gemm_act_tuned,
        interface.gemm_gated_tuned,
        interface.gemm_dgated_tuned,
    ):
        tuner.configs = [each for each in tuner.configs if is_kept(each.kwargs["config"])]
    return interface


def _quack_activation(x: Tensor, weight: Tensor, **options: Any) -> Any:
    return quack().gemm_act(x, weight.T, store_preact=False, **options)[1]


def _sides(epilogue: str, x: Tensor, weight: Tensor) -> tuple[Call, dict[str, Call]]:
    torch.compiler.reset()
    compiled = partial(torch.compile, dynamic=False)
    peers: dict[str, Call]
    if epilogue == "gelu":
        bias = normal(len(weight))
        ours = partial(ws.linear, x, weight, bias, activation="gelu_tanh")
        peers = {
            "cuBLASLt": partial(torch._addmm_activation, bias, x, weight.T, use_gelu=True),
            "torch.compile": partial(compiled(_gelu), x, weight, bias),
            "QuACK": partial(_quack_activation, x, weight, bias=bias, activation="gelu_tanh_approx"),
        }
    elif epilogue == "swiglu":
        interleaved = torch.stack(weight.chunk(2), 1).flatten(0, 1)
        ours = partial(ws.linear, x, weight, activation="silu", gated=True)
        peers = {
            "PyTorch": partial(_swiglu, x, weight),
            "torch.compile": partial(compiled(_swiglu), x, weight),
            "QuACK": partial(_quack_activation, x, interleaved, activation="swiglu"),
        }
    else:
        residual, transposed = normal(len(x), len(weight)), weight.T
        ours = partial(ws.linear, x, weight, residual=residual)
        peers = {
            "cuBLASLt": partial(torch.addmm, residual, x, transposed),
            "torch.compile": partial(compiled(_residual), x, weight, residual),
            "QuACK": lambda: quack().gemm_add(x, transposed, residual),
        }
    return ours, {name: call for name, call in peers.items() if name != "QuACK" or find_spec("quack")}


def _floor(m: int, n: int, k: int, planes: float) -> Floor:
    return Floor(int(2 * ((m + n) * k + planes * m * n)), fp8_flops=4 * m * n * k)


def _scaffold_rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        write_scaffold(Path(folder, "fused"), gemm=True)
        fused = ws.load_ops(Path(folder, "fused")).fused
        for _, m, n, k in WORKLOADS[:2]:
            x, weight, bias, residual = normal(m, k), normal(n, k) / k**0.5, normal(n), normal(m, n)
            shipped = {"ws.linear": partial(ws.linear, x, weight, bias, activation="gelu_tanh", residual=residual)}
            workload, own = f"warpsmith new --gemm, {m}x{n}x{k}", partial(fused, x, weight, bias, residual)
            yield compare(PARTS, workload, _floor(m, n, k, 2), own, shipped, TOLERANCE)


def rows() -> Iterator[Row]:
    for epilogue, m, n, k in WORKLOADS:
        floor = _floor(m, n, k, {"gelu": 1, "swiglu": 0.5, "residual": 2}[epilogue])
        sides = _sides(epilogue, normal(m, k), normal(n, k) / k**0.5)
        yield compare("fused BF16 GEMMs", f"{epilogue} {m}x{n}x{k}", floor, *sides, TOLERANCE)
    yield from _scaffold_rows()
