# yaml-language-server: $schema=../../generated/shared.schema.json
schema: 2
namespace: ws::embedding
constants:
  max_direct_tokens: 3072  # on the direct path, one block may own them all
  tier_bytes_per_token: 16  # half for its use, and half for the block's partial sums
  slice_bytes: 512  # the most of a row that one team sums
enums:
  Path: [direct, sorted]
