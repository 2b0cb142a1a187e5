# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: dequantize_rows
doc: Decode the rows that quantize_rows packed.
kernel: {header: packed/dequantize.h, function: "ws::packed::dequantize"}
reference: warpsmith._families.packed.reference.dequantize

inputs:
  packed: {dtype: uint8, shape: [rows..., code_bytes + 4], align: 1, doc: "Each row's codes, scale and bias."}
  bits: {type: axis, doc: The size of a code.}
options:
  dtype: {type: axis, default: float32, doc: The type of the result.}
  columns: {type: int, optional: true, doc: How many elements of each row to keep; by default all that its bytes hold.}
sizes:
  D: code_bytes * 8 // bits if columns is None else columns
checks:
  - {rule: columns is None or 0 <= columns <= code_bytes * 8 // bits, why: columns must lie within a row}
outputs:
  values: {dtype: dtype, shape: [rows..., D], align: 1}

axes:
  dtype: {bind: call, values: [float32, float16, bfloat16]}
  bits:  {bind: call, values: [8, 4, 2]}
