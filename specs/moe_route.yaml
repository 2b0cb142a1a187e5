# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: moe_route
doc: Sort an MoE layer's slots by expert, and within an expert by their order. Those that name none come last.
private: true
include: [gemm, moe]
kernel: {header: training/routes.h, function: "ws::training::route"}
reference: warpsmith._families.training.reference.route

inputs:
  x: {dtype: [bfloat16, float16], shape: [tokens, H], align: 1, layout: any, doc: It is only checked.}
  E: {type: int}
  H: {type: int}
  inner: {type: int}
  layer: {group: Layer}
outputs:
  offsets: {dtype: int32, shape: [E], align: 1, doc: Where each expert's rows end.}
  rows: {dtype: int32, shape: [tokens, top_k], align: 1, doc: "Of each slot, or -1."}
  row_gates: {dtype: float32, shape: [slots], align: 1, differentiable: false}

axes:
  gated: {bind: call, values: [true, false]}
