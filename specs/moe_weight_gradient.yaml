# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: moe_weight_gradient
doc: For each group, the transpose of its rows of a times its rows of b. A group without rows gets zeros.
private: true
include: [gemm]
kernel: {header: training/weight_gradient.h, function: "ws::training::weight_gradient"}
reference: warpsmith._families.training.reference.weight_gradient
cost: warpsmith._families.training.cost.weight_gradient

inputs:
  a: {dtype: dtype, shape: [K, M]}
  b: {dtype: dtype, shape: [K, N]}
  offsets: {dtype: int32, shape: [E], align: 1}
checks:
  - {rule: E >= 1 and E < 1073741824, why: "there must be a group, and fewer than 2^30"}
outputs:
  y: {dtype: dtype, shape: [E, M, N]}

axes:
  a_layout: {bind: module, values: [m_major]}
  b_layout: {bind: module, values: [n_major]}
tile_set: DenseTiles
require:
  - rule: >
      splits == 1 and (tile_m == 128 and tile_n in [128, 256] and engine == wgmma or
      tile_m == 128 and engine == mma or engine == plain)
    why: the other tiles gain training too little
