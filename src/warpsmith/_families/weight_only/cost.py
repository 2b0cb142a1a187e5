"""These GEMMs, as the cost model sees them. Their rates are fitted on INT4."""

from typing import Any

from warpsmith._families.gemm import cost
from warpsmith._families.mx4 import cost as mx4_cost
from warpsmith._families.weight_only.codings import LAYOUTS


def gemm_of(call: Any, m: int, n: int, k: int) -> cost.Gemm:
    layout = LAYOUTS[call.coding]
    return mx4_cost.gemm_of(call, m, n, k)._replace(math="weight_only", b_bytes=layout.code_bytes + layout.scale_bytes)


def ragged(call: Any) -> float:
    return cost.microseconds(call, gemm_of(call, call.M, call.N, call.K))
