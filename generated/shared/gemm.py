# Generated from specs/shared/gemm.yaml by build.py. Do not edit.
"""The declarations of gemm, as Python has them."""

import enum as _enum

STEP_BYTES = 128
SCALE_BLOCK = 128


class Engine(_enum.IntEnum):
    WGMMA = 0
    WGMMA_SWAPPED = 1
    MMA = 2
    MMA16 = 3
    PLAIN = 4
