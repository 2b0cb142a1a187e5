# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: tbe_forward
doc: Pooled lookup in many tables.
private: true
include: [tbe]
kernel: {header: tbe/forward.h, function: "ws::tbe::forward"}
reference: warpsmith._families.tbe.reference.forward

inputs:
  weights: {group: Weights}
  tables: {group: Tables}
  batch: {group: Batch}
  output_dtype: {type: axis}
  bad: {group: BadIndices, mutated: true}
checks:
  - {rule: slot_count == 0, why: a module with a cache takes tbe_cached_forward}
outputs:
  output: {dtype: output_dtype, shape: [output_rows, output_width]}

axes:
  output_dtype: {bind: call, values: [float32, float16, bfloat16]}
