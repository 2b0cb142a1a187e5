# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: weight_only_moe
doc: A mixture-of-experts layer on the panels of INT4, NVFP4 or FP8 weights, for ws.moe.
private: true
include: [gemm, moe, mx4, weight_only]
kernel: {header: weight_only/matmul.h, function: "ws::weight_only::moe_layer"}
reference: warpsmith._families.moe.reference.weight_only_layer
cost: warpsmith._families.moe.cost.weight_only

inputs:
  x: {dtype: dtype, shape: [tokens, H]}
  H: {type: int}
  inner: {type: int}
  coding: {type: axis}
  up: {dtype: uint8, shape: [E, "ceil_div(up_rows, panel_rows)", "ceil_div(H, panel_depth)", panel_rows * row_bytes]}
  down: {dtype: uint8, shape: [E, "ceil_div(H, panel_rows)", "ceil_div(inner, panel_depth)", panel_rows * row_bytes]}
  up_scale: {dtype: float32, shape: [up_scales...], align: 1, optional: true}
  down_scale: {dtype: float32, shape: [down_scales...], align: 1, optional: true}
  layer: {group: Layer}
sizes:
  row_bytes: 132 if coding == fp8 else 80 if coding == int4_g32 else 68 if coding == int4 else 72  # of a panel
checks:
  - {rule: alignment % 8 == 0, why: a row must be whole 16-byte vectors}
  - rule: >
      (up_scales <= 1 or up_scales == E or up_scales == E * up_rows) and
      (down_scales <= 1 or down_scales == E or down_scales == E * H)
    why: global scales must cover the tensor, experts or rows
outputs:
  y: {dtype: dtype, shape: [tokens, H]}

axes:
  coding: {bind: module, values: [int4, int4_g64, int4_g32, nvfp4, fp8]}
tile_set: PackedTiles
require:
  - {rule: "smem_tier not in [56KiB, 112KiB]", why: those tiles spill or gain experts nothing}
  - {rule: "engine != wgmma_swapped or tile_m in [16, 64] or tile_n == 256", why: the other tiles gain experts too little}
  - {rule: "splits == 1 or engine in [wgmma, wgmma_swapped]", why: a second pass would cost more launches than it saves}
