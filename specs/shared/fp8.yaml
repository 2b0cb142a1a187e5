# yaml-language-server: $schema=../../generated/shared.schema.json
schema: 2
namespace: ws::fp8
constants:
  held_pieces: 4  # of a row, that each thread keeps in registers; a longer row's others are read twice
enums:
  Accumulation:
    - fast  # Hopper's FP8 tensor cores keep the whole sum. The tiled kernel promotes all the same
    - promoted  # each step along K is added to float32 accumulators
    - block_scaled  # each step is multiplied by its block scales first

tile_sets:
  Fp8Tiles:
    doc: For a GEMM of M x N x K in E groups. A spec that takes it includes gemm too.
    sizes:
      k_blocks: ceil_div(K, scale_block)
      n_blocks: ceil_div(N, scale_block)
      straddled: 0 if K % 128 == 0 else 1 if K % 32 == 0 else 2  # rows start inside cache lines, and inside their sectors
    checks:
      - {rule: "max(max(E, M), max(N, K)) < 1073741824", why: each size must be below 2^30}
      - {rule: E >= 1 if offsets_rank == 1 else E == 1, why: "there must be one group, or with offsets at least one"}
    axes:
      dtype:     {bind: module, values: [float8_e4m3fn, float8_e4m3fnuz]}
      warp_size: {bind: module, values: [32, 64]}
      splits:    {bind: call,   values: [1, 2, 4, 8]}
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
      - {rule: splits == 1 or (tile_m <= 64 and tile_n <= 128), why: a GEMM that suits large tiles fills the SMs without split-K}
      - {rule: splits == 1 or tile_n >= 64 * cluster_m, why: split-K needs tile_n of at least 64 times cluster_m}
      - {rule: engine != wgmma or (K % 16 == 0 and K > 0), why: TMA needs rows that start on 16 bytes}
      - {rule: splits == 1 or offsets_rank == 0, why: the pass that adds the splits does not know a row's group}
      - {rule: splits == 1 or (K >= step_bytes * splits and M * N <= 16777216), why: each split needs a step and scratch}
      - {rule: "splits * (M // tile_m + E) * ceil_div(N, tile_n) < 268435456", why: tiles are counted in 32 bits}
