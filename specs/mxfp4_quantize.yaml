# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: mxfp4_quantize
doc: |
  Quantise to OCP MXFP4 as PyTorch and torchao hold it: groups of 32, with data and scales apart.

  Groups run along the last dimension, and each row is zero-padded to whole groups.
kernel: {header: mx4/quantize.h, function: "ws::mx4::quantize_planar"}
reference: warpsmith._families.mx4.reference.quantize_planar

inputs:
  x: {dtype: dtype, shape: [rows..., K], align: 1, doc: The values to quantise.}
options:
  scale_rule: {type: axis, default: floor, doc: How a group's largest magnitude picks its scale.}
  rounding: {type: axis, default: nearest_even, doc: How a scaled element picks its code.}
  generator: {type: seed, when: rounding == stochastic, doc: The source of stochastic rounding's noise.}
sizes:
  groups: ceil_div(K, 32)
outputs:
  data: {dtype: float4_e2m1fn_x2, shape: [rows..., groups * 16]}
  scales: {dtype: float8_e8m0fnu, shape: [rows..., groups], align: 1}

axes:
  dtype:      {bind: module, values: [float32, float16, bfloat16]}
  warp_size:  {bind: module, values: [32, 64]}
  scale_rule: {bind: call,   values: [floor, even, nearest, ceil, rceil]}
  rounding:   {bind: call,   values: [nearest_away, nearest_even, stochastic]}
