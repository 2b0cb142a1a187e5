"""Which GEMMs ws.mm hands to cuBLAS. Stored timings decide, or else a rule on the sizes that needs no planning."""

from functools import lru_cache, partial
from math import gcd

import torch
from torch import Tensor

from warpsmith._core.runtime import overrides, tuning, winners
from warpsmith._core.runtime.buckets import bucket
from warpsmith._core.runtime.devices import gpu
from warpsmith._core.runtime.plans import choice_for
from warpsmith._families.tf32 import cublas
from warpsmith.generated.ops.tf32_mm import OPERATOR

Arguments = tuple[Tensor, Tensor, Tensor | None, str]  # of tf32_mm

_NAME = "cuBLAS"  # among the stored timings of our variants
_BY_RULE = "it is expected to be faster at these sizes"
_BY_TIMINGS = "tuned: it is the stored winner for these sizes"


def is_thin(m: int, n: int, k: int, mode: str) -> bool:
    """Our tiles are almost empty, or under tf32x3 they make no use of the tensor cores."""
    return m == 1 or n == 1 if mode == "tf32" else k < 48 or m <= 8 or n <= 8


def is_cublas_faster(m: int, n: int, k: int, transpose_a: bool, transpose_b: bool, mode: str) -> bool:
    """True too where either may be faster: our kernels keep what they seldom lose, among random shapes on an H100."""
    elements, work = (m + n) * k + m * n, m * n * k
    if elements < 16384:  # the host sets the pace, and spends less on our kernels
        return False
    if mode == "tf32x3":
        if is_thin(m, n, k, mode):
            return not (1 < m <= 4 and k >= 48 and n * k > 1e7)
        return n < 32 or (elements < 2e6 and work < 4e8) or (elements < 3e6 and (m < 48 or k < 64))
    if m == 1 or n == 1 or k < 128 or transpose_a:
        return True
    if k % 4 or n % 4:  # which leaves cuBLAS its slower kernels, and may cost us a pass over b
        return k < 256 or (k % 4 != 0 and (m < 256 or work < 1e8))
    if n < 128:
        return True
    if transpose_b:
        is_short, is_tall = m <= 32, m >= 8 * n
    else:
        is_short, is_tall = m <= 64 or (work < 3.5e8 and k <= 1280 and k % 32 == 0), m >= 2 * n
    if is_short or work < 5e7:
        return False
    return not (work > 2e9 and min(m, n) >= 256 and (is_tall or k * k > 200 * m * n))


class Handover:
    """For one GPU, under one set of overrides."""

    def __init__(self, is_tuning: bool) -> None:
        self._is_tuning = is_tuning
        self._has_timings = is_tuning or winners.has_entries(OPERATOR.name)
        self._wins: dict[tuple[object, ...], bool | None] = {}  # by bucket; None if it was never tuned

    def reason(self, arguments: Arguments, may_time: bool = True) -> str:
        """Why cuBLAS gets a call. Empty if it does not, or if the arguments are wrong."""
        a, b, bias, mode = arguments
        (m, k), (depth, n), (transpose_a, transpose_b) = a.shape, b.shape, cublas.transposes(a, b)
        expected = is_cublas_faster(m, n, k, transpose_a, transpose_b, mode)
        if not (expected or self._has_timings):
            return ""
        if not (k == depth and 0 < m * k < 2**30 and 0 < k * n < 2**30 and m * n < 2**30):
            return ""
        if not (a.dtype is b.dtype is torch.float32 and b.device == a.device):
            return ""
        # A bias costs cuBLAS another pass, and our kernels nothing.
        if bias is not None and not (
            is_thin(m, n, k, mode) and (bias.shape, bias.dtype, bias.device) == ((n,), a.dtype, a.device)
        ):
            return ""
        if self._has_timings:
            key = (bucket(m), bucket(n), bucket(k), gcd(k, 32), transpose_a, transpose_b, mode)
            if (wins := self._wins[key] if key in self._wins else self._look_up(key, arguments, may_time)) is not None:
                return _BY_TIMINGS if wins else ""
        return _BY_RULE if expected else ""

    def _look_up(self, key: tuple[object, ...], arguments: Arguments, may_time: bool) -> bool | None:
        choice = choice_for(OPERATOR, arguments)
        assert choice
        timings = choice.entry.load()
        if self._is_tuning and _NAME not in timings and may_time and tuning.can_time(choice.best()):
            timings = tuning.tune(choice, arguments, {_NAME: partial(cublas.multiply, *arguments)})
        wins = min(timings, key=timings.__getitem__) == _NAME if timings else None
        if _NAME in timings or not self._is_tuning:
            self._wins[key] = wins
        return wins


@lru_cache(maxsize=64)
def handover_on(device: torch.device, current: overrides.Overrides) -> Handover | None:
    """None where every GEMM is ours: the rule was measured on Hopper alone, and a forced variant must run."""
    if device.type != "cuda" or "wgmma" not in gpu(device.index).target.features or current.pins_for(OPERATOR):
        return None
    return Handover(current.tuning) if cublas.library() else None
