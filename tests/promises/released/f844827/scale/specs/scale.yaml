# yaml-language-server: $schema=../generated/spec.schema.json
schema: 1
op: "scale"
doc: Multiply each element by a factor.
kernel: {header: scale.h, function: "scale_op::run"}
reference: .reference.forward
backward: .reference.backward

inputs:
  x: {dtype: dtype, shape: [rows..., K], doc: The values.}
  factor: {type: float, default: 2, doc: What to multiply them by.}
sizes:
  count: rows * K
outputs:
  y: {dtype: dtype, shape: [rows..., K]}

axes:
  dtype: {bind: call, values: [float32, float16, bfloat16]}
