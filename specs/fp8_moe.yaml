# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: fp8_moe
doc: A mixture-of-experts layer on FP8 weights, for ws.moe.
private: true
include: [gemm, fp8, moe]
kernel: {header: moe/fp8.h, function: "ws::moe::fp8_layer"}
reference: warpsmith._families.moe.reference.fp8_layer
cost: warpsmith._families.moe.cost.fp8

inputs:
  x: {dtype: out_dtype, shape: [tokens, H]}
  H: {type: int}
  up: {dtype: dtype, shape: [E, up_rows, H]}
  down: {dtype: dtype, shape: [E, H, inner]}
  up_scale: {dtype: float32, shape: [up_scales...], align: 1}
  down_scale: {dtype: float32, shape: [down_scales...], align: 1}
  accumulation: {type: axis}
  layer: {group: Layer}
checks:
  - rule: >
      up_scales == E * ceil_div(up_rows, scale_block) * ceil_div(H, scale_block) if accumulation == block_scaled
      else up_scales == 1 or up_scales == E or up_scales == E * up_rows
    why: up_scale covers blocks, the tensor, experts or rows
  - rule: >
      down_scales == E * ceil_div(H, scale_block) * ceil_div(inner, scale_block) if accumulation == block_scaled
      else down_scales == 1 or down_scales == E or down_scales == E * H
    why: down_scale covers blocks, the tensor, experts or rows
outputs:
  y: {dtype: out_dtype, shape: [tokens, H]}

axes:
  accumulation: {bind: module, values: [promoted, block_scaled]}
  out_dtype:    {bind: module, values: [bfloat16, float16]}
tile_set: Fp8Tiles
require:
  - {rule: "tile_n in [64, 128, 256] and cluster_m == 1 and smem_tier != 96KiB", why: the other tiles gain experts too little}
  - rule: engine == wgmma or (engine == mma) == ((fp8 if dtype == float8_e4m3fn else fp8_fnuz) in target.features)
    why: the GPU's own instruction for this format comes first
  - {rule: engine != wgmma or alignment == 0, why: TMA needs rows that start on 16 bytes}
  - {rule: "splits == 1 or engine in [wgmma, wgmma_swapped]", why: a second pass would cost more launches than it saves}
