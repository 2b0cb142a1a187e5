# Generated from specs/shared/weight_only.yaml by build.py. Do not edit.
"""The declarations of weight_only, as Python has them."""

import enum as _enum


class Coding(_enum.IntEnum):
    INT4 = 0
    INT4_G64 = 1
    INT4_G32 = 2
    NVFP4 = 3
    FP8 = 4
    MXFP4 = 5
    E4M3FN = 6
    E4M3FNUZ = 7
