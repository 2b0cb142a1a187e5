# Generated from specs/ by build.py. Do not edit.
"""One binding for each spec. Importing this package registers them with PyTorch."""

from .every_primitive import every_primitive

__all__ = [
    "every_primitive",
]
