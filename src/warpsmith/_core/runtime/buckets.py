"""Calls whose sizes fall in the same buckets share their choice of variant.

The edges are 1, 2, 3, 4, 6, 8, 12 and so on to 128, then multiples of 64 to 1024, then eight to each doubling. Tiles
are multiples of 64, so a bucket's largest size needs as many tiles as its others do, or at most an eighth more.
"""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from warpsmith._core.runtime.model import Call
from warpsmith._core.runtime.operator import Operator


def _positive_edges() -> Iterator[int]:
    yield 1
    for power in (2**bits for bits in range(64)):
        step = max(power // 8, min(power // 2, 64), 1)
        yield from range(power + step, 2 * power + 1, step)


_EDGES = sorted(edge * sign for edge in _positive_edges() for sign in (1, -1))
_EDGES.insert(len(_EDGES) // 2, 0)


def bucket(size: int) -> int:
    """The number of its bucket. templates/binding/value.h has a twin."""
    return bisect_left(_EDGES, size)


def rounded_up(operator: Operator, call: Call) -> dict[str, Any]:
    """The call's values, with each integer at the top of its bucket: no choice depends on which size came first."""
    return {
        name: _EDGES[min(bucket(value), len(_EDGES) - 1)] if type(value) is int and name not in operator.axes else value
        for name, value in call.values.items()
    }
