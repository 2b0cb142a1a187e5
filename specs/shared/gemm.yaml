# yaml-language-server: $schema=../../generated/shared.schema.json
schema: 2
namespace: ws::gemm
constants:
  step_bytes: 128  # of each operand's row, that a block holds at a time
  scale_block: 128  # the side of the blocks that block scales cover
  # Packed weights are held in panels: see gemm/decoding/panels.h.
  panel_rows: 64
  panel_depth: 128
enums:
  Engine:
    - wgmma  # Hopper's pipeline
    - wgmma_swapped  # the same, with the operands swapped
    - mma  # the tiled kernel, on the GPU's own MMA instruction for the dtype
    - mma16  # the tiled kernel, on the float16 MMA instruction
    - plain  # the tiled kernel, without tensor cores
    - wgmma_pingpong  # Hopper's pipeline, in which one warpgroup's epilogue runs beside the other's mainloop
  ALayout: [k_major, m_major]  # the dimension whose elements are neighbours in memory
  BLayout: [k_major, n_major]
  Activation: [none, relu, relu2, silu, gelu, gelu_tanh, gpt_oss]

tile_sets:
  DenseTiles:
    doc: For a GEMM of M x N x K in bfloat16 or float16.
    cost: warpsmith._families.gemm.cost.dense
    sizes:
      straddled: 0 if K % 64 == 0 else 1 if K % 16 == 0 else 2  # rows start inside cache lines, and inside their sectors
    checks:
      - {rule: "max(M, max(N, K)) < 1073741824", why: each size must be below 2^30}
    axes:
      dtype:     {bind: module, values: [bfloat16, float16]}
      a_layout:  {bind: module, values: [k_major]}
      b_layout:  {bind: module, values: [k_major]}
      warp_size: {bind: module, values: [32, 64]}
    tiles:
      - {engine: wgmma_pingpong, tile_m: 128, tile_n: 128, smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 128, tile_n: 256, smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 128, tile_n: 256, smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [2, 3, 4]}
      - {engine: wgmma,          tile_m: 128, tile_n: 224, smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 128, tile_n: 192, smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 128, tile_n: 192, smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [2, 3, 4]}
      - {engine: wgmma,          tile_m: 128, tile_n: 160, smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 128, tile_n: 128, smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 128, tile_n: 128, smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [2, 3, 4]}
      - {engine: wgmma,          tile_m: 128, tile_n: 96,  smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 128, tile_n: 96,  smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [2, 3, 4]}
      - {engine: wgmma,          tile_m: 128, tile_n: 64,  smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 128, tile_n: 64,  smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [2, 3, 4, 5, 6, 8]}
      - {engine: wgmma,          tile_m: 192, tile_n: 128, smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 192, tile_n: 128, smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [2, 3, 4]}
      - {engine: wgmma,          tile_m: 192, tile_n: 176, smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 192, tile_n: 64,  smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      # Clusters of splits leave SMs idle. These multicast instead, and a second pass adds the splits up.
      - {engine: wgmma,          tile_m: 128, tile_n: 128, smem_tier: 200KiB, cluster_m: 2,      cluster_n: 1,      splits: [2, 4, 8]}
      - {engine: wgmma,          tile_m: 64,  tile_n: 128, smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 64,  tile_n: 128, smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [2, 3, 4, 6, 8]}
      - {engine: wgmma,          tile_m: 64,  tile_n: 64,  smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 64,  tile_n: 64,  smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [2, 3, 4, 6, 8]}
      - {engine: wgmma,          tile_m: 64,  tile_n: 32,  smem_tier: 227KiB, cluster_m: [1, 2], cluster_n: [1, 2], splits: 1}
      - {engine: wgmma,          tile_m: 64,  tile_n: 32,  smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [2, 3, 4, 8]}
      - {engine: mma,            tile_m: 128, tile_n: 128, smem_tier: 96KiB,  cluster_m: 1,      cluster_n: 1,      splits: 1}
      - {engine: mma,            tile_m: 128, tile_n: 128, smem_tier: 48KiB,  cluster_m: 1,      cluster_n: 1,      splits: 1}
      - {engine: mma,            tile_m: 64,  tile_n: 64,  smem_tier: 24KiB,  cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 4, 8]}
      - {engine: mma,            tile_m: 16,  tile_n: 128, smem_tier: 24KiB,  cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 4, 8]}
      - {engine: plain,          tile_m: 64,  tile_n: 64,  smem_tier: 24KiB,  cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 4, 8]}
    require:
      - {rule: "engine in [mma, plain] or wgmma in target.features", why: only Hopper has wgmma}
      - rule: engine not in [mma, plain] or (engine == mma) == (target.backend == cuda or mfma in target.features)
        why: the GPU's matrix instruction comes first
      - {rule: smem_tier != 48KiB or target.smem_per_block < 96KiB, why: two stages hide the loads}
      - {rule: b_layout == k_major or tile_n % 64 == 0, why: an N-major B arrives in boxes of 64 columns}
      - rule: >
          engine in [mma, plain] or
          (K > 0 and (K if a_layout == k_major else M) % 8 == 0 and (K if b_layout == k_major else N) % 8 == 0)
        why: TMA needs rows that start on 16 bytes
      - {rule: splits == 1 or (2 * K >= step_bytes * splits and M * N <= 16777216), why: each split needs a step and scratch}

  PackedTiles:
    doc: For a GEMM of M x N x K whose weights are packed in panels.
    axes:
      dtype:     {bind: module, values: [bfloat16, float16]}
      warp_size: {bind: module, values: [32, 64]}
    checks:
      - {rule: "max(M, max(N, K)) < 1073741824", why: each size must be below 2^30}
    tiles:
      - {engine: wgmma_swapped,  tile_m: 128, tile_n: 256, smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 4]}
      - {engine: wgmma_swapped,  tile_m: 128, tile_n: 128, smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 3, 4]}
      - {engine: wgmma_swapped,  tile_m: 192, tile_n: 128, smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 3, 4]}
      - {engine: wgmma_swapped,  tile_m: 160, tile_n: 192, smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 3, 4]}
      - {engine: wgmma_swapped,  tile_m: 96,  tile_n: 128, smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 3, 4]}
      - {engine: wgmma_swapped,  tile_m: 64,  tile_n: 128, smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 3, 4, 8]}
      - {engine: wgmma_swapped,  tile_m: 48,  tile_n: 128, smem_tier: 227KiB, cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 3, 4]}
      - {engine: wgmma_swapped,  tile_m: 32,  tile_n: 128, smem_tier: 112KiB, cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 3, 4, 6]}
      - {engine: wgmma_swapped,  tile_m: 32,  tile_n: 64,  smem_tier: 112KiB, cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 3, 4, 8]}
      - {engine: wgmma_swapped,  tile_m: 16,  tile_n: 128, smem_tier: 112KiB, cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 3, 4, 5, 6, 8]}
      - {engine: wgmma_swapped,  tile_m: 16,  tile_n: 64,  smem_tier: 74KiB,  cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 3, 4, 6, 8]}
      - {engine: wgmma_swapped,  tile_m: 16,  tile_n: 64,  smem_tier: 56KiB,  cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 3, 4, 6, 8]}
      - {engine: mma,            tile_m: 128, tile_n: 128, smem_tier: 96KiB,  cluster_m: 1,      cluster_n: 1,      splits: 1}
      - {engine: mma,            tile_m: 128, tile_n: 128, smem_tier: 48KiB,  cluster_m: 1,      cluster_n: 1,      splits: 1}
      - {engine: mma,            tile_m: 16,  tile_n: 128, smem_tier: 24KiB,  cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 4, 8]}
      - {engine: plain,          tile_m: 64,  tile_n: 64,  smem_tier: 24KiB,  cluster_m: 1,      cluster_n: 1,      splits: [1, 2, 4, 8]}
    require:
      - {rule: engine != wgmma_swapped or wgmma in target.features, why: only Hopper has wgmma}
      - rule: >
          engine == wgmma_swapped or
          (engine == mma) == (tf32 in target.features or (dtype == bfloat16 and fp8 in target.features))
        why: the matrix units must take bfloat16, or TF32 in place of float16
      - {rule: smem_tier != 48KiB or target.smem_per_block < 96KiB, why: two stages hide the decoding}
      - {rule: tile_n != 192 or dtype == bfloat16, why: three warpgroups have no registers for float16's scaled products}
      - {rule: engine != wgmma_swapped or K > 0, why: TMA needs something to copy}
      - {rule: splits == 1 or (K >= panel_depth * splits and M * N <= 16777216), why: each split needs a step and scratch}
