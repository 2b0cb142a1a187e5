# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: f8f8bf16_rowwise_batched
doc: |
  A batch of FP8 matrix products with a scale for each row of both operands, rounded once to bfloat16.

  y[b, m, n] = x_scale[b, m] * w_scale[b, n] * sum(xq[b, m] * wq[b, n]) + bias[b, n]
include: [gemm]
kernel: {header: fp8/matmul.h, function: "ws::fp8::rowwise_batched"}
reference: warpsmith._families.fp8.reference.rowwise_batched
cost: warpsmith._families.fp8.cost.microseconds

inputs:
  xq: {dtype: dtype, shape: [B, M, K], doc: The activations.}
  wq: {dtype: dtype, shape: [B, N, K], doc: The weights.}
  x_scale: {dtype: float32, shape: [B, M], align: 1}
  w_scale: {dtype: float32, shape: [B, N], align: 1}
  bias: {dtype: bias_dtype, shape: [B, N], align: 1, optional: true, broadcast: true, doc: "Or [N], for all batches."}
  use_fast_accum: {type: axis, default: true, doc: "Leave the whole sum to Hopper's FP8 units, which keep about 14 bits."}
  output: {type: out}
options:
  valid_rows: {dtype: int32, shape: [B], align: 1, optional: true, doc: Rows from this count on come out as zeros.}
checks:
  - {rule: "max(max(B, M), max(N, K)) < 1073741824", why: each size must be below 2^30}
outputs:
  y: {dtype: bfloat16, shape: [B, M, N]}

axes:
  dtype:          {bind: module, values: [float8_e4m3fn, float8_e4m3fnuz]}
  warp_size:      {bind: module, values: [32, 64]}
  use_fast_accum: {bind: call,   values: [true, false]}
  bias_dtype:     {bind: call,   values: [float32, bfloat16]}
  splits:         {bind: call,   values: [1, 2, 4, 8]}
tiles:
  - {engine: wgmma, tile_m: 128, tile_n: 256, stages: 4,  cluster_m: 2, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 128, tile_n: 256, stages: 4,  cluster_m: 1, cluster_n: 2, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 128, tile_n: 128, stages: 6,  cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 64,  tile_n: 128, stages: 5,  cluster_m: 1, cluster_n: 1, smem_tier: 144KiB}
  - {engine: wgmma, tile_m: 64,  tile_n: 64,  stages: 12, cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: mma,   tile_m: 128, tile_n: 128, stages: 1,  cluster_m: 1, cluster_n: 1, smem_tier: 48KiB}
  - {engine: mma,   tile_m: 16,  tile_n: 128, stages: 1,  cluster_m: 1, cluster_n: 1, smem_tier: 24KiB}
  - {engine: mma16, tile_m: 128, tile_n: 128, stages: 1,  cluster_m: 1, cluster_n: 1, smem_tier: 48KiB}
  - {engine: mma16, tile_m: 16,  tile_n: 128, stages: 1,  cluster_m: 1, cluster_n: 1, smem_tier: 24KiB}
  - {engine: plain, tile_m: 64,  tile_n: 64,  stages: 1,  cluster_m: 1, cluster_n: 1, smem_tier: 24KiB}
require:
  - rule: engine != wgmma or (wgmma in target.features and dtype == float8_e4m3fn)
    why: only Hopper has wgmma, and only for the OCP format
  - rule: engine != mma or (fp8 if dtype == float8_e4m3fn else fp8_fnuz) in target.features
    why: the GPU needs a matrix instruction for this format
  - {rule: engine != mma16 or target.backend == cuda, why: the float16 instruction is NVIDIA's}
  - {rule: engine != plain or target.backend == hip, why: every NVIDIA GPU has something faster}
  - {rule: splits == 1 or (tile_m <= 64 and tile_n <= 128), why: a product that needs large tiles has enough of them}
  - {rule: engine != wgmma or (K % 16 == 0 and K > 0), why: TMA needs rows that start on 16 bytes}
  - {rule: splits == 1 or (K >= step_bytes * splits and B * M * N <= 16777216), why: each split needs a step and scratch}
  - {rule: "B * splits * ceil_div(M, tile_m) * ceil_div(N, tile_n) < 268435456", why: tiles are counted in 32 bits}
