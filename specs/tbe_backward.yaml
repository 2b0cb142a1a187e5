# yaml-language-server: $schema=../generated/spec.schema.json
schema: 1
op: tbe_backward
doc: Update each row that a batch used, once.
private: true
include: [tbe]
kernel: {header: tbe/backward.h, function: "ws::tbe::backward"}
reference: warpsmith._tbe.reference.backward

inputs:
  weights: {group: Weights, mutated: true, trusted: true}
  state: {group: OptimizerState, mutated: true, trusted: true}
  cache_index: {group: CacheIndex, mutated: true, trusted: true}
  tables: {group: Tables, trusted: true}
  batch: {group: Batch}
  update: {group: UpdateRule, trusted: true}
  grad: {dtype: float32, shape: [output_rows, columns]}
  max_gradient: {type: float}
checks:
  - {rule: output_rows * columns < 4294967296, why: the output has too many elements to train}

axes:
  optimizer: {bind: call, values: [sgd, adagrad, rowwise_adagrad, adam, partial_rowwise_adam, lamb]}
  smem_tier: {bind: call, values: [48KiB]}
