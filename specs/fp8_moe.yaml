# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: fp8_moe
doc: A mixture-of-experts layer on FP8 weights, for ws.moe.
private: true
include: [gemm, moe]
kernel: {header: moe/fp8.h, function: "ws::moe::fp8_layer"}
reference: warpsmith._families.moe.reference.fp8_layer
cost: warpsmith._families.moe.cost.fp8_microseconds

inputs:
  x: {dtype: dtype, shape: [tokens, H]}
  H: {type: int}
  up: {dtype: fp8_dtype, shape: [E, 2 * inner, H]}
  down: {dtype: fp8_dtype, shape: [E, H, inner]}
  up_scale: {dtype: float32, shape: [up_scales...], align: 1}
  down_scale: {dtype: float32, shape: [down_scales...], align: 1}
  accumulation: {type: axis}
  layer: {group: Layer}
checks:
  - rule: >
      up_scales == E * ceil_div(2 * inner, scale_block) * ceil_div(H, scale_block) if accumulation == block_scaled
      else up_scales == 1 or up_scales == E or up_scales == E * 2 * inner
    why: up_scale covers blocks, the tensor, experts or rows
  - rule: >
      down_scales == E * ceil_div(H, scale_block) * ceil_div(inner, scale_block) if accumulation == block_scaled
      else down_scales == 1 or down_scales == E or down_scales == E * H
    why: down_scale covers blocks, the tensor, experts or rows
outputs:
  y: {dtype: dtype, shape: [tokens, H]}

axes:
  fp8_dtype:    {bind: module, values: [float8_e4m3fn, float8_e4m3fnuz]}
  accumulation: {bind: module, values: [promoted, block_scaled]}
  warp_size:    {bind: module, values: [32, 64]}
tiles:
  - {engine: wgmma, tile_m: 128, tile_n: 256, cluster_m: 1, cluster_n: 2, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 128, tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 64,  tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 64,  tile_n: 64,  cluster_m: 1, cluster_n: 1, smem_tier: 112KiB}
  - {engine: mma,   tile_m: 128, tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 48KiB}
  - {engine: mma,   tile_m: 16,  tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 24KiB}
  - {engine: mma16, tile_m: 128, tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 48KiB}
  - {engine: mma16, tile_m: 16,  tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 24KiB}
  - {engine: plain, tile_m: 64,  tile_n: 64,  cluster_m: 1, cluster_n: 1, smem_tier: 24KiB}
require:
  - rule: engine != wgmma or (wgmma in target.features and fp8_dtype == float8_e4m3fn)
    why: only Hopper has wgmma, and only for the OCP format
  - rule: engine == wgmma or (engine == mma) == ((fp8 if fp8_dtype == float8_e4m3fn else fp8_fnuz) in target.features)
    why: the GPU's own instruction for this format comes first
  - {rule: engine != mma16 or target.backend == cuda, why: the float16 instruction is NVIDIA's}
  - {rule: engine != plain or target.backend == hip, why: every NVIDIA GPU has something faster}
  - {rule: engine != wgmma or (H % 16 == 0 and inner % 16 == 0 and inner > 0), why: TMA needs rows that start on 16 bytes}
  - {rule: "(slots // tile_m + E) * ceil_div(max(H, 2 * inner), tile_n) < 268435456", why: tiles are counted in 32 bits}
