# yaml-language-server: $schema=../generated/spec.schema.json
schema: 1
op: tbe_flush
doc: Write the dirty rows back and empty the cache. Private to TableBatchedEmbedding, whose layout it trusts.
kernel: {header: tbe/flush.h, function: "ws::tbe::flush"}
reference: warpsmith._tbe.cache_reference.flush

inputs:
  host: {dtype: dtype, shape: [host_elements], mutated: true, doc: "Host memory, as the device addresses it."}
  host_states: {dtype: float32, shape: [states, host_elements], mutated: true}
  cache: {dtype: dtype, shape: [slot_count, slot_width], mutated: true}
  cache_states: {dtype: float32, shape: [states, slot_count, slot_width], mutated: true}
  tags: {dtype: int32, shape: [slot_count], mutated: true, doc: "The row in each slot, or -1."}
  marks: {dtype: int32, shape: [slot_count], mutated: true, doc: As Mark in tbe/stores.h.}
  ledger: {dtype: int64, shape: [7], mutated: true, doc: As Ledger in tbe/transfer.h.}
  tables: {dtype: int64, shape: [table_count, 8]}

axes:
  dtype:          {bind: call,   values: [float32, float16, bfloat16]}
  warp_size:      {bind: module, values: [32, 64]}
  smem_tier:      {bind: call,   values: [4KiB]}
