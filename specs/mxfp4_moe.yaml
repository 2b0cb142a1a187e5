# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: mxfp4_moe
doc: A mixture-of-experts layer on the panels of MXFP4 weights, for ws.moe.
private: true
include: [moe, mx4]
kernel: {header: moe/mxfp4.h, function: "ws::moe::mxfp4_layer"}
reference: warpsmith._families.moe.reference.mxfp4_layer
cost: warpsmith._families.moe.cost.mxfp4_microseconds

inputs:
  x: {dtype: dtype, shape: [tokens, H]}
  H: {type: int}
  inner: {type: int}
  up: {dtype: uint8, shape: [E, "ceil_div(2 * inner, panel_rows)", "ceil_div(H, panel_depth)", panel_bytes]}
  down: {dtype: uint8, shape: [E, "ceil_div(H, panel_rows)", "ceil_div(inner, panel_depth)", panel_bytes]}
  layer: {group: Layer}
checks:
  - {rule: H % scale_group == 0 and inner % scale_group == 0, why: a row is whole groups}
outputs:
  y: {dtype: dtype, shape: [tokens, H]}

axes:
  warp_size: {bind: module, values: [32, 64]}
tiles:
  - {engine: wgmma_swapped, tile_m: 128, tile_n: 256, cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma_swapped, tile_m: 64,  tile_n: 256, cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma_swapped, tile_m: 16,  tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 112KiB}
  - {engine: wgmma_swapped, tile_m: 16,  tile_n: 64,  cluster_m: 1, cluster_n: 1, smem_tier: 74KiB}
  - {engine: mma,           tile_m: 128, tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 96KiB}
  - {engine: mma,           tile_m: 128, tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 48KiB}
  - {engine: mma,           tile_m: 16,  tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 24KiB}
  - {engine: plain,         tile_m: 64,  tile_n: 64,  cluster_m: 1, cluster_n: 1, smem_tier: 24KiB}
require:
  - {rule: engine != wgmma_swapped or wgmma in target.features, why: only Hopper has wgmma}
  - rule: >
      engine == wgmma_swapped or
      (engine == mma) == (tf32 in target.features or (dtype == bfloat16 and fp8 in target.features))
    why: as for mxfp4_mm
  - {rule: smem_tier != 48KiB or target.smem_per_block < 96KiB, why: two stages hide the decoding}
  - {rule: engine != wgmma_swapped or inner > 0, why: TMA needs something to copy}
  - {rule: "(slots // tile_m + E) * ceil_div(max(H, 2 * inner), tile_n) < 268435456", why: tiles are counted in 32 bits}
