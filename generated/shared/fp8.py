# Generated from specs/shared/fp8.yaml by build.py. Do not edit.
"""The declarations of fp8, as Python has them."""

HELD_PIECES = 4
