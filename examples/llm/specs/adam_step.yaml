# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: adam_step
doc: One step of torch.optim.Adam, in place, for any number of tensors.
kernel: {header: adam_step.h, function: "llm::adam_step"}
reference: .reference.adam_step

inputs:
  params:      {list: T, dtype: dtype, shape: [each elements...], align: 1, mutated: true}
  grads:       {list: T, dtype: dtype, shape: [each elements...], align: 1}
  exp_avgs:    {list: T, dtype: dtype, shape: [each elements...], align: 1, mutated: true}
  exp_avg_sqs: {list: T, dtype: dtype, shape: [each elements...], align: 1, mutated: true}
  step: {type: int, doc: It is 1 for the first.}
options:
  lr: {type: float, default: 1e-3}
  beta1: {type: float, default: 0.9}
  beta2: {type: float, default: 0.999}
  eps: {type: float, default: 1e-8}
  weight_decay: {type: float, default: 0}
checks:
  - {rule: step >= 1, why: steps count from 1}
  - {rule: 0 <= beta1 < 1 and 0 <= beta2 < 1, why: "a beta must lie in [0, 1)"}
  - {rule: elements_sum < 1 << 40, why: blocks are counted in 32 bits}

axes:
  dtype: {bind: module, values: [float32, bfloat16]}
