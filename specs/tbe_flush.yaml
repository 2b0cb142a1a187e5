# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: tbe_flush
doc: Write the dirty rows back and empty the cache.
private: true
include: [tbe]
kernel: {header: tbe/flush.h, function: "ws::tbe::flush"}
reference: warpsmith._families.tbe.cache_reference.flush

inputs:
  weights: {group: Weights, mutated: true}
  state: {group: OptimizerState, mutated: true}
  cache_index: {group: CacheIndex, mutated: true}
  tables: {group: Tables}

axes:
  dtype: {bind: call, values: [float32, float16, bfloat16]}  # one library: its kernel moves bytes
