# Generated from specs/ by build.py. Do not edit.
"""One binding for each spec. Importing this package registers them with PyTorch."""

from .scale import scale

__all__ = [
    "scale",
]
