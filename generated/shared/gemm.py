# Generated from specs/shared/gemm.yaml by build.py. Do not edit.
"""The declarations of gemm, as Python has them."""

import enum as _enum

STEP_BYTES = 128
SCALE_BLOCK = 128
PANEL_ROWS = 64
PANEL_DEPTH = 128


class Engine(_enum.IntEnum):
    WGMMA = 0
    WGMMA_SWAPPED = 1
    MMA = 2
    MMA16 = 3
    PLAIN = 4
    WGMMA_PINGPONG = 5


class ALayout(_enum.IntEnum):
    K_MAJOR = 0
    M_MAJOR = 1


class BLayout(_enum.IntEnum):
    K_MAJOR = 0
    N_MAJOR = 1


class Activation(_enum.IntEnum):
    NONE = 0
    RELU = 1
    RELU2 = 2
    SILU = 3
    GELU = 4
    GELU_TANH = 5
    GPT_OSS = 6
