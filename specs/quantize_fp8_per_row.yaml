# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: quantize_fp8_per_row
doc: |
  Quantise each row to FP8, with a scale that takes its largest magnitude to the format's.

  Elements are divided by the scale, rounded to nearest even, and saturate.
include: [fp8]
kernel: {header: fp8/quantize.h, function: "ws::fp8::quantize_per_row"}
reference: warpsmith._families.fp8.reference.quantize_per_row

inputs:
  x: {dtype: dtype, shape: [rows..., K], doc: The values to quantise.}
  scale_ub: {dtype: float32, shape: [1], align: 1, optional: true, broadcast: true, doc: A limit on a row's largest magnitude.}
options:
  fp8_dtype: {type: axis, default: float8_e4m3fn, doc: The format.}
sizes:
  lines: K * itemsize(dtype) // 16
outputs:
  xq: {dtype: fp8_dtype, shape: [rows..., K]}
  scale: {dtype: float32, shape: [rows...], align: 1}

axes:
  fp8_dtype:   {bind: module, values: [float8_e4m3fn, float8_e4m3fnuz]}
  warp_size:   {bind: module, values: [32, 64]}
  dtype:       {bind: call,   values: [float32, float16, bfloat16]}
  whole_lines: {bind: call,   values: [true, false]}
  team:        {bind: call,   values: [8, 32, 128, 256, 1024]}
require:
  - {rule: not whole_lines or K * itemsize(dtype) % 16 == 0, why: a 16-byte access must not straddle two rows}
  - {rule: whole_lines or team == 256, why: the slow path has one size}
  - {rule: not whole_lines or team == 1024 or lines <= held_pieces * team, why: the team must hold its row}
