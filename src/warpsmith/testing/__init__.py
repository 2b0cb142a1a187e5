"""Check an operator's kernels against its reference."""

from warpsmith.testing._check import check_operator

__all__ = ["check_operator"]
