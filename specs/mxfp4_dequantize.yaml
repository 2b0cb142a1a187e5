# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: mxfp4_dequantize
doc: Decode OCP MXFP4 data and scales.
kernel: {header: mx4/dequantize.h, function: "ws::mx4::dequantize_planar"}
reference: warpsmith._families.mx4.reference.dequantize_planar

inputs:
  data: {dtype: float4_e2m1fn_x2, shape: [rows..., groups * 16], doc: Two elements to a byte.}
  scales: {dtype: float8_e8m0fnu, shape: [rows..., groups], align: 1, doc: One scale for every 32 elements.}
options:
  dtype: {type: axis, default: float32, doc: The type of the result.}
  columns: {type: int, optional: true, doc: How many elements of each row to keep; by default the padding too.}
sizes:
  K: groups * 32 if columns is None else columns
checks:
  - {rule: columns is None or 0 <= columns <= groups * 32, why: columns must lie within a row}
outputs:
  values: {dtype: dtype, shape: [rows..., K], align: 1}

axes:
  dtype:     {bind: module, values: [float32, float16, bfloat16]}
  warp_size: {bind: module, values: [32, 64]}
