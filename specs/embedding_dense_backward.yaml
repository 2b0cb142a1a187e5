# yaml-language-server: $schema=../generated/spec.schema.json
schema: 1
op: embedding_dense_backward
doc: |
  The gradient of an embedding table: row r is the sum of the rows of grad whose index is r.

  Sums are taken in float32, or float64 for doubles, and rounded once. The result is repeatable bit for bit.
  An index out of range adds nothing.
kernel: {header: embedding/dense_backward.h, function: "ws::embedding::dense_backward"}
reference: warpsmith._embedding.reference.dense_backward
backward: warpsmith._embedding.reference.dense_double_backward

inputs:
  grad: {dtype: dtype, shape: [tokens..., D], doc: The gradient of the rows that were looked up.}
  indices: {dtype: index_dtype, shape: [tokens...], align: 1, doc: The rows that were looked up.}
  num_weights: {type: int, doc: How many rows the table has.}
  padding_idx: {type: int, default: -1, doc: "A row that gets no gradient, or -1."}
  scale_grad_by_freq: {type: bool, default: false, doc: Divide each row by how often its index occurs.}
sizes:
  lines: max(ceil_div(D * itemsize(dtype), 16), 1)
  slices: ceil_div(lines, 32)
  lanes: ceil_div(lines, slices)
  teams: 256 // lanes
  # Each team of a block takes 8 to 64 uses: as many as still leave about 512 blocks.
  tile: min(teams * 8 * min(max(tokens * slices // (teams * 4096), 1), 8), 2048)
  tiles: ceil_div(tokens, tile)
  sort_blocks: min(ceil_div(tokens, 4096), 128)
checks:
  - {rule: 0 <= num_weights < 4294967296, why: num_weights must fit 32 bits}
  - {rule: -1 <= padding_idx < num_weights, why: padding_idx must be a row or -1}
  - {rule: tokens < 2147483648, why: there are too many indices}
outputs:
  grad_weight: {dtype: dtype, shape: [num_weights, D]}
workspaces:
  uses: {dtype: int64, shape: [2, tokens], when: path == sorted}
  digit_counts: {dtype: int32, shape: [sort_blocks, 512], when: path == sorted}
  edge_sums: {dtype: uint8, shape: [tiles, 2, slices, lanes, 32 if itemsize(dtype) == 2 else 16], when: path == sorted}
  edge_counts: {dtype: int32, shape: [tiles, 2], when: path == sorted}

axes:
  dtype:       {bind: module, values: [float64, float32, float16, bfloat16]}
  warp_size:   {bind: module, values: [32, 64]}
  index_dtype: {bind: call,   values: [int32, int64]}
  path:        {bind: call,   values: [direct, sorted]}
  whole_lines: {bind: call,   values: [true, false]}
  smem_tier:   {bind: call,   values: [48KiB]}
require:
  - {rule: path == sorted or tokens <= 3072, why: one block must be able to hold every index}
  - {rule: path == sorted or tokens <= 1024 or num_weights * slices >= 32, why: too few blocks would own the rows}
  - {rule: not whole_lines or D * itemsize(dtype) % 16 == 0, why: a 16-byte access must not straddle two rows}
