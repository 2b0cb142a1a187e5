# yaml-language-server: $schema=../../generated/shared.schema.json
schema: 2
namespace: ws::gemm
constants:
  step_bytes: 128  # of each operand's row, that a block holds at a time
  scale_block: 128  # the side of the blocks that block scales cover
enums:
  Engine:
    - wgmma  # Hopper's pipeline
    - wgmma_swapped  # the same, with the operands swapped
    - mma  # the tiled kernel, on the GPU's own MMA instruction for the dtype
    - mma16  # the tiled kernel, on the float16 MMA instruction
    - plain  # the tiled kernel, without tensor cores
