# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: add_rms_norm
doc: Add a residual, and divide each row of the sum by its root mean square, times weight.
kernel: {header: add_rms_norm.h, function: "fused::add_rms_norm"}
reference: .reference.add_rms_norm
backward: .reference.add_rms_norm_gradients

inputs:
  x: {dtype: dtype, shape: [rows..., K], layout: rows}
  residual: {dtype: dtype, shape: [rows..., K], layout: rows}
  weight: {dtype: dtype, shape: [K]}
  eps: {type: float, default: 1e-6}
sizes:
  lines: K * itemsize(dtype) // 16
checks:
  - {rule: K * itemsize(dtype) % 16 == 0 and lines <= 4096, why: a row must be at most 4096 whole lines of 16 bytes}
  - {rule: eps >= 0, why: eps goes under a square root}
outputs:
  y: {dtype: dtype, shape: [rows..., K]}
  total: {dtype: dtype, shape: [rows..., K], saved: true, doc: "x + residual, for the next layer."}
  scale: {dtype: float32, shape: [rows...], saved: true, differentiable: false, doc: One over each root mean square.}

axes:
  dtype: {bind: module, values: [bfloat16, float16, float32]}
tiles:  # a block holds a row in registers: each thread has `held` lines of it
  - {threads: 128, held: 1}
  - {threads: 256, held: 2}
  - {threads: 512, held: 1}
  - {threads: 128, held: 4}
  - {threads: 1024, held: 4}
require:
  - {rule: lines <= threads * held, why: the block must hold its row}
