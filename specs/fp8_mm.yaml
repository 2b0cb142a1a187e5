# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: fp8_mm
doc: An FP8 GEMM of dense or ragged rows, for ws.fp8_mm, which reads from each scale's shape what it covers.
private: true
include: [gemm, fp8]
kernel: {header: fp8/matmul.h, function: "ws::fp8::matmul"}
reference: warpsmith._families.fp8.reference.matmul
cost: warpsmith._families.fp8.cost.ragged

inputs:
  xq: {dtype: dtype, shape: [M..., K]}
  wq: {dtype: dtype, shape: [E..., N, K]}
  x_scale: {dtype: float32, shape: [x_rows..., x_columns], align: 1, layout: any}
  w_scale: {dtype: float32, shape: [w_scales...], align: 1}
  x_blocks: {type: bool}
  w_blocks: {type: bool}
  accumulation: {type: axis}
  out_dtype: {type: axis}
  bias: {dtype: [bfloat16, float16, float32], shape: [E..., N], align: 1, optional: true}
  offsets: {dtype: int32, shape: [E], align: 1, optional: true, broadcast: true}
checks:
  - rule: (x_rows == M or x_rows == 1) and x_columns == (k_blocks if x_blocks else 1)
    why: x_scale must cover blocks, the tensor or rows
  - rule: w_scales == E * n_blocks * k_blocks if w_blocks else w_scales == 1 or w_scales == E or w_scales == E * N
    why: w_scale must cover blocks, the tensor, groups or rows
  - {rule: accumulation == block_scaled or not (x_blocks or w_blocks), why: block scales weigh each step}
  - {rule: 1 <= E < 1073741824 if offsets_rank == 1 else E == 1, why: "there must be one group, or with offsets 1 to 2^30 - 1"}
outputs:
  y: {dtype: out_dtype, shape: [M..., N]}

axes:
  accumulation: {bind: module, values: [promoted, fast, block_scaled]}
  out_dtype:    {bind: module, values: [bfloat16, float16, float32]}
tile_set: Fp8Tiles
