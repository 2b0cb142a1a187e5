# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: packed_lookup
doc: Pooled lookup in many tables of packed rows.
private: true
include: [tbe]
kernel: {header: packed/lookup.h, function: "ws::packed::lookup"}
reference: warpsmith._families.packed.reference.lookup

inputs:
  tables: {group: PackedTables}
  batch: {group: Batch}
  output_dtype: {type: axis}
  bad: {group: BadIndices, mutated: true}
outputs:
  output: {dtype: output_dtype, shape: [output_rows, output_width]}

axes:
  output_dtype: {bind: call, values: [float32, float16, bfloat16]}
