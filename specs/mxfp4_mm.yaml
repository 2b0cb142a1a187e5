# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: mxfp4_mm
doc: Dense or ragged rows times the panels of an MXFP4 weight, for ws.linear.
private: true
include: [gemm, mx4]
kernel: {header: mx4/matmul.h, function: "ws::mx4::matmul"}
reference: warpsmith._families.mx4.reference.matmul
cost: warpsmith._families.mx4.cost.ragged

inputs:
  x: {dtype: dtype, shape: [M..., K]}
  N: {type: int}
  columns: {type: int}
  weight: {dtype: uint8, shape: [E..., "ceil_div(N, panel_rows)", "ceil_div(columns, panel_depth)", panel_bytes]}
  bias: {dtype: [bfloat16, float16, float32], shape: [E..., N], align: 1, optional: true}
  offsets: {dtype: int32, shape: [E], align: 1, optional: true, broadcast: true}
  activation: {type: int, default: 0, doc: A value of the enum Activation.}
  gated: {type: axis, default: false}
  limit: {type: float, default: .inf}
  residual: {dtype: dtype, shape: [M..., "N // 2 if gated else N"], optional: true}
checks:
  - {rule: K == columns, why: the inner sizes must agree, message: "x has shape {x}; expected [..., {columns}], to go with weight"}
  - {rule: K % scale_group == 0, why: a row is whole groups}
  - {rule: not gated or N % 2 == 0, why: a gated weight has two halves, message: "weight has {N} rows; expected an even number, as it is gated"}
  - {rule: 1 <= E < 1073741824 if offsets_rank == 1 else E == 1, why: "there must be one group, or with offsets 1 to 2^30 - 1"}
outputs:
  y: {dtype: dtype, shape: [M..., "N // 2 if gated else N"]}

axes:
  gated: {bind: module, values: [false, true]}
tile_set: PackedTiles
require:
  - {rule: "smem_tier != 56KiB and (tile_m != 32 or tile_n != 128)", why: these tiles were timed for other formats}
  - {rule: not gated or dtype == bfloat16 or tile_n < 256, why: that mainloop would spill}
