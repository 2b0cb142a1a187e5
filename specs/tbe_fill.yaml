# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: tbe_fill
doc: Bring a batch's rows into the cache.
private: true
include: [tbe]
kernel: {header: tbe/fill.h, function: "ws::tbe::fill"}
reference: warpsmith._families.tbe.cache_reference.fill

inputs:
  weights: {group: Weights, mutated: true}
  state: {group: OptimizerState, mutated: true}
  cache_index: {group: CacheIndex, mutated: true}
  tables: {group: Tables}
  batch: {group: Batch}
  cache_policy: {type: axis}
  ahead: {type: bool, doc: This is a prefetch.}
checks:
  - {rule: slot_count > 0, why: there is no cache}
outputs:
  slots: {dtype: int32, shape: [N], doc: "Each position's row of the cache, or -1."}
  hit_rate: {dtype: int32, shape: [1], doc: As CacheHitRate in tbe/rows.h.}

axes:
  dtype:        {bind: call, values: [float32, float16, bfloat16]}  # one library: its kernels move bytes
  cache_policy: {bind: call, values: [lfu, lru]}
  smem_tier:    {bind: call, values: [48KiB]}
