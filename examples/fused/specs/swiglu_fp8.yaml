# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: swiglu_fp8
doc: silu(gate) * up, from the two halves of each row, quantised to FP8 with a scale for the row.
kernel: {header: swiglu_fp8.h, function: "fused::swiglu_fp8"}
reference: .reference.swiglu_fp8

inputs:
  x: {dtype: dtype, shape: [rows..., 2 * H], layout: rows}
checks:
  - {rule: H % 8 == 0 and H <= 32768, why: "H must be a multiple of 8, up to 32768"}
outputs:
  q: {dtype: float8_e4m3fn, shape: [rows..., H]}
  scale: {dtype: float32, shape: [rows...]}

axes:
  dtype: {bind: module, values: [bfloat16, float16]}
tiles:  # a block holds a row in registers: each thread has `held` times 8 values of it
  - {threads: 128, held: 1}
  - {threads: 128, held: 4}
  - {threads: 256, held: 2}
  - {threads: 512, held: 4}
  - {threads: 1024, held: 4}
require:
  - {rule: H <= 8 * threads * held, why: the block must hold its row}
