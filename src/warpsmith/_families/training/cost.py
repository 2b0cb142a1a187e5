"""The GEMMs of a backward pass, as the cost model sees them. They take the rates of their forward kin."""

from typing import Any

from warpsmith._families.gemm import cost
from warpsmith.codegen.expressions import ceil_div
from warpsmith.generated.shared.gemm import PANEL_DEPTH, STEP_BYTES


def input_gradient(call: Any) -> float:
    steps = ceil_div(call.K, PANEL_DEPTH)
    return cost.microseconds(
        call, cost.Gemm("weight_only", call.E, call.M, call.N, steps, 2 * PANEL_DEPTH, call.row_bytes)
    )


def weight_gradient(call: Any) -> float:
    gemm = cost.dense_gemm(call, call.E * call.M, call.N, ceil_div(call.K, call.E))
    return cost.microseconds(call, gemm._replace(is_ragged=False, activates=False))


def fp8_matmul(call: Any) -> float:
    steps = ceil_div(call.K, STEP_BYTES)
    gemm = cost.Gemm("promoted", 1, call.M, call.N, steps, out_bytes=call.out_dtype.itemsize, straddled=call.straddled)
    return cost.microseconds(call, gemm)
