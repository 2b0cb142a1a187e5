# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: dense_moe
doc: A mixture-of-experts layer on weights of x's dtype, for ws.moe.
private: true
include: [gemm, moe]
kernel: {header: moe/dense.h, function: "ws::moe::dense_layer"}
reference: warpsmith._families.moe.reference.dense_layer
cost: warpsmith._families.moe.cost.dense

inputs:
  x: {dtype: dtype, shape: [tokens, H]}
  H: {type: int}
  inner: {type: int}
  up: {dtype: dtype, shape: [E, "up_rows if b_layout == k_major else H", "H if b_layout == k_major else up_rows"]}
  down: {dtype: dtype, shape: [E, "H if b_layout == k_major else inner", "inner if b_layout == k_major else H"]}
  b_layout: {type: axis, doc: "With n_major, both weights are given transposed."}
  layer: {group: Layer}
outputs:
  y: {dtype: dtype, shape: [tokens, H]}

axes:
  b_layout: {bind: module, values: [k_major, n_major]}
tile_set: DenseTiles
require:
  - rule: >
      engine in [mma, plain] or
      (engine == wgmma and cluster_m == 1 and tile_m <= 128 and tile_n in [128, 256])
    why: the other tiles gain experts too little
  - {rule: "engine in [mma, plain] or alignment % 8 == 0", why: TMA needs rows that start on 16 bytes}
  - {rule: "splits == 1 or engine in [wgmma, wgmma_swapped]", why: a second pass would cost more launches than it saves}
