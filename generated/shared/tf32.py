# Generated from specs/shared/tf32.yaml by build.py. Do not edit.
"""The declarations of tf32, as Python has them."""

import enum as _enum


class Precision(_enum.IntEnum):
    TF32 = 0
    TF32X3 = 1
