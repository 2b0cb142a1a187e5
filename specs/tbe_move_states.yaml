# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: tbe_move_states
doc: Read or overwrite the per-element optimizer states of some rows of one table, in the cache if they are there.
private: true
include: [tbe]
kernel: {header: tbe/row_access.h, function: "ws::tbe::move_states"}
reference: warpsmith._families.tbe.reference.move_states

inputs:
  weights: {group: Weights, mutated: true}
  state: {group: OptimizerState, mutated: true}
  cache_index: {group: CacheIndex, mutated: true}
  tables: {group: Tables}
  bad: {group: BadIndices, mutated: true}
  table: {type: int}
  ids: {dtype: int64, shape: [count], align: 1, doc: They are distinct.}
  values: {dtype: float32, shape: [states, count, dim], align: 1, mutated: true}
  writes: {type: bool}

axes:
  dtype: {bind: call, values: [float32, float16, bfloat16]}  # one library, as its kernel is small
