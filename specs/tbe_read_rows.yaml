# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: tbe_read_rows
doc: Some rows of one table, from the cache if they are there.
private: true
include: [tbe]
kernel: {header: tbe/row_access.h, function: "ws::tbe::read_rows"}
reference: warpsmith._families.tbe.reference.read_rows

inputs:
  weights: {group: Weights}
  cache_index: {group: CacheIndex}
  tables: {group: Tables}
  bad: {group: BadIndices, mutated: true}
  table: {type: int}
  dim: {type: int}
  ids: {dtype: int64, shape: [count], align: 1}
outputs:
  values: {dtype: dtype, shape: [count, dim], doc: Zeros for a bad id.}

axes:
  dtype: {bind: call, values: [float32, float16, bfloat16]}  # one library, as its kernels are small
