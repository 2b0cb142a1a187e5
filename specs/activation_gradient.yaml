# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: activation_gradient
doc: The gradients of gates * activate(projected), from that of the product.
private: true
include: [gemm, moe]
kernel: {header: training/activation.h, function: "ws::training::activation_gradient"}
reference: warpsmith._families.training.reference.activation_gradient

inputs:
  projected: {dtype: dtype, shape: [rows..., N]}
  grad: {dtype: dtype, shape: [rows..., "N // 2 if gated else N"]}
  activation: {type: int, doc: A value of the enum Activation.}
  gated: {type: axis}
  limit: {type: float}
  gates: {dtype: float32, shape: [rows...], align: 1, optional: true, doc: By default 1.}
  with_product: {type: bool, default: false}
sizes:
  width: N // 2 if gated else N
checks:
  - {rule: not gated or N % 2 == 0, why: a gated activation has two halves}
  - {rule: "max(rows, N) < 1073741824", why: each size must be below 2^30}
outputs:
  grad_projected: {dtype: dtype, shape: [rows..., N]}
  grad_gates: {dtype: float32, shape: [rows...], align: 1}
  weighted: {dtype: dtype, shape: [rows..., width], when: with_product, doc: The product itself.}

axes:
  dtype: {bind: call, values: [bfloat16, float16]}
  gated: {bind: call, values: [false, true]}
