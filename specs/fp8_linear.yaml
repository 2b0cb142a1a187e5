# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: fp8_linear
doc: Quantise dense or ragged rows, and multiply them by an FP8 weight, for ws.linear.
private: true
include: [gemm, fp8]
kernel: {header: fp8/linear.h, function: "ws::fp8::linear"}
reference: warpsmith._families.fp8.reference.linear
cost: warpsmith._families.fp8.cost.ragged

inputs:
  x: {dtype: out_dtype, shape: [M..., K], layout: rows}
  weight: {dtype: dtype, shape: [E..., N, columns]}
  scales: {dtype: float32, shape: [scale_count...], align: 1}
  accumulation: {type: axis}
  bias: {dtype: [bfloat16, float16, float32], shape: [E..., N], align: 1, optional: true}
  offsets: {dtype: int32, shape: [E], align: 1, optional: true, broadcast: true}
  activation: {type: int, default: 0, doc: A value of the enum Activation.}
  gated: {type: axis, default: false}
  limit: {type: float, default: .inf}
  residual: {dtype: out_dtype, shape: [M..., "N // 2 if gated else N"], optional: true}
checks:
  - {rule: K == columns, why: the inner sizes must agree, message: "x has shape {x}; expected [..., {columns}], to go with weight"}
  - rule: >
      scale_count == E * n_blocks * k_blocks if accumulation == block_scaled
      else scale_count == 1 or scale_count == E or scale_count == E * N
    why: the weight's scales must cover blocks, the tensor, groups or rows
  - {rule: accumulation != block_scaled or M * k_blocks < 536870912, why: x must have fewer than 2^29 blocks of 128}
  - {rule: not gated or N % 2 == 0, why: a gated weight has two halves, message: "weight has {N} rows; expected an even number, as it is gated"}
  - {rule: 1 <= E < 1073741824 if offsets_rank == 1 else E == 1, why: "there must be one group, or with offsets 1 to 2^30 - 1"}
outputs:
  y: {dtype: out_dtype, shape: [M..., "N // 2 if gated else N"]}

axes:
  accumulation: {bind: module, values: [promoted, block_scaled]}
  out_dtype:    {bind: module, values: [bfloat16, float16]}
  gated:        {bind: module, values: [false, true]}
tile_set: Fp8Tiles
require:
  - {rule: not gated or accumulation != block_scaled or 256 % tile_n == 0, why: each half of a tile must lie in one block}
