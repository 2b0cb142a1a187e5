# yaml-language-server: $schema=../generated/spec.schema.json
schema: 2
op: topk_softmax
doc: An MoE router's choice. For each token, the k largest probabilities and their experts; of equal logits, the first.
kernel: {header: topk_softmax.h, function: "llm::topk_softmax"}
reference: .reference.topk_softmax

inputs:
  logits: {dtype: dtype, shape: [tokens..., E], align: 1}
  k: {type: int}
options:
  renormalize: {type: bool, default: false, doc: Make the k probabilities add up to 1.}
checks:
  - {rule: "1 <= k <= min(E, 32) and E <= 1024", why: k must be 1 to 32 of at most 1024 experts}
outputs:
  weights: {dtype: float32, shape: [tokens..., k]}
  experts: {dtype: int32, shape: [tokens..., k]}

axes:
  dtype: {bind: module, values: [float32, bfloat16, float16]}
tiles:  # a tile of `lanes` threads takes a token, and each holds `held` logits in registers
  - {lanes: 8,  held: 1}
  - {lanes: 32, held: 2}
  - {lanes: 32, held: 4}
  - {lanes: 32, held: 8}
  - {lanes: 32, held: 32}
require:
  - {rule: E <= lanes * held, why: the tile must hold its token's logits}
