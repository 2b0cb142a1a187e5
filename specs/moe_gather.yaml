# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: moe_gather
doc: Each token in the rows of its slots. The rows past the last expert's are zeros.
private: true
include: [gemm, moe]
kernel: {header: training/routes.h, function: "ws::training::gather"}
reference: warpsmith._families.training.reference.gather

inputs:
  x: {dtype: dtype, shape: [tokens, H]}
  offsets: {dtype: int32, shape: [E], align: 1}
  rows: {dtype: int32, shape: [tokens, top_k], align: 1, doc: These two are as moe_route gives them.}
sizes:
  slots: tokens * top_k
checks:
  - {rule: E >= 1, why: there must be an expert}
  - {rule: "max(tokens, slots) < 16777216 and H < 268435456", why: the layer is too large}
outputs:
  y: {dtype: dtype, shape: [slots, H]}

axes:
  dtype: {bind: call, values: [bfloat16, float16]}
