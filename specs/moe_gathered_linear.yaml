# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: moe_gathered_linear
doc: Ragged rows, each of which is a row of x, times their experts' weights.
private: true
include: [gemm]
kernel: {header: gemm/gathered.h, function: "ws::gemm::gathered_linear"}
reference: warpsmith._families.training.reference.gathered_linear
cost: warpsmith._families.training.cost.gathered_linear

inputs:
  x: {dtype: dtype, shape: [tokens, K]}
  picks: {dtype: int32, shape: [M], align: 1}
  offsets: {dtype: int32, shape: [E], align: 1}
  weight: {dtype: dtype, shape: [E, weight_rows, weight_columns]}
  b_layout: {type: axis, doc: "With n_major, the weight is given transposed."}
  bias: {dtype: [bfloat16, float16, float32], shape: [E, N], align: 1, optional: true}
sizes:
  N: weight_rows if b_layout == k_major else weight_columns
checks:
  - {rule: K == (weight_columns if b_layout == k_major else weight_rows), why: the inner sizes must agree}
  - {rule: "1 <= E < 1073741824 and min(M, 1) <= tokens < 1073741824", why: "there must be 1 to 2^30 - 1 experts, and as many rows to pick from"}
outputs:
  y: {dtype: dtype, shape: [M, N]}

axes:
  b_layout: {bind: module, values: [k_major, n_major]}
tile_set: DenseTiles
require:
  - rule: >
      splits == 1 and (tile_m == 128 and tile_n in [128, 256] and engine == wgmma or
      tile_m == 128 and engine == mma or engine == plain)
    why: the other tiles gain training too little
  - {rule: cluster_n == 1, why: gathered rows cannot be multicast}
