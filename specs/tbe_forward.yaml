# yaml-language-server: $schema=../generated/spec.schema.json
schema: 1
op: tbe_forward
doc: Pooled lookup in many tables. Private to TableBatchedEmbedding, whose layout it trusts.
kernel: {header: tbe/forward.h, function: "ws::tbe::forward"}
reference: warpsmith._tbe.reference.forward

inputs:
  weights: {dtype: dtype, shape: [elements]}
  host: {dtype: dtype, shape: [host_elements], doc: "Host memory, as the device addresses it."}
  cache: {dtype: dtype, shape: [slot_count, slot_width]}
  features: {dtype: int64, shape: [T, 8], doc: "Where each feature finds its table, as Table in tbe/batch.h."}
  indices: {dtype: index_dtype, shape: [N], align: 1}
  offsets: {dtype: offset_dtype, shape: [offset_count], align: 1}
  bad: {dtype: int64, shape: [2], mutated: true, doc: "A count of bad indices and offsets, then a host flag's address or 0."}
  columns: {type: int, doc: The width of the output.}
  whole_lines: {type: bool, doc: Every dim is a whole number of 16-byte lines of weights.}
  pooling: {type: axis}
  output_dtype: {type: axis}
  per_sample_weights: {dtype: float32, shape: [N], align: 1, optional: true}
  slots: {dtype: int32, shape: [N], optional: true, doc: "With a cache, what tbe_fill returned."}
  hit_rate: {dtype: int32, shape: [1], optional: true, doc: Likewise.}
sizes:
  B: (offset_count - 1) // max(T, 1)
checks:
  - {rule: T > 0 and offset_count == T * B + 1 and B >= 0, why: offsets needs one entry for each bag of each feature and one more}
  - {rule: N < 2147483648 and offset_count < 2147483648, why: the batch is too large}
  - {rule: slot_width * itemsize(dtype) % 16 == 0, why: slots must be whole lines}
outputs:
  output: {dtype: output_dtype, shape: [N if pooling == none else B, columns]}

axes:
  dtype:          {bind: module, values: [float32, float16, bfloat16]}
  warp_size:      {bind: module, values: [32, 64]}
  index_dtype:    {bind: call,   values: [int32, int64]}
  offset_dtype:   {bind: call,   values: [int32, int64]}
  pooling:        {bind: call,   values: [sum, mean, none]}
  output_dtype:   {bind: call,   values: [float32, float16, bfloat16]}
  smem_tier:      {bind: call,   values: [8KiB]}
  cache_hit_rate: {bind: device, values: [none, mixed, all], fallback: mixed}
