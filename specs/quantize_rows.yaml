# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: quantize_rows
doc: |
  Pack each row into codes of 8, 4 or 2 bits, a float16 scale and a float16 bias.

  A row that float16 cannot describe, one with a NaN or an infinity included, decodes to NaN.
kernel: {header: packed/quantize.h, function: "ws::packed::quantize"}
reference: warpsmith._families.packed.reference.quantize

inputs:
  x: {dtype: dtype, shape: [rows..., D], layout: rows, align: 1, doc: The values to quantise.}
  bits: {type: axis, doc: The size of a code.}
sizes:
  code_bytes: ceil_div(D * bits, 8)
outputs:
  packed: {dtype: uint8, shape: [rows..., code_bytes + 4], align: 1}

axes:
  dtype: {bind: call, values: [float32, float16, bfloat16]}
  bits:  {bind: call, values: [8, 4, 2]}
