"""How far a result or a gradient may be from the reference's."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import torch

Tolerance = float | Mapping[torch.dtype, float] | None

_FP8 = (torch.float8_e4m3fn, torch.float8_e4m3fnuz, torch.float8_e5m2)
# Of a gradient's largest element. Sums in another order, and rounded intermediates, move the small ones a long way.
_OF_GRADIENTS = {torch.float64: 1e-6, torch.float32: 1e-4, torch.float16: 5e-3, torch.bfloat16: 3e-2}
_SHARE_OF_TIES = 0.01

# Relative and absolute, as torch.testing.assert_close has them.
_USUAL = {
    torch.float64: (1e-7, 1e-7),
    torch.float32: (1.3e-6, 1e-5),
    torch.float16: (1e-3, 1e-5),
    torch.bfloat16: (1.6e-2, 1e-5),
}


@dataclass(frozen=True)
class Tolerances:
    rtol: Tolerance
    atol: Tolerance

    def __post_init__(self) -> None:
        for name, given in vars(self).items():
            for value in given.values() if isinstance(given, Mapping) else [given or 0]:
                if not (isinstance(value, (int, float)) and value >= 0):
                    raise ValueError(f"{name} is {given!r}; expected a number from 0 up, or one for each dtype")

    def are_usual(self, dtype: torch.dtype) -> bool:
        """For a dtype that is rounded, the caller has given none."""
        return (dtype in _USUAL or dtype in _FP8) and _pick(dtype, self.rtol, -1) == _pick(dtype, self.atol, -1) == -1

    def compare(self, name: str, actual: torch.Tensor, expected: torch.Tensor) -> None:
        dtype, rtol, atol = expected.dtype, 0.0, 0.0
        if dtype == torch.float4_e2m1fn_x2:
            actual, expected = actual.view(torch.uint8), expected.view(torch.uint8)
        elif dtype.is_floating_point:
            rtol, atol = map(partial(_pick, dtype), (self.rtol, self.atol), _USUAL.get(dtype, (0.0, 0.0)))
            if dtype in _FP8 and self.are_usual(dtype):
                actual = _snapped(actual, expected)
            if dtype.itemsize == 1:
                actual, expected = actual.float(), expected.float()
        elif dtype == torch.int8 and (actual != expected).sum() <= math.ceil(_SHARE_OF_TIES * (expected.numel() - 1)):
            actual, expected, atol = actual.int(), expected.int(), 1  # a few values may round the other way
        message = f"{name} differs from the reference. {{}}".format
        torch.testing.assert_close(actual, expected, rtol=rtol, atol=atol, equal_nan=True, msg=message)

    def compare_gradients(self, name: str, actual: torch.Tensor, expected: torch.Tensor, coarsest: torch.dtype) -> None:
        largest = float(expected.nan_to_num(0, 0, 0).abs().max()) if expected.numel() else 0
        share = max(_OF_GRADIENTS[coarsest], _pick(coarsest, self.rtol, 0))
        atol = share * largest + _pick(coarsest, self.atol, _USUAL[coarsest][1])
        message = f"the gradient of {name} differs from what autograd makes of the reference. {{}}".format
        actual, expected = (each.double().where(expected.isfinite(), 0) for each in (actual, expected))
        torch.testing.assert_close(actual, expected, rtol=0, atol=atol, msg=message)


def _snapped(actual: torch.Tensor, expected: torch.Tensor) -> torch.Tensor:
    """With each finite FP8 value that is one step from the expected one replaced by that."""
    ours, theirs = (each.view(torch.uint8) for each in (actual, expected))
    ranks = [(codes.int() % 128) * (1 - 2 * (codes.int() // 128)) for codes in (ours, theirs)]
    is_close = ((ranks[0] - ranks[1]).abs() <= 1) & actual.float().isfinite() & expected.float().isfinite()
    return theirs.where(is_close, ours).view(actual.dtype)


def is_differentiable(value: object) -> bool:
    return isinstance(value, torch.Tensor) and value.dtype in _OF_GRADIENTS


def _pick(dtype: torch.dtype, given: Tolerance, usual: float) -> float:
    return given.get(dtype, usual) if isinstance(given, Mapping) else usual if given is None else given
