# Generated from specs/shared/mx4.yaml by build.py. Do not edit.
"""The declarations of mx4, as Python has them."""

SCALE_GROUP = 32
PANEL_ROWS = 64
PANEL_DEPTH = 128
PANEL_BYTES = 4352
