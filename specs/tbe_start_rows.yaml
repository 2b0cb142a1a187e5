# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: tbe_start_rows
doc: Give rows the first weights of their keys, and zeros for their optimizer state.
private: true
include: [tbe, keys]
kernel: {header: keys/start_rows.h, function: "ws::keys::start_rows"}
reference: warpsmith._families.tbe.key_reference.start_rows

inputs:
  weights: {group: Weights, mutated: true}
  state: {group: OptimizerState, mutated: true}
  cache_index: {group: CacheIndex, mutated: true}
  tables: {group: Tables}
  grants: {record: Grant, shape: [most_grants]}
  grant_count: {dtype: int32, shape: [1]}

axes:
  dtype: {bind: call, values: [float32, float16, bfloat16]}  # one library, as its kernel is small
