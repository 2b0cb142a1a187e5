"""Check an operator's kernels against its reference, and time a call."""

from warpsmith.testing._benchmark import benchmark
from warpsmith.testing._check import check_operator

__all__ = ["benchmark", "check_operator"]
