# yaml-language-server: $schema=../generated/spec.schema.json
schema: 1
op: tbe_fill
doc: Bring a batch's rows into the cache. Private to TableBatchedEmbedding, whose layout it trusts.
kernel: {header: tbe/fill.h, function: "ws::tbe::fill"}
reference: warpsmith._tbe.cache_reference.fill

inputs:
  host: {dtype: dtype, shape: [host_elements], mutated: true, doc: "Host memory, as the device addresses it."}
  host_states: {dtype: float32, shape: [states, host_elements], mutated: true}
  cache: {dtype: dtype, shape: [slot_count, slot_width], mutated: true}
  cache_states: {dtype: float32, shape: [states, slot_count, slot_width], mutated: true}
  tags: {dtype: int32, shape: [slot_count], mutated: true, doc: "The row in each slot, or -1."}
  marks: {dtype: int32, shape: [slot_count], mutated: true, doc: As Mark in tbe/stores.h.}
  ledger: {dtype: int64, shape: [7], mutated: true, doc: As Ledger in tbe/transfer.h.}
  tables: {dtype: int64, shape: [table_count, 8]}
  features: {dtype: int64, shape: [T, 8], doc: "Where each feature finds its table, as Table in tbe/batch.h."}
  indices: {dtype: index_dtype, shape: [N], align: 1}
  offsets: {dtype: offset_dtype, shape: [offset_count], align: 1}
  cached_rows: {type: int, doc: The rows of all cached tables.}
  pooling: {type: axis}
  cache_policy: {type: axis}
  ahead: {type: bool, doc: This is a prefetch.}
sizes:
  B: (offset_count - 1) // max(T, 1)
  sort_blocks: min(ceil_div(N, 4096), 128)
  most_victims: min(N, slot_count)
checks:
  - {rule: T > 0 and offset_count == T * B + 1 and B >= 0, why: offsets needs one entry for each bag of each feature and one more}
  - {rule: N < 2147483648 and offset_count < 2147483648, why: the batch is too large}
  - {rule: slot_count > 0 and slot_count % 32 == 0, why: a cache is whole sets}
outputs:
  slots: {dtype: int32, shape: [N], doc: "Each position's row of the cache, or -1."}
  hit_rate: {dtype: int32, shape: [1], doc: As CacheHitRate in tbe/rows.h.}
workspaces:
  misses: {dtype: int64, shape: [2, N]}
  victims: {dtype: int64, shape: [2, most_victims]}
  digit_counts: {dtype: int32, shape: [sort_blocks, 512]}
  tally: {dtype: int32, shape: [4]}

axes:
  dtype:          {bind: call,   values: [float32, float16, bfloat16]}
  warp_size:      {bind: module, values: [32, 64]}
  index_dtype:    {bind: call,   values: [int32, int64]}
  offset_dtype:   {bind: call,   values: [int32, int64]}
  pooling:        {bind: call,   values: [sum, mean, none]}
  cache_policy:   {bind: call,   values: [lfu, lru]}
  smem_tier:      {bind: call,   values: [48KiB]}
