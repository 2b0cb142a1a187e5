"""Times the variants of each GEMM on random shapes, for benchmarks/fit.py."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple

import torch
from torch import Tensor

import warpsmith as ws
from benchmarks.timing import Call, normal
from warpsmith._core.runtime.explain import bind
from warpsmith._core.runtime.kernel import Kernel
from warpsmith._core.runtime.operator import OPERATORS
from warpsmith._core.runtime.planner import Choice
from warpsmith._core.runtime.plans import choice_for
from warpsmith._core.torch_private import stall_gpu
from warpsmith._families.fp8 import cost as fp8_cost
from warpsmith._families.gemm import cost
from warpsmith._families.mx4 import cost as mx4_cost
from warpsmith._families.mx4.panels import to_panels
from warpsmith._families.tf32 import cost as tf32_cost
from warpsmith._families.weight_only import cost as weight_only_cost
from warpsmith.generated.shared.gemm import Activation

AXES = ("engine", "tile_m", "tile_n", "smem_tier", "cluster_m", "cluster_n", "splits", "stages", "multiprocessors")
_CYCLES_PER_US = 2000
_HOPELESS = 2.5  # times the best estimate. The few tiled variants are timed all the same, on small shapes


class Shape(NamedTuple):
    m: int
    n: int
    k: int
    groups: int = 1
    other_kind: bool = False  # with an activation, or for TF32 a transposed B


def draw_shapes(seed: str, count: int) -> Iterator[Shape]:
    draw = random.Random(seed)
    while count:
        groups = draw.choice([8, 32, 128]) if draw.random() < 0.2 else 1
        m = int(2 ** draw.uniform(*((3, 15) if groups > 1 else draw.choice([(0, 7), (6, 10), (6, 10), (9, 13.5)]))))
        n, k = (
            step * max(int(2 ** draw.uniform(8, 14.5)) // step, 1) for step in draw.choices([16, 64, 128, 128], k=2)
        )
        if draw.random() < 0.1:  # so short that the epilogue sets the pace, and too odd for TMA
            k = int(2 ** draw.uniform(3, 8))
        if m * n * k < 2e11 and groups * n * k < 4e8:
            count -= 1
            yield Shape(m, n, k, groups, draw.random() < 0.4)


def _grouping(shape: Shape) -> tuple[list[int], Tensor | None]:
    if shape.groups == 1:
        return [], None
    ids = torch.randn(shape.groups).mul(0.5).exp().multinomial(shape.m, replacement=True)
    return [shape.groups], ids.bincount(minlength=shape.groups).cumsum(0).int().cuda()


def _dense(shape: Shape) -> tuple[Any, ...]:
    groups, offsets = _grouping(shape)
    activation = int(Activation.GELU_TANH) * shape.other_kind
    return normal(shape.m, shape.k), normal(*groups, shape.n, shape.k), "k_major", None, offsets, activation


def _fp8(accumulation: str, shape: Shape) -> tuple[Any, ...]:
    (groups, offsets), (m, n, k), blocks = _grouping(shape), shape[:3], accumulation == "block_scaled"
    xq, wq = normal(m, k, dtype=torch.float8_e4m3fn), normal(*groups, n, k, dtype=torch.float8_e4m3fn)
    down, across = (-(-n // 128), -(-k // 128)) if blocks else (n, 1)
    scales = (torch.rand(each, device="cuda") + 0.5 for each in ((m, across), (*groups, down, across)))
    return xq, wq, *scales, blocks, blocks, accumulation, torch.bfloat16, None, offsets


def _mxfp4(shape: Shape) -> tuple[Any, ...]:
    (groups, offsets), n, k = _grouping(shape), shape.n, -(-shape.k // 32) * 32
    draw = partial(torch.randint, dtype=torch.uint8, device="cuda")
    panels = to_panels(draw(256, (*groups, n, k // 2)), draw(118, 122, (*groups, n, k // 32)))
    return normal(shape.m, k), n, k, panels, None, offsets, int(Activation.SILU) * shape.other_kind


def _int4(shape: Shape) -> tuple[Any, ...]:
    (groups, offsets), n, k = _grouping(shape), shape.n, -(-shape.k // 128) * 128
    data = torch.randint(256, (*groups, n, k // 2), dtype=torch.uint8, device="cuda").view(torch.int32)
    panels = ws.QuantizedWeight(data, normal(*groups, n, k // 128) / 100)._held.codes
    return normal(shape.m, k), n, k, "int4", panels, None, None, offsets, int(Activation.SILU) * shape.other_kind


def _tf32(shape: Shape) -> tuple[Any, ...]:
    a, b = (normal(rows, shape.k, dtype=torch.float32) for rows in shape[:2])
    return a, b.T if shape.other_kind else b.T.contiguous(), None


class Math(NamedTuple):
    op: str
    arguments: Callable[[Shape], tuple[Any, ...]]
    gemm_of: Callable[..., cost.Gemm]
    options: dict[str, Any] | None = None


MATHS = {
    "dense": Math("dense_linear", _dense, cost.dense_gemm),
    **{name: Math("fp8_mm", partial(_fp8, name), fp8_cost.gemm_of) for name in ("promoted", "block_scaled", "fast")},
    "mxfp4": Math("mxfp4_mm", _mxfp4, mx4_cost.gemm_of),
    "weight_only": Math("weight_only_mm", _int4, weight_only_cost.gemm_of),
    **{name: Math("tf32_mm", _tf32, tf32_cost.gemm_of, {"precision": name}) for name in ("tf32", "tf32x3")},
}


def least_microseconds(calls: Sequence[Call], repeats: int = 3, rest_us: float = 0) -> list[float]:
    """With a cold L2 cache. All are queued at once, which is far quicker than DeviceTimer.

    A call's repeats follow one another, so that its code is cached. A rest keeps the GPU from throttling.
    """
    filler = torch.ones(2**25, device="cuda")
    events = [[torch.cuda.Event(enable_timing=True) for _ in range(2)] for _ in range(repeats * len(calls))]
    stall_gpu(4_000_000)
    for index, (start, end) in enumerate(events):
        filler.sum()
        stall_gpu(int(max(rest_us, 100) * _CYCLES_PER_US))
        start.record()
        calls[index // repeats]()
        end.record()
    torch.cuda.synchronize()
    times = [start.elapsed_time(end) * 1e3 for start, end in events]
    return [min(times[index : index + repeats]) for index in range(0, len(times), repeats)]


def candidates(math: Math, shape: Shape) -> tuple[Choice, list[Any], list[Kernel]]:
    arguments = bind(OPERATORS[math.op], math.arguments(shape), math.options or {})
    choice = choice_for(OPERATORS[math.op], arguments)
    assert choice
    estimates = {kernel: choice.estimate(kernel) for kernel in choice.allowed()}
    least, is_small = min(estimates.values()), shape.groups * shape.m * shape.n * shape.k < 2e10
    timed = [
        each
        for each, own in estimates.items()
        if (own < _HOPELESS * least if each.variant["engine"] in cost.KERNELS else is_small or own == least)
    ]
    return choice, arguments, timed


def samples(math: Math, choice: Choice, arguments: list[Any], kernels: list[Kernel]) -> Iterator[dict[str, Any]]:
    calls = [partial(kernel.run, choice.call, arguments) for kernel in kernels]
    for kernel, call in zip(kernels, calls, strict=True):
        if not kernel.is_loaded:
            call()
    for kernel, time in zip(
        kernels, least_microseconds(calls, rest_us=2 * min(map(choice.estimate, kernels))), strict=True
    ):
        known = SimpleNamespace(
            **{**choice.call.values, **kernel.variant}, multiprocessors=choice.processor.multiprocessors
        )
        variant = {axis: getattr(known, axis) for axis in AXES if hasattr(known, axis)}
        yield {"variant": variant, "gemm": math.gemm_of(known, known.M, known.N, known.K), "us": time}


def measure(count: int) -> dict[str, Any]:
    """The shapes have seeds of their own, so those of the benchmarks test the model on what it has not seen."""
    shapes = [
        list(samples(math, *candidates(math, shape)))
        for name, math in MATHS.items()
        for shape in draw_shapes(f"fit {name}", count)
    ]
    target = ws.explain(ws.linear, normal(1, 8), normal(8, 8)).target
    return {"gpu": torch.cuda.get_device_name(), "target": target, "shapes": shapes}
