# Generated from specs/shared/gemm.yaml by build.py. Do not edit.
"""The declarations of gemm, as Python has them."""

STEP_BYTES = 128
SCALE_BLOCK = 128
