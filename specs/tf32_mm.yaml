# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: tf32_mm
doc: A float32 GEMM on TF32 units, for ws.mm, which picks the precision.
private: true
include: [gemm, tf32]
kernel: {header: tf32/matmul.h, function: "ws::tf32::matmul"}
reference: warpsmith._families.tf32.reference.matmul
cost: warpsmith._families.tf32.cost.microseconds

inputs:
  a: {dtype: float32, shape: [M, K], layout: matrix}
  b: {dtype: float32, shape: [K, N], layout: matrix}
  bias: {dtype: float32, shape: [N], align: 1, optional: true}
options:
  precision: {type: axis, default: tf32}
sizes:
  transpose_b: 1 if b_transposed or N == 1 else 0  # a single column lies the same either way
  b_pitch: K if transpose_b else N
  straddled: 0 if K % 32 == 0 else 1 if K % 8 == 0 else 2  # rows start inside cache lines, and inside their sectors
  # How many copies of each operand wgmma needs.
  a_copies: 1 if a_transposed or K % 4 != 0 else 0
  b_copies: 2 if precision == tf32x3 else 1 if not transpose_b or K % 4 != 0 else 0
  swapped_copies: 2 if precision == tf32x3 else a_copies  # of a, if b goes through registers
checks:
  - {rule: M < 1073741824 and N < 1073741824 and K < 1073741824, why: each size must be below 2^30}
outputs:
  c: {dtype: float32, shape: [M, N]}

axes:
  precision: {bind: module, values: [tf32, tf32x3]}
  warp_size: {bind: module, values: [32, 64]}
  splits:    {bind: call,   values: [1, 2, 4, 8, 16, 32]}
tiles:
  - {engine: wgmma, tile_m: 128, tile_n: 256, stages: 4, cluster_m: 2, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 128, tile_n: 192, stages: 5, cluster_m: 2, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 128, tile_n: 128, stages: 4, cluster_m: 2, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 128, tile_n: 128, stages: 4, cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 128, tile_n: 96,  stages: 5, cluster_m: 2, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 128, tile_n: 64,  stages: 6, cluster_m: 1, cluster_n: 2, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 128, tile_n: 64,  stages: 6, cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 64,  tile_n: 64,  stages: 8, cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma, tile_m: 64,  tile_n: 32,  stages: 12, cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma_swapped, tile_m: 256, tile_n: 128, stages: 4,  cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma_swapped, tile_m: 192, tile_n: 128, stages: 5,  cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma_swapped, tile_m: 128, tile_n: 128, stages: 4,  cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma_swapped, tile_m: 64,  tile_n: 128, stages: 6,  cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma_swapped, tile_m: 32,  tile_n: 64,  stages: 12, cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: wgmma_swapped, tile_m: 16,  tile_n: 128, stages: 10, cluster_m: 1, cluster_n: 1, smem_tier: 227KiB}
  - {engine: mma,   tile_m: 128, tile_n: 256, stages: 2, cluster_m: 1, cluster_n: 1, smem_tier: 112KiB}
  - {engine: mma,   tile_m: 128, tile_n: 128, stages: 2, cluster_m: 1, cluster_n: 1, smem_tier: 96KiB}
  - {engine: mma,   tile_m: 128, tile_n: 128, stages: 1, cluster_m: 1, cluster_n: 1, smem_tier: 48KiB}
  - {engine: mma,   tile_m: 64,  tile_n: 64,  stages: 1, cluster_m: 1, cluster_n: 1, smem_tier: 24KiB}
  - {engine: plain, tile_m: 64,  tile_n: 64,  stages: 1, cluster_m: 1, cluster_n: 1, smem_tier: 24KiB}
  - {engine: plain, tile_m: 16,  tile_n: 128, stages: 1, cluster_m: 1, cluster_n: 1, smem_tier: 24KiB}
require:
  - {rule: tf32 in target.features, why: the GPU needs TF32 units}
  - {rule: engine == mma or engine == plain or wgmma in target.features, why: only Hopper has wgmma}
  - {rule: precision == tf32 or (tile_m if engine == wgmma_swapped else tile_n) * stages <= 512, why: two planes must fit}
  - {rule: precision == tf32 or tile_n <= 128, why: three products need registers for their parts}
  - {rule: precision == tf32x3 or tile_n != 96, why: one product gains too little from this tile to build it}
  - {rule: engine != plain or precision == tf32x3, why: plain arithmetic stands in for three products}
  - rule: (engine == plain) == (precision == tf32x3 and (K < 48 or min(M, N) <= 8))
    why: on such thin products, cuBLAS's error falls below what three products leave
  - {rule: engine == mma or engine == plain or K > 0, why: TMA needs something to copy}
  - rule: engine != wgmma_swapped or (b_pitch % 4 == 0 and b_copies > 0)
    why: this engine is for a b that would need repacking, and whose rows start on 16 bytes
  - {rule: splits == 1 or (4 * K >= step_bytes * splits and M * N <= 16777216), why: each split needs a step and scratch}
  - rule: >
      ((engine == mma or engine == plain) and splits == 1) or
      (a_copies * M + b_copies * N if engine == wgmma else swapped_copies * M if engine == wgmma_swapped else 0)
      * ceil_div(K, 4) * 4 + (splits * M * N if splits > 1 else 0) <= 2 * (M + N) * K - 384
    why: scratch memory, with its padding, stays within twice the inputs' size
  - {rule: "splits * ceil_div(M, tile_m) * ceil_div(N, tile_n) < 268435456", why: tiles are counted in 32 bits}
