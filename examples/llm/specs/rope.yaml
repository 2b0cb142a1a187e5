# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: rope
doc: Apply rotary position embeddings in place, to the query and key heads of a fused QKV projection.
include: [rotary]
kernel: {header: rope.h, function: "llm::rope"}
reference: .reference.rope

inputs:
  qkv: {dtype: dtype, shape: [tokens..., heads, D], layout: rows, mutated: true}
  positions: {dtype: int64, shape: [tokens...], align: 1}
  cos_sin: {dtype: float32, shape: [max_positions, R], doc: "For each position, R / 2 cosines and then their sines."}
  rotated_heads: {type: int, doc: "The query and key heads, which come first."}
options:
  pairing: {type: axis, default: halves, doc: Which of a head's first R elements turn together.}
checks:
  - {rule: 0 <= rotated_heads <= heads, why: qkv must have the rotated heads}
  - {rule: R % 16 == 0 and D % 8 == 0 and R <= D, why: "R must be a multiple of 16, D one of 8, and R at most D"}
  - {rule: max_positions > 0 or tokens == 0, why: cos_sin must have a row for each position}
  - {rule: tokens * rotated_heads * R < 1 << 34, why: threads are counted in 32 bits}

axes:
  dtype:            {bind: module, values: [bfloat16, float16, float32]}
  pairing:          {bind: call,   values: [halves, neighbours]}
  heads_per_thread: {bind: call,   values: [4, 1]}
require:
  - {rule: heads_per_thread == 1 or tokens * rotated_heads >= 1 << 14, why: a small batch needs every thread it can get}
