# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: tbe_backward
doc: Update each row that a batch used, once.
private: true
include: [tbe]
kernel: {header: tbe/backward.h, function: "ws::tbe::backward"}
reference: warpsmith._families.tbe.reference.backward

inputs:
  weights: {group: Weights, mutated: true}
  state: {group: OptimizerState, mutated: true}
  cache_index: {group: CacheIndex, mutated: true}
  tables: {group: Tables}
  update: {group: UpdateRule, mutated: true}
  gradient: {group: Gradient}
  grouping: {group: Grouping}
  batch: {group: Batch}  # without a grouping, it is grouped here, which spares a small batch a second call
  new_rate: {type: float, optional: true, doc: "Stored in `learning_rate` first, which spares a launch."}

axes:
  optimizer: {bind: call, values: [sgd, adagrad, rowwise_adagrad, adam, partial_rowwise_adam, lamb]}
  smem_tier: {bind: call, values: [48KiB]}
