# yaml-language-server: $schema=../../generated/shared.schema.json
schema: 2
namespace: ws::moe
constants:
  most_unsorted: 1024  # slots, each of which finds its own row by counting the others
groups:
  Layer:
    doc: All but x and the weights. The spec has the sizes E, H and inner.
    arguments:
      expert_ids: {dtype: [int32, int64], shape: [tokens, top_k], align: 1}
      gates: {dtype: [bfloat16, float16, float32], shape: [tokens, top_k], align: 1}
      up_bias: {dtype: [bfloat16, float16, float32], shape: [E, up_rows], align: 1, optional: true}
      down_bias: {dtype: [bfloat16, float16, float32], shape: [E, H], align: 1, optional: true}
      activation: {type: int, default: 0, doc: A value of the enum Activation.}
      gated: {type: axis, default: true}
      limit: {type: float, default: .inf}
    sizes:
      slots: tokens * top_k
      up_rows: 2 * inner if gated else inner
      # The two GEMMs share a tile. Its rules see the wider N, the shorter K, and both alignments.
      M: slots
      N: max(H, up_rows)
      K: min(H, inner)
      alignment: (H | inner) & 15
    checks:
      - {rule: 1 <= E <= 65536, why: a layer must have 1 to 65536 experts}
      - {rule: "max(tokens, slots) < 16777216", why: tokens times k must be below 2^24}
      - {rule: "max(H, inner) < 268435456 and max(tokens, slots) * N < 17179869184", why: the layer is too large}
    axes:
      gated: {bind: module, values: [true, false]}
