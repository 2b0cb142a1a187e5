# yaml-language-server: $schema=../generated/spec.schema.json
schema: 1
op: tbe_sample_gradient
doc: The gradient of the per-sample weights. Private to TableBatchedEmbedding, whose layout it trusts.
kernel: {header: tbe/sample_gradient.h, function: "ws::tbe::sample_gradient"}
reference: warpsmith._tbe.reference.sample_gradient

inputs:
  weights: {dtype: dtype, shape: [elements]}
  host: {dtype: dtype, shape: [host_elements], doc: "Host memory, as the device addresses it."}
  cache: {dtype: dtype, shape: [slot_count, slot_width]}
  tags: {dtype: int32, shape: [slot_count]}
  features: {dtype: int64, shape: [T, 8], doc: "Where each feature finds its table, as Table in tbe/batch.h."}
  indices: {dtype: index_dtype, shape: [N], align: 1}
  offsets: {dtype: offset_dtype, shape: [offset_count], align: 1}
  grad: {dtype: float32, shape: [N if pooling == none else B, columns]}
  whole_lines: {type: bool, doc: Every dim is a whole number of 16-byte lines of weights.}
  pooling: {type: axis}
  max_gradient: {type: float}
sizes:
  B: (offset_count - 1) // max(T, 1)
checks:
  - {rule: T > 0 and offset_count == T * B + 1 and B >= 0, why: offsets needs one entry for each bag of each feature and one more}
  - {rule: N < 2147483648 and offset_count < 2147483648, why: the batch is too large}
outputs:
  result: {dtype: float32, shape: [N]}

axes:
  dtype:          {bind: module, values: [float32, float16, bfloat16]}
  warp_size:      {bind: module, values: [32, 64]}
  index_dtype:    {bind: call,   values: [int32, int64]}
  offset_dtype:   {bind: call,   values: [int32, int64]}
  pooling:        {bind: call,   values: [sum, mean, none]}
  smem_tier:      {bind: call,   values: [8KiB]}
