# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: tbe_cached_forward
doc: Bring a batch's rows into the cache, and pool them.
private: true
include: [tbe]
kernel: {header: tbe/cached_forward.h, function: "ws::tbe::cached_forward"}
reference: warpsmith._families.tbe.reference.cached_forward

inputs:
  weights: {group: Weights, mutated: true}
  state: {group: OptimizerState, mutated: true}
  cache_index: {group: CacheIndex, mutated: true}
  tables: {group: Tables}
  batch: {group: Batch}
  cache_policy: {type: axis}
  output_dtype: {type: axis}
  bad: {group: BadIndices, mutated: true}
checks:
  - {rule: slot_count > 0, why: there is no cache}
outputs:
  output: {dtype: output_dtype, shape: [output_rows, output_width]}

axes:
  output_dtype:   {bind: call,   values: [float32, float16, bfloat16]}
  cache_policy:   {bind: call,   values: [lfu, lru]}
  smem_tier:      {bind: call,   values: [48KiB]}
  cache_hit_rate: {bind: device, values: [none, mixed, all], fallback: mixed}
