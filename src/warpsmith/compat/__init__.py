"""Other libraries' interfaces, on Warpsmith's kernels."""

from warpsmith.compat import fbgemm

__all__ = ["fbgemm"]
