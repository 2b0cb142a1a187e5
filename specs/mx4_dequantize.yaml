# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: mx4_dequantize
doc: Decode the bytes that mx4_quantize wrote.
kernel: {header: mx4/dequantize.h, function: "ws::mx4::dequantize_interleaved"}
reference: warpsmith._families.mx4.reference.dequantize_interleaved

inputs:
  packed: {dtype: uint8, shape: [rows..., row_bytes], align: 1, doc: Groups in FBGEMM's wire format.}
options:
  group_size: {type: axis, default: 32, doc: The size that the groups were quantised with.}
  dtype: {type: axis, default: float32, doc: The type of the result.}
  columns: {type: int, optional: true, doc: How many elements of each row to keep; by default the padding too.}
sizes:
  groups: row_bytes // (group_size // 2 + 1)
  K: groups * group_size if columns is None else columns
checks:
  - {rule: row_bytes % (group_size // 2 + 1) == 0, why: the rows of packed must hold whole groups}
  - {rule: columns is None or 0 <= columns <= groups * group_size, why: columns must lie within a row}
outputs:
  values: {dtype: dtype, shape: [rows..., K], align: 1}

axes:
  dtype:      {bind: module, values: [float32, float16, bfloat16]}
  warp_size:  {bind: module, values: [32, 64]}
  group_size: {bind: call,   values: [8, 16, 32, 64, 128, 256, 512, 1024]}
