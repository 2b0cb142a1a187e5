# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: moe_combine
doc: For each token, the sum of its rows times their gates, in float32 and in the order of its slots.
private: true
include: [gemm, moe]
kernel: {header: training/routes.h, function: "ws::training::combine"}
reference: warpsmith._families.training.reference.combine

inputs:
  results: {dtype: dtype, shape: [slots, H]}
  rows: {dtype: int32, shape: [tokens, top_k], align: 1, doc: As moe_route gives them.}
  gates: {dtype: [bfloat16, float16, float32], shape: [tokens, top_k], align: 1, optional: true, doc: By default 1.}
checks:
  - {rule: slots == tokens * top_k, why: each slot must have a row}
  - {rule: "max(tokens, slots) < 16777216 and H < 268435456", why: the layer is too large}
outputs:
  y: {dtype: dtype, shape: [tokens, H]}

axes:
  dtype: {bind: call, values: [bfloat16, float16]}
