# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: dense_linear
doc: Dense or ragged rows times a weight of their own dtype, for ws.linear.
private: true
include: [gemm]
kernel: {header: gemm/dense.h, function: "ws::gemm::linear"}
reference: warpsmith._families.gemm.reference.linear

inputs:
  x: {dtype: dtype, shape: [M..., K]}
  weight: {dtype: dtype, shape: [E..., weight_rows, weight_columns]}
  b_layout: {type: axis, doc: "With n_major, the weight is given transposed."}
  bias: {dtype: [bfloat16, float16, float32], shape: [E..., N], align: 1, optional: true}
  offsets: {dtype: int32, shape: [E], align: 1, optional: true, broadcast: true}
  activation: {type: int, default: 0, doc: A value of the enum Activation.}
  gated: {type: axis, default: false}
  limit: {type: float, default: .inf}
  residual: {dtype: dtype, shape: [M..., "N // 2 if gated else N"], optional: true}
sizes:
  N: weight_rows if b_layout == k_major else weight_columns
  columns: weight_columns if b_layout == k_major else weight_rows
checks:
  - {rule: K == columns, why: the inner sizes must agree, message: "x has shape {x}; expected [..., {columns}], to go with weight"}
  - {rule: not gated or N % 2 == 0, why: a gated weight has two halves, message: "weight has {N} rows; expected an even number, as it is gated"}
  - {rule: 1 <= E < 1073741824 if offsets_rank == 1 else E == 1, why: "there must be one group, or with offsets 1 to 2^30 - 1"}
outputs:
  y: {dtype: dtype, shape: [M..., "N // 2 if gated else N"]}

axes:
  b_layout: {bind: module, values: [k_major, n_major]}
  gated:    {bind: module, values: [false, true]}
tile_set: DenseTiles
require:
  - {rule: "not gated or b_layout == k_major or engine in [mma, plain] or tile_n % 128 == 0", why: each half of a tile is whole boxes}
