# Generated from specs/shared/embedding.yaml by build.py. Do not edit.
"""The declarations of embedding, as Python has them."""

MAX_DIRECT_TOKENS = 3072
TIER_BYTES_PER_TOKEN = 16
SLICE_BYTES = 512
