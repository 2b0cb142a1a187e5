# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: fp8_training_mm
doc: Quantise both operands to FP8 and multiply them, as nn.Fp8Linear does in each of its passes.
private: true
include: [gemm, fp8]
kernel: {header: training/fp8_matmul.h, function: "ws::training::fp8_matmul"}
reference: warpsmith._families.training.reference.fp8_matmul
cost: warpsmith._families.training.cost.fp8_matmul

inputs:
  x: {dtype: [bfloat16, float16, float32], shape: [M..., depth], layout: rows, doc: The input or the output's gradient.}
  weight: {dtype: [bfloat16, float16, float32], shape: [out_features, in_features], layout: rows}
  bias: {dtype: [bfloat16, float16, float32], shape: [N], align: 1, optional: true}
  known_maxima:
    dtype: float32
    shape: [known]
    align: 1
    optional: true
    doc: The forward pass's weight_maxima. With them the result is x @ weight, and else x @ weight.T.
  transposes_x: {type: bool, doc: Also quantise x by column. The weight's gradient sums along those.}
  dtype: {type: axis}
  out_dtype: {type: axis}
sizes:
  N: in_features if known else out_features
  K: ceil_div(depth, 16) * 16  # zeros pad every row of codes to the 16 bytes that TMA needs
  padded_tokens: ceil_div(M, 16) * 16
checks:
  - {rule: depth == (out_features if known else in_features), why: the inner sizes must agree}
  - {rule: known == 0 or known == in_features, why: each column of the weight has one maximum}
  - {rule: "min(M, depth) >= 1", why: x must not be empty}
outputs:
  y: {dtype: out_dtype, shape: [M..., N]}
  weight_maxima: {dtype: float32, shape: [in_features], align: 1, when: known == 0}
  x_transposed: {dtype: dtype, shape: [depth, padded_tokens], when: transposes_x}
  x_scales: {dtype: float32, shape: [depth, 1], align: 1, when: transposes_x}

axes:
  out_dtype: {bind: module, values: [bfloat16, float16, float32]}
tile_set: Fp8Tiles
