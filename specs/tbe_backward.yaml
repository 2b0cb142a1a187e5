# yaml-language-server: $schema=../generated/spec.schema.json
schema: 1
op: tbe_backward
doc: Update each row that a batch used, once. Private to TableBatchedEmbedding, whose layout it trusts.
kernel: {header: tbe/backward.h, function: "ws::tbe::backward"}
reference: warpsmith._tbe.reference.backward

inputs:
  weights: {dtype: dtype, shape: [elements], mutated: true}
  element_states: {dtype: float32, shape: [states, elements], mutated: true}
  host: {dtype: dtype, shape: [host_elements], mutated: true, doc: "Host memory, as the device addresses it."}
  host_states: {dtype: float32, shape: [states, host_elements], mutated: true}
  cache: {dtype: dtype, shape: [slot_count, slot_width], mutated: true}
  cache_states: {dtype: float32, shape: [states, slot_count, slot_width], mutated: true}
  tags: {dtype: int32, shape: [slot_count], doc: "The row in each slot, or -1."}
  marks: {dtype: int32, shape: [slot_count], mutated: true, doc: As Mark in tbe/stores.h.}
  row_states: {dtype: float32, shape: [stateful_rows], mutated: true}
  progress: {dtype: int64, shape: [2], mutated: true, doc: "The steps taken, then the seed."}
  learning_rate: {dtype: float32, shape: [1]}
  tables: {dtype: int64, shape: [table_count, 8]}
  features: {dtype: int64, shape: [T, 8], doc: "Where each feature finds its table, as Table in tbe/batch.h."}
  indices: {dtype: index_dtype, shape: [N], align: 1}
  offsets: {dtype: offset_dtype, shape: [offset_count], align: 1}
  grad: {dtype: float32, shape: [N if pooling == none else B, columns]}
  rows: {type: int, doc: The rows of all tables.}
  max_dim: {type: int}
  whole_lines: {type: bool, doc: Every dim is a whole number of 16-byte lines of weights.}
  pooling: {type: axis}
  optimizer: {type: axis}
  eps: {type: float}
  beta1: {type: float}
  beta2: {type: float}
  weight_decay: {type: float}
  decoupled: {type: bool}
  max_gradient: {type: float}
  stochastic_rounding: {type: bool}
  per_sample_weights: {dtype: float32, shape: [N], align: 1, optional: true}
sizes:
  B: (offset_count - 1) // max(T, 1)
  sort_blocks: min(ceil_div(N, 4096), 128)
  sum_width: ceil_div(max_dim, 8) * 8
checks:
  - {rule: T > 0 and offset_count == T * B + 1 and B >= 0, why: offsets needs one entry for each bag of each feature and one more}
  - {rule: N < 2147483648 and offset_count < 2147483648, why: the batch is too large}
  - {rule: (N if pooling == none else B) * columns < 4294967296, why: the output has too many elements to train}
workspaces:
  uses: {dtype: int64, shape: [2, N]}
  terms: {dtype: int64, shape: [N]}
  digit_counts: {dtype: int32, shape: [sort_blocks, 512]}
  long_runs: {dtype: int32, shape: [N // 64 + 1]}
  sums: {dtype: float32, shape: [N // 64, sum_width]}
  step: {dtype: uint8, shape: [64]}

axes:
  dtype:          {bind: module, values: [float32, float16, bfloat16]}
  warp_size:      {bind: module, values: [32, 64]}
  index_dtype:    {bind: call,   values: [int32, int64]}
  offset_dtype:   {bind: call,   values: [int32, int64]}
  pooling:        {bind: call,   values: [sum, mean, none]}
  optimizer:      {bind: call,   values: [sgd, adagrad, rowwise_adagrad, adam, partial_rowwise_adam, lamb]}
  smem_tier:      {bind: call,   values: [48KiB]}
