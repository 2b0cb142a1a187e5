# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: quantize_fp8_both_ways
doc: Quantise each column to FP8, as a row of the transpose, and with `by_row` each row too.
private: true
kernel: {header: fp8/quantize_both.h, function: "ws::fp8::quantize_both_ways"}
reference: warpsmith._families.training.reference.quantize_both_ways

inputs:
  x: {dtype: dtype, shape: [R, K], layout: rows}
  by_row: {type: bool}
  multiple: {type: int, doc: Zeros pad each column to a multiple of this.}
  fp8_dtype: {type: axis}
sizes:
  padded: ceil_div(R, max(multiple, 1)) * multiple
checks:
  - {rule: multiple == 1 or multiple == 16, why: columns are padded to a 16-byte vector or not at all}
  - {rule: "min(R, K) >= 1 and max(R, K) < 1073741824", why: each size must be from 1 to 2^30 - 1}
outputs:
  columns: {dtype: fp8_dtype, shape: [K, padded]}
  column_scales: {dtype: float32, shape: [K], align: 1}
  rows: {dtype: fp8_dtype, shape: [R, K], when: by_row}
  row_scales: {dtype: float32, shape: [R], align: 1, when: by_row}

axes:
  fp8_dtype:   {bind: module, values: [float8_e4m3fn, float8_e4m3fnuz]}
  warp_size:   {bind: module, values: [32, 64]}
  dtype:       {bind: call,   values: [float32, float16, bfloat16]}
  whole_lines: {bind: call,   values: [true, false]}
require:
  - {rule: not whole_lines or K % 8 == 0, why: a thread's eight elements must not straddle two rows}
