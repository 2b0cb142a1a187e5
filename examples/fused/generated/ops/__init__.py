# Generated from specs/ by build.py. Do not edit.
"""One binding for each spec. Importing this package registers them with PyTorch."""

from .add_rms_norm import add_rms_norm
from .add_rms_norm_backward import add_rms_norm_backward
from .swiglu_fp8 import swiglu_fp8

__all__ = [
    "add_rms_norm",
    "add_rms_norm_backward",
    "swiglu_fp8",
]
