"""Which way a float32 GEMM goes: to our kernels, to cuBLAS, or in IEEE arithmetic to PyTorch."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor

from warpsmith._core.jit.libraries import build_missing
from warpsmith._core.runtime import checks, native, overrides, staging
from warpsmith._core.runtime.operator import TEMPLATES
from warpsmith._core.torch_private import get_fp32_precision
from warpsmith._families.tf32 import cublas, ieee
from warpsmith._families.tf32.handover import handover_on
from warpsmith._families.tf32.precision import VETOES, check_precision, mode_on
from warpsmith.generated.ops.tf32_mm import OPERATOR

_RECIPE = OPERATOR.host_recipe("mm", OPERATOR.own_sources, TEMPLATES / "tf32/mm.cpp")
OPERATOR.front_recipes.append(_RECIPE)

Multiply = Callable[[Tensor, Tensor, Tensor | None, str | None], Tensor]


class Router:
    """Once a GEMM has gone to our kernels or to cuBLAS, templates/tf32/mm.cpp takes over both of these functions."""

    call: Multiply  # as users call it
    run: Multiply  # below the dispatcher

    def __init__(self, interpret: Multiply) -> None:
        self.call, self.run, self._is_native = interpret, self.run_in_python, False

    def run_in_python(
        self, a: Tensor, b: Tensor, bias: Tensor | None, precision: str | None, out: Tensor | None = None
    ) -> Tensor:
        check_precision("precision", precision)
        if (mode := mode_on(a.device, precision)) == "ieee":
            check_operands(a, b, bias, out)
            return _in_ieee(a, b, bias, mode, out)
        if reason_for_cublas(a, b, bias, mode) and cublas.is_ready(a.get_device()):
            check_operands(a, b, bias, out)
            result = cublas.multiply(a, b, bias, mode, out)
        else:
            result = OPERATOR.run(a, b, bias, mode, out)
        if not self._is_native:
            self._load()
        return result if out is None else out

    def _load(self) -> None:
        self._is_native = True
        build_missing(OPERATOR.host_recipes)
        native.install(OPERATOR)
        if make := native.function_maker(_RECIPE):
            setting = partial(get_fp32_precision, "cuda", "matmul")
            shared = {"float32": torch.float32, "uint8": torch.uint8, "copy": Tensor.copy_, "read_setting": setting}
            shared["vetoes"] = tuple(name.encode() for name in VETOES.values())
            shared |= {"routes": {}, "route_for": _route_for, **cublas.for_native_calls()}
            self.call = make(**shared, interpreter=self.call, is_direct=True)
            self.run = make(**shared, interpreter=self.run, is_direct=False)


def check_operands(a: Tensor, b: Tensor, bias: Tensor | None, out: Tensor | None = None) -> tuple[int, int]:
    """For the routes that are not tf32_mm, which checks its own."""
    checks.check_rank("a", a, "[M, K]", exactly=2)
    checks.check_rank("b", b, "[K, N]", exactly=2)
    (m, k), n = a.shape, b.shape[1]
    for name, tensor, shape in [("a", a, (m, k)), ("b", b, (k, n)), ("bias", bias, (n,)), ("out", out, (m, n))]:
        checks.check_tensor(name, tensor, shape, torch.float32, a.device)
    return m, n


def reason_for_cublas(a: Tensor, b: Tensor, bias: Tensor | None, mode: str, may_time: bool = True) -> str:
    handover = handover_on(a.device, overrides.current)
    return handover.reason((a, b, bias, mode), may_time) if handover and a.dim() == b.dim() == 2 else ""


def _in_ieee(a: Tensor, b: Tensor, bias: Tensor | None, _: str, out: Tensor | None) -> Tensor:
    with torch.no_grad():
        result = ieee.multiply(a, b, bias)
        if out is None:
            return result
        staging.check_writable("out", out, ())
        return out.copy_(result)


def _route_for(a: Tensor, b: Tensor, bias: Tensor | None, precision: str | None) -> int | tuple[Any, str] | None:
    check_precision("precision", precision)
    if overrides.current.tuning:  # whether a GEMM is timed depends on more than its sizes
        return None
    if (mode := mode_on(a.device, precision)) == "ieee":
        return _in_ieee, mode
    return cublas.MATH_MODES[mode] if reason_for_cublas(a, b, bias, mode) else (OPERATOR.run, mode)
