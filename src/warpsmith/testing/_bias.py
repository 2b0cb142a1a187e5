"""Rounding errs both ways. A kernel that errs one way is wrong, even if each element is within its tolerance."""

import math
from collections import defaultdict

import torch

_FEWEST_ELEMENTS = 16  # of a case that counts
_FARTHEST = 8  # steps that one element counts for
_SIGNED = {1: torch.int8, 2: torch.int16, 4: torch.int32, 8: torch.int64}
_DIRECTIONS = {"value": ("too low", "too high"), "magnitude": ("too near zero", "too far from zero")}


class Bias:
    """Collects one variant's errors, in steps from one value of the dtype to the next."""

    def __init__(self) -> None:
        # By tensor, dtype and direction: each case's count, sum and sum of squares.
        self._sums: dict[tuple[str, torch.dtype, str], list[tuple[int, float, float]]] = defaultdict(list)

    def add(self, name: str, actual: torch.Tensor, expected: torch.Tensor) -> None:
        values = expected.double()
        counted = values.isfinite() & (values != 0) & actual.double().isfinite()
        if (count := int(counted.sum())) < _FEWEST_ELEMENTS:
            return
        steps = (_ranks(actual) - _ranks(expected))[counted].clamp(-_FARTHEST, _FARTHEST).double()
        for direction, errors in zip(_DIRECTIONS, (steps, steps * values[counted].sign()), strict=True):
            self._sums[name, expected.dtype, direction].append(
                (count, float(errors.sum()), float(errors.square().sum()))
            )

    def check(self) -> None:
        for (name, dtype, direction), cases in self._sums.items():
            # A float32 factor of a whole row is a step off by chance, so that must recur. Narrow dtypes round it away.
            least = 0.25 if dtype.itemsize <= 2 else 0.9 if len(cases) >= 3 else 4
            count, total, squares = map(sum, zip(*cases, strict=True))
            recurs = all(math.copysign(1, total) * own / own_count > least for own_count, own, _ in cases)
            if recurs and abs(total) > 3.9 * math.sqrt(squares):
                raise AssertionError(
                    f"{name} is biased: in every case it is {_DIRECTIONS[direction][total > 0]}, by "
                    f"{abs(total) / count:.2f} steps of {dtype} on average. If that is meant, give rtol or atol"
                )


def _ranks(tensor: torch.Tensor) -> torch.Tensor:
    """Floats in the order of their values, with no gaps."""
    bits = tensor.view(_SIGNED[tensor.itemsize])
    magnitudes = (bits & torch.iinfo(bits.dtype).max).long()
    return magnitudes.where(bits >= 0, -magnitudes)
