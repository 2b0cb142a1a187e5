"""Check an operator's kernels against its reference and a folder's golden files against its specs, and time a call."""

from warpsmith.testing._benchmark import benchmark
from warpsmith.testing._check import check_operator
from warpsmith.testing._generated import check_generated

__all__ = ["benchmark", "check_generated", "check_operator"]
