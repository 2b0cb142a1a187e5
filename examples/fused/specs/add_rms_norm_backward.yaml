# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: add_rms_norm_backward
doc: The gradients of add_rms_norm. That of x is also that of the residual.
kernel: {header: add_rms_norm_backward.h, function: "fused::add_rms_norm_backward"}
reference: .reference.add_rms_norm_backward

inputs:
  grad_y: {dtype: dtype, shape: [rows..., K], layout: rows}
  grad_total: {dtype: dtype, shape: [rows..., K], layout: rows}
  total: {dtype: dtype, shape: [rows..., K]}
  scale: {dtype: float32, shape: [rows...]}
  weight: {dtype: dtype, shape: [K]}
sizes:
  lines: K * itemsize(dtype) // 16
checks:
  - {rule: K * itemsize(dtype) % 16 == 0 and lines <= 4096, why: a row must be at most 4096 whole lines of 16 bytes}
outputs:
  grad_x: {dtype: dtype, shape: [rows..., K]}
  grad_weight: {dtype: dtype, shape: [K]}

axes:
  dtype: {bind: module, values: [bfloat16, float16, float32]}
tiles:  # `resident` blocks stay on each multiprocessor, and take rows in turn
  - {threads: 128, held: 1, resident: 8}
  - {threads: 256, held: 2, resident: 3}
  - {threads: 512, held: 1, resident: 2}
  - {threads: 512, held: 2, resident: 1}
  - {threads: 1024, held: 4, resident: 1}
require:
  - {rule: lines <= threads * held, why: the block must hold its row}
