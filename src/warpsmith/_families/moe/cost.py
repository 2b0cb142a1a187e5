"""The time of a variant of the layer: that of its two GEMMs, which share a tile, and of any pass between them."""

from collections.abc import Callable
from typing import Any

from warpsmith._families.fp8 import cost as fp8_cost
from warpsmith._families.gemm import cost
from warpsmith._families.mx4 import cost as mx4_cost
from warpsmith._families.weight_only import cost as weight_only_cost
from warpsmith.generated.shared.gemm import SCALE_BLOCK


def _both(call: Any, gemm_of: Callable[..., cost.Gemm], passed_bytes: int = 0, more_work: int = 0) -> float:
    up = gemm_of(call, call.slots, call.up_rows, call.H)
    up = up._replace(activates=up.activates + more_work)
    down = gemm_of(call, call.slots, call.H, call.inner)._replace(activates=False, repacked_bytes=passed_bytes)
    return cost.microseconds(call, up) + cost.microseconds(call, down)


def dense(call: Any) -> float:
    return _both(call, cost.dense_gemm)


def fp8(call: Any) -> float:
    quantizes = call.accumulation == "block_scaled" and call.tile_n == SCALE_BLOCK << call.gated
    if quantizes:  # which takes the epilogue about as long again as the activation does
        return _both(call, fp8_cost.gemm_of, more_work=1)
    return _both(call, fp8_cost.gemm_of, 5 * call.slots * call.inner)


def mxfp4(call: Any) -> float:
    return _both(call, mx4_cost.gemm_of)


def weight_only(call: Any) -> float:
    return _both(call, weight_only_cost.gemm_of)
