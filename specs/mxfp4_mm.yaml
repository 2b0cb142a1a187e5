# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: mxfp4_mm
doc: Dense or ragged rows times the panels of an MXFP4 weight, for ws.linear.
private: true
include: [gemm, mx4]
kernel: {header: mx4/matmul.h, function: "ws::mx4::matmul"}
reference: warpsmith._families.mx4.reference.matmul
cost: warpsmith._families.mx4.cost.microseconds

inputs:
  x: {dtype: dtype, shape: [M..., K]}
  N: {type: int}
  columns: {type: int}
  weight: {dtype: uint8, shape: [E..., "ceil_div(N, panel_rows)", "ceil_div(columns, panel_depth)", panel_bytes]}
  bias: {dtype: [bfloat16, float16, float32], shape: [E..., N], align: 1, optional: true}
  offsets: {dtype: int32, shape: [E], align: 1, optional: true, broadcast: true}
checks:
  - {rule: K == columns, why: the inner sizes must agree, message: "x has shape {x}; expected [..., {columns}], to go with weight"}
  - {rule: "max(max(E, M), max(N, K)) < 1073741824", why: each size must be below 2^30}
  - {rule: K % scale_group == 0, why: a row is whole groups}
  - {rule: E >= 1 if offsets_rank == 1 else E == 1, why: "there must be one group, or with offsets at least one"}
outputs:
  y: {dtype: dtype, shape: [M..., N]}

axes:
  dtype:     {bind: module, values: [bfloat16, float16]}
  warp_size: {bind: module, values: [32, 64]}
  splits:    {bind: call,   values: [1, 2, 4, 8]}
tiles:
  - {engine: wgmma_swapped, tile_m: 128, tile_n: 256, cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma_swapped, tile_m: 128, tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma_swapped, tile_m: 64,  tile_n: 256, cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma_swapped, tile_m: 64,  tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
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
    why: float16 needs TF32 units, and AMD's bfloat16 units flush denormals on GPUs that have no FP8 ones
  - {rule: splits == 1 or tile_m == 16 or (tile_m == 64 and tile_n == 128), why: a GEMM that suits large tiles fills the SMs without split-K}
  - {rule: smem_tier != 48KiB or target.smem_per_block < 96KiB, why: two stages hide the decoding}
  - {rule: engine != wgmma_swapped or K > 0, why: TMA needs something to copy}
  - {rule: splits == 1 or offsets_rank == 0, why: the pass that adds the splits does not know a row's group}
  - {rule: splits == 1 or (K >= panel_depth * splits and M * N <= 16777216), why: each split needs a step and scratch}
  - {rule: "splits * (M // tile_m + E) * ceil_div(N, tile_n) < 268435456", why: tiles are counted in 32 bits}
