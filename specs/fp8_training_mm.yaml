# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: fp8_training_mm
doc: Quantise both operands to the FP8 `dtype` and multiply them, as nn.Fp8Linear does in each of its passes.
private: true
include: [gemm, fp8]
kernel: {header: training/fp8_matmul.h, function: "ws::training::fp8_matmul"}
reference: warpsmith._families.training.reference.fp8_matmul
cost: warpsmith._families.training.cost.fp8_matmul

inputs:
  x: {dtype: [bfloat16, float16, float32], shape: [M..., depth], layout: rows, doc: The input or the output's gradient.}
  weight:
    dtype: [bfloat16, float16, float32]
    shape: [out_features, in_features]
    layout: rows
    doc: With no rows, only the transpose is made.
  bias: {dtype: [bfloat16, float16, float32], shape: [N], align: 1, optional: true}
  saved_maxima:
    dtype: float32
    shape: [saved_count]
    align: 1
    optional: true
    doc: The forward pass's column_maxima. With them the result is x @ weight, and else x @ weight.T.
  with_transpose: {type: bool, doc: "Also return x.T in FP8, which is an operand of the weight's gradient."}
  dtype: {type: axis}
  out_dtype: {type: axis}
sizes:
  is_backward: 1 if saved_count else 0
  N: in_features if is_backward else out_features
  K: ceil_div(depth, 16) * 16  # zeros pad every row of codes to the 16 bytes that TMA needs
  padded_tokens: ceil_div(M, 16) * 16
checks:
  - {rule: depth == (out_features if is_backward else in_features), why: the inner sizes must agree}
  - {rule: not is_backward or saved_count == in_features, why: each column of the weight has one maximum}
  - {rule: "min(M, depth) >= 1", why: x must not be empty}
outputs:
  y: {dtype: out_dtype, shape: [M..., N]}
  column_maxima: {dtype: float32, shape: [in_features], align: 1, when: not is_backward}  # of the weight
  transpose: {dtype: dtype, shape: [depth, padded_tokens], when: with_transpose}
  transpose_scales: {dtype: float32, shape: [depth, 1], align: 1, when: with_transpose}

axes:
  out_dtype: {bind: module, values: [bfloat16, float16, float32]}
tile_set: Fp8Tiles
