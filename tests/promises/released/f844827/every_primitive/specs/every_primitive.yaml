schema: 1
op: every_primitive
doc: Copy x, and count the primitives that gave a wrong answer.
kernel: {header: every_primitive.h, function: "every_primitive::run"}
reference: .reference.forward
cost: .reference.cost

inputs:
  x: {dtype: dtype, shape: [rows..., K]}
  # These hide Python's builtins of the same names.
  type: {type: int, default: 1}
  len: {dtype: int32, shape: [1], optional: true, broadcast: true, mutated: true}
options:
  range: {type: float, default: 0.5}
  generator: {type: seed, when: type > 0}
sizes:
  count: rows * K
checks:
  - {rule: type >= 0, why: type cannot be negative}
outputs:
  y: {dtype: dtype, shape: [rows..., K]}
  failures: {dtype: int32, shape: [1], align: 1}
workspaces:
  staged: {dtype: dtype, shape: [count]}
  words: {dtype: int32, shape: [threads], when: threads > 0}

axes:
  dtype:  {bind: call,   values: [float32, bfloat16]}
  branch: {bind: device, values: [either], fallback: either}
tiles:
  - {threads: 64,  smem_tier: 8KiB}
  - {threads: 128, smem_tier: 8KiB}
require:
  - {rule: threads >= target.warp_size, why: a block is whole warps}
  - {rule: threads == 64 or K > 3, why: a short row needs few threads}
