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
    doc: For a GEMM of M x N x K. A spec that takes it includes gemm too.
    sizes:
      k_blocks: ceil_div(K, scale_block)
      n_blocks: ceil_div(N, scale_block)
      straddled: 0 if K % 128 == 0 else 1 if K % 32 == 0 else 2  # rows start inside cache lines, and inside their sectors
    checks:
      - {rule: "max(M, max(N, K)) < 1073741824", why: each size must be below 2^30}
    axes:
      dtype:     {bind: module, values: [float8_e4m3fn, float8_e4m3fnuz]}
      warp_size: {bind: module, values: [32, 64]}
    tiles:
      - {engine: wgmma,          tile_m: 128, tile_n: 256, smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 128, tile_n: 256, smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [2, 4]}
      - {engine: wgmma,          tile_m: 128, tile_n: 192, smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 128, tile_n: 192, smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [2, 4]}
      - {engine: wgmma,          tile_m: 128, tile_n: 160, smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 128, tile_n: 160, smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [2, 4]}
      - {engine: wgmma,          tile_m: 128, tile_n: 128, smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 128, tile_n: 128, smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [2, 3, 4]}
      - {engine: wgmma,          tile_m: 128, tile_n: 96,  smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 128, tile_n: 64,  smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 128, tile_n: 64,  smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [2, 3, 4]}
      - {engine: wgmma,          tile_m: 64,  tile_n: 128, smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 64,  tile_n: 128, smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [2, 3, 4, 8]}
      - {engine: wgmma,          tile_m: 64,  tile_n: 64,  smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 64,  tile_n: 64,  smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [2, 3, 4, 8]}
      - {engine: wgmma,          tile_m: 64,  tile_n: 32,  smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 64,  tile_n: 32,  smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [2, 3, 4, 8]}
      - {engine: mma,            tile_m: 128, tile_n: 128, smem_tier: 96KiB,  cluster_m: 1,      cluster_n: 1,      splits: 1}
      - {engine: mma,            tile_m: 128, tile_n: 128, smem_tier: 48KiB,  cluster_m: 1,      cluster_n: 1,      splits: 1}
      - {engine: mma,            tile_m: 16,  tile_n: 128, smem_tier: 24KiB,  cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 4, 8]}
      - {engine: mma16,          tile_m: 128, tile_n: 128, smem_tier: 96KiB,  cluster_m: 1,      cluster_n: 1,      splits: 1}
      - {engine: mma16,          tile_m: 128, tile_n: 128, smem_tier: 48KiB,  cluster_m: 1,      cluster_n: 1,      splits: 1}
      - {engine: mma16,          tile_m: 16,  tile_n: 128, smem_tier: 24KiB,  cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 4, 8]}
      - {engine: plain,          tile_m: 64,  tile_n: 64,  smem_tier: 24KiB,  cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 4, 8]}
    require:
      - rule: engine != wgmma or (wgmma in target.features and dtype == float8_e4m3fn)
        why: only Hopper has wgmma, and only for the OCP format
      - rule: engine != mma or (fp8 if dtype == float8_e4m3fn else fp8_fnuz) in target.features
        why: the GPU needs a matrix instruction for this format
      - {rule: engine != mma or smem_tier != 96KiB or wgmma not in target.features, why: that mainloop would spill on Hopper}
      - {rule: engine != mma16 or target.backend == cuda, why: the float16 instruction is NVIDIA's}
      - {rule: engine != plain or target.backend == hip, why: every NVIDIA GPU has something faster}
      - {rule: engine != wgmma or (K % 16 == 0 and K > 0), why: TMA needs rows that start on 16 bytes}
      - {rule: splits == 1 or (K >= step_bytes * splits and M * N <= 16777216), why: each split needs a step and scratch}
