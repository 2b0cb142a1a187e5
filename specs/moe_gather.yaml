# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: moe_gather
doc: "x[picks], at the speed of a copy."
private: true
include: [gemm, moe]
kernel: {header: training/routes.h, function: "ws::training::gather"}
reference: warpsmith._families.training.reference.gather

inputs:
  x: {dtype: dtype, shape: [tokens, H]}
  picks: {dtype: int32, shape: [slots], align: 1, doc: As moe_route gives them. One that names no token takes the last.}
checks:
  - {rule: "tokens >= min(slots, 1)", why: each row needs a token}
  - {rule: "max(tokens, slots) < 16777216 and H < 268435456", why: the layer is too large}
outputs:
  y: {dtype: dtype, shape: [slots, H]}

axes:
  dtype: {bind: call, values: [bfloat16, float16]}
