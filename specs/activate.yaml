# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: activate
doc: An activation of ws.linear, as a pass of its own.
private: true
include: [gemm, moe]
kernel: {header: training/activation.h, function: "ws::training::activate"}
reference: warpsmith._families.training.reference.activate

inputs:
  projected: {dtype: dtype, shape: [rows..., N]}
  activation: {type: int, doc: A value of the enum Activation.}
  gated: {type: axis}
  limit: {type: float}
sizes:
  width: N // 2 if gated else N
checks:
  - {rule: not gated or N % 2 == 0, why: a gated activation has two halves}
  - {rule: "max(rows, N) < 1073741824", why: each size must be below 2^30}
outputs:
  activated: {dtype: dtype, shape: [rows..., width]}

axes:
  dtype: {bind: call, values: [bfloat16, float16]}
  gated: {bind: call, values: [false, true]}
