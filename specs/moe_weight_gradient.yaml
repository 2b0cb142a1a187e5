# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: moe_weight_gradient
doc: For each group, the transpose of its rows of a times its rows of b. A group without rows gets zeros.
private: true
include: [gemm]
kernel: {header: gemm/gathered.h, function: "ws::gemm::weight_gradients"}
reference: warpsmith._families.training.reference.weight_gradient
cost: warpsmith._families.training.cost.weight_gradient

inputs:
  a: {dtype: dtype, shape: [a_rows, M]}
  b: {dtype: dtype, shape: [b_rows, N]}
  offsets: {dtype: int32, shape: [E], align: 1}
  gathered: {type: axis, default: neither}
  picks: {dtype: int32, shape: [pick_count], align: 1, optional: true, doc: The gathered operand's row for each of the other's.}
sizes:
  K: b_rows if gathered == a else a_rows
checks:
  - rule: "a_rows == b_rows if gathered == neither else pick_count == K and min(a_rows, b_rows) >= min(K, 1)"
    why: each row of one operand needs a row of the other
  - {rule: "E >= 1 and max(E, max(a_rows, b_rows)) < 1073741824", why: "there must be a group, and each size must be below 2^30"}
outputs:
  y: {dtype: dtype, shape: [E, M, N]}

axes:
  gathered: {bind: module, values: [neither, a, b]}
  a_layout: {bind: module, values: [m_major]}
  b_layout: {bind: module, values: [n_major]}
tile_set: DenseTiles
require:
  - rule: >
      splits == 1 and (tile_m == 128 and tile_n in [128, 256] and engine == wgmma or
      tile_m == 128 and engine == mma or engine == plain)
    why: the other tiles gain training too little
  - {rule: (gathered != a or cluster_n == 1) and (gathered != b or cluster_m == 1), why: gathered rows cannot be multicast}
