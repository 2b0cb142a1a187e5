# yaml-language-server: $schema=../generated/spec.schema.json
schema: 1
op: fp8_mm
doc: An FP8 product of dense or ragged rows, for ws.fp8_mm, which reads from each scale's shape what it covers.
private: true
include: [gemm]
kernel: {header: fp8/matmul.h, function: "ws::fp8::matmul"}
reference: warpsmith._families.fp8.reference.matmul
cost: warpsmith._families.fp8.cost.ragged_microseconds

inputs:
  xq: {dtype: dtype, shape: [M..., K]}
  wq: {dtype: dtype, shape: [E..., N, K]}
  x_scale: {dtype: float32, shape: [x_rows..., x_columns], align: 1, layout: any}
  w_scale: {dtype: float32, shape: [w_scales...], align: 1}
  # Two arguments in place of an axis, which would triple the variants.
  bias: {dtype: out_dtype, shape: [E..., N], align: 1, optional: true}
  wide_bias: {dtype: float32, shape: [E..., N], align: 1, optional: true}
  offsets: {dtype: int32, shape: [E], align: 1, optional: true, broadcast: true}
options:
  x_blocks: {type: bool, default: false}
  w_blocks: {type: bool, default: false}
  accumulation: {type: axis, default: promoted}
  out_dtype: {type: axis, default: bfloat16}
sizes:
  k_blocks: ceil_div(K, scale_block)
  n_blocks: ceil_div(N, scale_block)
  straddled: 0 if K % 128 == 0 else 1 if K % 32 == 0 else 2  # rows start inside cache lines, and inside their sectors
checks:
  - {rule: "max(max(E, M), max(N, K)) < 1073741824", why: each size must be below 2^30}
  - {rule: E >= 1 if offsets_rank == 1 else E == 1, why: "there must be one group, or with offsets at least one"}
  - rule: (x_rows == M or x_rows == 1) and x_columns == (k_blocks if x_blocks else 1)
    why: x_scale covers blocks, the tensor or rows
  - rule: w_scales == E * n_blocks * k_blocks if w_blocks else w_scales == 1 or w_scales == E or w_scales == E * N
    why: w_scale covers blocks, the tensor, groups or rows
  - {rule: accumulation == block_scaled or not (x_blocks or w_blocks), why: block scales weigh each step}
outputs:
  y: {dtype: out_dtype, shape: [M..., N]}

axes:
  dtype:        {bind: module, values: [float8_e4m3fn, float8_e4m3fnuz]}
  accumulation: {bind: module, values: [promoted, fast, block_scaled]}
  out_dtype:    {bind: module, values: [bfloat16, float16, float32]}
  warp_size:    {bind: module, values: [32, 64]}
  splits:       {bind: call,   values: [1, 2, 4, 8]}
tiles:
  - {engine: wgmma, tile_m: 128, tile_n: 256, cluster_m: 2, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 128, tile_n: 256, cluster_m: 1, cluster_n: 2, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 128, tile_n: 128, cluster_m: 2, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 128, tile_n: 128, cluster_m: 1, cluster_n: 2, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 64,  tile_n: 128, cluster_m: 2, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 64,  tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 64,  tile_n: 64,  cluster_m: 2, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 64,  tile_n: 64,  cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: mma,   tile_m: 128, tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 96KiB}
  - {engine: mma,   tile_m: 128, tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 48KiB}
  - {engine: mma,   tile_m: 16,  tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 24KiB}
  - {engine: mma16, tile_m: 128, tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 96KiB}
  - {engine: mma16, tile_m: 128, tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 48KiB}
  - {engine: mma16, tile_m: 16,  tile_n: 128, cluster_m: 1, cluster_n: 1, smem_tier: 24KiB}
  - {engine: plain, tile_m: 64,  tile_n: 64,  cluster_m: 1, cluster_n: 1, smem_tier: 24KiB}
require:
  - rule: engine != wgmma or (wgmma in target.features and dtype == float8_e4m3fn)
    why: only Hopper has wgmma, and only for the OCP format
  - rule: engine != mma or (fp8 if dtype == float8_e4m3fn else fp8_fnuz) in target.features
    why: the GPU needs a matrix instruction for this format
  - {rule: engine != mma16 or target.backend == cuda, why: the float16 instruction is NVIDIA's}
  - {rule: engine != plain or target.backend == hip, why: every NVIDIA GPU has something faster}
  - {rule: splits == 1 or (tile_m <= 64 and tile_n <= 128), why: a product that needs large tiles has enough of them}
  - {rule: splits == 1 or tile_n >= 64 * cluster_m, why: the smallest pair is there to do without splits}
  - {rule: engine != wgmma or (K % 16 == 0 and K > 0), why: TMA needs rows that start on 16 bytes}
  - {rule: splits == 1 or offsets_rank == 0, why: the pass that adds the splits does not know a row's group}
  - {rule: splits == 1 or (K >= step_bytes * splits and M * N <= 16777216), why: each split needs a step and scratch}
  - {rule: "splits * (M // tile_m + E) * ceil_div(N, tile_n) < 268435456", why: tiles are counted in 32 bits}
