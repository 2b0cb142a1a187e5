# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: input_gradient
doc: Dense or ragged rows of a gradient times a quantised weight of [K, N], which gives the gradient of ws.linear's input.
private: true
include: [gemm, mx4, weight_only]
kernel: {header: training/input_gradient.h, function: "ws::training::input_gradient"}
reference: warpsmith._families.training.reference.input_gradient
cost: warpsmith._families.training.cost.input_gradient

inputs:
  grad: {dtype: dtype, shape: [M..., K]}
  N: {type: int}
  coding: {type: axis}
  weight: {dtype: uint8, shape: [weight_bytes...]}
  scales: {dtype: float32, shape: [scale_count...], align: 1, optional: true, doc: Those that lie apart from the codes.}
  in_blocks: {type: bool, default: false}
  offsets: {dtype: int32, shape: [groups], align: 1, optional: true}
sizes:
  E: max(groups, 1)
  row_bytes: >  # of a panel
    132 if coding == fp8 else 80 if coding == int4_g32 else 68 if coding in [int4, mxfp4] else 72
  matrix_bytes: >
    K * N if coding in [e4m3fn, e4m3fnuz] else ceil_div(K, panel_rows) * ceil_div(N, panel_depth) * panel_rows * row_bytes
checks:
  - {rule: "N >= 0 and max(max(M, E), max(N, K)) < 1073741824", why: each size must be below 2^30}
  - {rule: weight_bytes == E * matrix_bytes, why: the weight must have K rows of N for each group}
  - rule: >
      scale_count == E * ceil_div(K, scale_block) * ceil_div(N, scale_block) if in_blocks
      else scale_count <= 1 or scale_count == E or scale_count == E * K
    why: the scales must cover blocks, the tensor, groups or rows
outputs:
  y: {dtype: dtype, shape: [M..., N]}

axes:
  coding:    {bind: module, values: [int4, int4_g64, int4_g32, nvfp4, fp8, mxfp4, e4m3fn, e4m3fnuz]}
  dtype:     {bind: module, values: [bfloat16, float16]}
  warp_size: {bind: module, values: [32, 64]}
tiles:
  - {engine: wgmma_swapped, tile_m: 128, tile_n: 256, smem_tier: 227KiB, cluster_m: 1, cluster_n: 1, splits: [1, 2, 4]}
  - {engine: wgmma_swapped, tile_m: 64,  tile_n: 256, smem_tier: 227KiB, cluster_m: 1, cluster_n: 1, splits: [1, 2, 4, 8]}
  - {engine: mma,           tile_m: 128, tile_n: 128, smem_tier: 96KiB,  cluster_m: 1, cluster_n: 1, splits: [1, 4]}
  - {engine: mma,           tile_m: 128, tile_n: 128, smem_tier: 48KiB,  cluster_m: 1, cluster_n: 1, splits: [1, 4]}
  - {engine: plain,         tile_m: 64,  tile_n: 64,  smem_tier: 24KiB,  cluster_m: 1, cluster_n: 1, splits: [1, 4]}
require:
  - {rule: engine != wgmma_swapped or (wgmma in target.features and coding != e4m3fnuz), why: "only Hopper has wgmma, and only for the OCP format"}
  - rule: engine == wgmma_swapped or (engine == mma) == (target.backend == cuda or mfma in target.features)
    why: the GPU's matrix instruction comes first
  - {rule: smem_tier != 48KiB or target.smem_per_block < 96KiB, why: two stages hide the decoding}
  - rule: engine != wgmma_swapped or (K > 0 and K % 8 == 0 and (coding != e4m3fn or N % 16 == 0))
    why: TMA needs rows that start on 16 bytes
  - {rule: splits == 1 or (K >= panel_depth * splits and M * N <= 16777216), why: each split needs a step and scratch}
