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
  slots: {dtype: int32, shape: [N], optional: true, doc: "With a cache, the slots that tbe_fill returned."}
  hit_rate: {dtype: int32, shape: [1], optional: true, doc: "With a cache, the hit rate that tbe_fill returned."}
outputs:
  output: {dtype: output_dtype, shape: [output_rows, output_width]}

axes:
  output_dtype:   {bind: call,   values: [float32, float16, bfloat16]}
  cache_hit_rate: {bind: device, values: [none, mixed, all], fallback: mixed}
