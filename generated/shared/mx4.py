# Generated from specs/shared/mx4.yaml by build.py. Do not edit.
"""The declarations of mx4, as Python has them."""

import enum as _enum

SCALE_GROUP = 32
PANEL_BYTES = 4352


class ScaleRule(_enum.IntEnum):
    FLOOR = 0
    EVEN = 2097151
    NEAREST = 4913932
    CEIL = 8388607
    RCEIL = 4194303


class Rounding(_enum.IntEnum):
    NEAREST_AWAY = 0
    NEAREST_EVEN = 1
    STOCHASTIC = 2
