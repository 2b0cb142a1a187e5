# Generated from specs/shared/fp8.yaml by build.py. Do not edit.
"""The declarations of fp8, as Python has them."""

import enum as _enum

HELD_PIECES = 4


class Accumulation(_enum.IntEnum):
    FAST = 0
    PROMOTED = 1
    BLOCK_SCALED = 2
