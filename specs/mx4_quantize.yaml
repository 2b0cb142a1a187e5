# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: mx4_quantize
doc: |
  Quantise to MX4 in FBGEMM's wire format: each group's data bytes, then its scale byte.

  Groups run along the last dimension, and each row is zero-padded to whole groups.
kernel: {header: mx4/quantize.h, function: "ws::mx4::quantize_interleaved"}
reference: warpsmith._families.mx4.reference.quantize_interleaved

inputs:
  x: {dtype: dtype, shape: [rows..., K], align: 1, doc: The values to quantise.}
options:
  group_size: {type: axis, default: 32, doc: How many elements share a scale.}
  scale_rule: {type: axis, default: even, doc: How a group's largest magnitude picks its scale.}
  rounding: {type: axis, default: nearest_away, doc: How a scaled element picks its code.}
  generator: {type: seed, when: rounding == stochastic, doc: The source of stochastic rounding's noise.}
sizes:
  groups: ceil_div(K, group_size)
outputs:
  packed: {dtype: uint8, shape: [rows..., groups * (group_size // 2 + 1)], align: 1}

axes:
  dtype:      {bind: module, values: [float32, float16, bfloat16]}
  rounding:   {bind: module, values: [nearest_away, nearest_even, stochastic]}
  warp_size:  {bind: module, values: [32, 64]}
  group_size: {bind: call,   values: [8, 16, 32, 64, 128, 256, 512, 1024]}
  scale_rule: {bind: call,   values: [floor, even, nearest, ceil, rceil]}
  smem_tier:  {bind: call,   values: [16KiB]}
