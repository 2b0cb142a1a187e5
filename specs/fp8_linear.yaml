# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: fp8_linear
doc: Quantise dense or ragged rows, and multiply them by an FP8 weight, for ws.linear.
private: true
include: [gemm, fp8]
kernel: {header: fp8/linear.h, function: "ws::fp8::linear"}
reference: warpsmith._families.fp8.reference.linear
cost: warpsmith._families.fp8.cost.ragged_microseconds

inputs:
  x: {dtype: out_dtype, shape: [M..., K], layout: rows}
  weight: {dtype: dtype, shape: [E..., N, columns]}
  scales: {dtype: float32, shape: [scale_count...], align: 1}
  accumulation: {type: axis}
  bias: {dtype: [bfloat16, float16, float32], shape: [E..., N], align: 1, optional: true}
  offsets: {dtype: int32, shape: [E], align: 1, optional: true, broadcast: true}
checks:
  - {rule: K == columns, why: the inner sizes must agree, message: "x has shape {x}; expected [..., {columns}], to go with weight"}
  - rule: >
      scale_count == E * n_blocks * k_blocks if accumulation == block_scaled
      else scale_count == 1 or scale_count == E or scale_count == E * N
    why: the weight's scales must cover blocks, the tensor, groups or rows
  - {rule: accumulation != block_scaled or M * k_blocks < 536870912, why: x must have fewer than 2^29 blocks of 128}
outputs:
  y: {dtype: out_dtype, shape: [M..., N]}

axes:
  accumulation: {bind: module, values: [promoted, block_scaled]}
  out_dtype:    {bind: module, values: [bfloat16, float16]}
tile_set: Fp8Tiles
