# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: quantize_fp8_blocks
doc: Quantise blocks of 1 or 128 rows and 128 columns to FP8, for ws.quantize_fp8_blocks.
private: true
include: [gemm]
kernel: {header: fp8/quantize_blocks.h, function: "ws::fp8::quantize_in_blocks"}
reference: warpsmith._families.fp8.reference.quantize_in_blocks

inputs:
  x: {dtype: dtype, shape: [batches..., R, K], layout: rows}
options:
  block_rows: {type: axis, default: 1}
  fp8_dtype: {type: axis, default: float8_e4m3fn}
sizes:
  down: ceil_div(R, block_rows)
  across: ceil_div(K, scale_block)
checks:
  - rule: batches * down * across < (536870912 if block_rows == 1 else 8388608)
    why: there must be fewer than 2^29 blocks of one row, or 2^23 square ones
outputs:
  xq: {dtype: fp8_dtype, shape: [batches..., R, K]}
  scale: {dtype: float32, shape: [batches..., down, across], align: 1}

axes:
  fp8_dtype:   {bind: module, values: [float8_e4m3fn, float8_e4m3fnuz]}
  warp_size:   {bind: module, values: [32, 64]}
  dtype:       {bind: call,   values: [float32, float16, bfloat16]}
  block_rows:  {bind: call,   values: [1, 128]}
  whole_lines: {bind: call,   values: [true, false]}
require:
  - {rule: not whole_lines or K * itemsize(dtype) % 16 == 0, why: a 16-byte access must not straddle two rows}
