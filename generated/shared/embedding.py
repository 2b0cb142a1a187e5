# Generated from specs/shared/embedding.yaml by build.py. Do not edit.
"""The declarations of embedding, as Python has them."""

import enum as _enum

MAX_DIRECT_TOKENS = 3072
TIER_BYTES_PER_TOKEN = 16
SLICE_BYTES = 512


class Path(_enum.IntEnum):
    DIRECT = 0
    SORTED = 1
