"""The time of a variant of the layer. Its two products share a tile, and nothing else depends on it."""

from typing import Any

from warpsmith._families.fp8 import cost as fp8
from warpsmith._families.mx4 import cost as mx4


def fp8_microseconds(call: Any) -> float:
    return sum(fp8.ragged(call, call.E, call.slots, n, k) for n, k in _products(call))


def mxfp4_microseconds(call: Any) -> float:
    return sum(mx4.ragged(call, call.E, call.slots, n, k) for n, k in _products(call))


def _products(call: Any) -> list[tuple[int, int]]:
    return [(2 * call.inner, call.H), (call.H, call.inner)]
