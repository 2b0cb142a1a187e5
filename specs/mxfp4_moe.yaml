# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: mxfp4_moe
doc: A mixture-of-experts layer on the panels of MXFP4 weights, for ws.moe.
private: true
include: [gemm, moe, mx4]
kernel: {header: mx4/matmul.h, function: "ws::mx4::moe_layer"}
reference: warpsmith._families.moe.reference.mxfp4_layer
cost: warpsmith._families.moe.cost.mxfp4

inputs:
  x: {dtype: dtype, shape: [tokens, H]}
  H: {type: int}
  inner: {type: int}
  up: {dtype: uint8, shape: [E, "ceil_div(up_rows, panel_rows)", "ceil_div(H, panel_depth)", panel_bytes]}
  down: {dtype: uint8, shape: [E, "ceil_div(H, panel_rows)", "ceil_div(inner, panel_depth)", panel_bytes]}
  layer: {group: Layer}
checks:
  - {rule: H % scale_group == 0 and inner % scale_group == 0, why: a row is whole groups}
outputs:
  y: {dtype: dtype, shape: [tokens, H]}

tile_set: PackedTiles
require:
  - {rule: smem_tier != 56KiB, why: this tile was timed for other formats}
  - {rule: "engine != wgmma_swapped or tile_m in [16, 64] or tile_n == 256 or (tile_m == 128 and dtype == float16)", why: the other tiles gain experts too little}
  - {rule: "splits == 1 or engine in [wgmma, wgmma_swapped]", why: a second pass would cost more launches than it saves}
  - {rule: not gated or dtype == bfloat16 or tile_n < 256, why: that mainloop would spill}
