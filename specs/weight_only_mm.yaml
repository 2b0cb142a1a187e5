# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: weight_only_mm
doc: Dense or ragged rows of 16 bits times the panels of an INT4, NVFP4 or FP8 weight, for ws.linear.
private: true
include: [gemm, mx4, weight_only]
kernel: {header: weight_only/matmul.h, function: "ws::weight_only::matmul"}
reference: warpsmith._families.weight_only.reference.matmul
cost: warpsmith._families.weight_only.cost.ragged

inputs:
  x: {dtype: dtype, shape: [M..., K]}
  N: {type: int}
  columns: {type: int}
  coding: {type: axis}
  weight: {dtype: uint8, shape: [E..., "ceil_div(N, panel_rows)", "ceil_div(columns, panel_depth)", panel_rows * row_bytes]}
  global_scale: {dtype: float32, shape: [global_count...], align: 1, optional: true}
  bias: {dtype: [bfloat16, float16, float32], shape: [E..., N], align: 1, optional: true}
  offsets: {dtype: int32, shape: [E], align: 1, optional: true, broadcast: true}
  activation: {type: int, default: 0, doc: A value of the enum Activation.}
  gated: {type: axis, default: false}
  limit: {type: float, default: .inf}
  residual: {dtype: dtype, shape: [M..., "N // 2 if gated else N"], optional: true}
sizes:
  row_bytes: 132 if coding == fp8 else 80 if coding == int4_g32 else 68 if coding == int4 else 72  # of a panel
checks:
  - {rule: K == columns, why: the inner sizes must agree, message: "x has shape {x}; expected [..., {columns}], to go with weight"}
  - {rule: K % 8 == 0, why: a row of x must be whole 16-byte vectors}
  - {rule: global_count <= 1 or global_count == E or global_count == E * N, why: "global scales must cover the tensor, groups or rows"}
  - {rule: not gated or N % 2 == 0, why: a gated weight has two halves, message: "weight has {N} rows; expected an even number, as it is gated"}
  - {rule: 1 <= E < 1073741824 if offsets_rank == 1 else E == 1, why: "there must be one group, or with offsets 1 to 2^30 - 1"}
outputs:
  y: {dtype: dtype, shape: [M..., "N // 2 if gated else N"]}

axes:
  coding: {bind: module, values: [int4, int4_g64, int4_g32, nvfp4, fp8]}
  gated:  {bind: module, values: [false, true]}
tile_set: PackedTiles
require:
  - {rule: "(tile_m != 16 or smem_tier != 112KiB) and (smem_tier != 56KiB or coding == int4)", why: the mainloop would spill}
  - {rule: "not gated or engine != wgmma_swapped or tile_m in [16, 64, 128]", why: the other tiles gain a gated layer too little}
