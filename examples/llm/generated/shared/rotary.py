# Generated from specs/shared/rotary.yaml by build.py. Do not edit.
"""The declarations of rotary, as Python has them."""

import enum as _enum


class Pairing(_enum.IntEnum):
    HALVES = 0
    NEIGHBOURS = 1
