# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: embedding_dense_backward
doc: |
  The gradient of an embedding table: row r is the sum of the rows of grad whose index is r.

  Sums are taken in float32, or float64 for doubles, and rounded once. The result is repeatable bit for bit.
  An index out of range adds nothing.
include: [embedding]
kernel: {header: embedding/dense_backward.h, function: "ws::embedding::dense_backward"}
reference: warpsmith._families.embedding.reference.dense_backward
backward: warpsmith._families.embedding.reference.dense_double_backward

inputs:
  grad: {dtype: dtype, shape: [tokens..., D], doc: The gradient of the rows that were looked up.}
  indices: {dtype: index_dtype, shape: [tokens...], align: 1, doc: The rows that were looked up.}
  num_weights: {type: int, doc: How many rows the table has.}
  padding_idx: {type: int, default: -1, doc: "A row that gets no gradient, or -1."}
  scale_grad_by_freq: {type: bool, default: false, doc: Divide each row by how often its index occurs.}
checks:
  - {rule: 0 <= num_weights < 4294967296, why: num_weights must fit 32 bits}
  - {rule: -1 <= padding_idx < num_weights, why: padding_idx must be a row or -1}
  - {rule: tokens < 2147483648, why: there are too many indices}
outputs:
  grad_weight: {dtype: dtype, shape: [num_weights, D]}

axes:
  dtype:       {bind: module, values: [float64, float32, float16, bfloat16]}
  warp_size:   {bind: module, values: [32, 64]}
  index_dtype: {bind: call,   values: [int32, int64]}
  path:        {bind: call,   values: [direct, sorted]}
  whole_lines: {bind: call,   values: [true, false]}
  smem_tier:   {bind: call,   values: [48KiB]}
require:
  - rule: path == sorted or (tokens <= max_direct_tokens and tokens * tier_bytes_per_token <= smem_tier)
    why: one block must be able to hold every index
  - rule: path == sorted or tokens <= 1024 or num_weights * ceil_div(D * itemsize(dtype), slice_bytes) >= 32
    why: too few blocks would own the rows
  - {rule: not whole_lines or D * itemsize(dtype) % 16 == 0, why: a 16-byte access must not straddle two rows}
