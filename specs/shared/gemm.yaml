# yaml-language-server: $schema=../../generated/shared.schema.json
schema: 2
namespace: ws::gemm
constants:
  step_bytes: 128  # of each operand's row, that a block holds at a time
  scale_block: 128  # the side of the blocks that block scales cover
