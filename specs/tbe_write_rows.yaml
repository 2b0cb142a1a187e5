# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: tbe_write_rows
doc: Overwrite some rows of one table, in the cache if they are there.
private: true
include: [tbe]
kernel: {header: tbe/row_access.h, function: "ws::tbe::write_rows"}
reference: warpsmith._families.tbe.reference.write_rows

inputs:
  weights: {group: Weights, mutated: true}
  state: {group: OptimizerState, mutated: true}
  cache_index: {group: CacheIndex, mutated: true}
  tables: {group: Tables}
  bad: {group: BadIndices, mutated: true}
  table: {type: int}
  ids: {dtype: int64, shape: [count], align: 1, doc: "Sorted. Of equal ones, the last counts."}
  sources: {dtype: int64, shape: [count], align: 1, doc: Each id's row of `values`.}
  values: {dtype: dtype, shape: [count, dim], align: 1}
  clears_state: {type: bool}

axes:
  dtype: {bind: call, values: [float32, float16, bfloat16]}  # one library, as its kernels are small
