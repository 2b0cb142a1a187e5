# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: tbe_sample_gradient
doc: The gradient of the per-sample weights.
private: true
include: [tbe]
kernel: {header: tbe/sample_gradient.h, function: "ws::tbe::sample_gradient"}
reference: warpsmith._families.tbe.reference.sample_gradient

inputs:
  weights: {group: Weights}
  cache_index: {group: CacheIndex}
  tables: {group: Tables}
  batch: {group: Batch}
  gradient: {group: Gradient}
outputs:
  result: {dtype: float32, shape: [N]}
