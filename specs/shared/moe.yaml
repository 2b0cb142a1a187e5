# yaml-language-server: $schema=../../generated/shared.schema.json
schema: 2
namespace: ws::moe
constants:
  most_unsorted: 1024  # slots, each of which finds its own row by counting the others
groups:
  Layer:
    doc: All but x and the weights.
    arguments:
      expert_ids: {dtype: [int32, int64], shape: [tokens, top_k], align: 1}
      gates: {dtype: [bfloat16, float16, float32], shape: [tokens, top_k], align: 1}
      up_bias: {dtype: [bfloat16, float16, float32], shape: [E, 2 * inner], align: 1, optional: true}
      down_bias: {dtype: [bfloat16, float16, float32], shape: [E, H], align: 1, optional: true}
      gpt_oss: {type: bool, default: false, doc: The activation is gpt-oss's and not SiLU.}
    sizes:
      slots: tokens * top_k
    checks:
      - {rule: 1 <= E <= 65536, why: a layer must have 1 to 65536 experts}
      - {rule: "max(tokens, slots) < 16777216", why: tokens times k must be below 2^24}
      - {rule: "max(H, inner) < 268435456 and max(tokens, slots) * max(H, 2 * inner) < 17179869184", why: the layer is too large}
    axes:
      dtype: {bind: module, values: [bfloat16, float16]}
