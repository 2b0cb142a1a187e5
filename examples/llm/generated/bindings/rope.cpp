// Generated from specs/rope.yaml by build.py. Do not edit.
// The binding of rope. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 5, kOutputs = 0, kFields = 12, kKeySize = 8;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, int64, float32, bfloat16, float16, halves, neighbours };

void ws::bind(ws::Frame& _call) {
  auto& qkv = _call.tensor(0);
  auto& positions = _call.tensor(1);
  auto& cos_sin = _call.tensor(2);
  const auto rotated_heads = _call.integer(3);
  const auto pairing = _call.name(4);

  // Sizes.
  const auto dtype = qkv.dtype;
  const auto _tokens_dims = qkv.between(0, 2);
  const auto tokens = _tokens_dims.product();
  const auto heads = qkv.size(-2);
  const auto D = qkv.size(-1);
  const auto max_positions = cos_sin.size(-2);
  const auto R = cos_sin.size(-1);

  // Checks.
  _call.require(0 <= rotated_heads && rotated_heads <= heads);
  _call.require(R % 16 == 0 && D % 8 == 0 && R <= D);
  _call.require(max_positions > 0 || tokens == 0);
  _call.require(tokens * rotated_heads * R < 1 * ws::power_of_2(34));
  _call.expect(qkv, {dtype}, _tokens_dims, {heads, D});
  _call.expect(positions, {ws::Word::int64}, _tokens_dims, {});
  _call.expect(cos_sin, {ws::Word::float32}, {}, {max_positions, R});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, pairing, ws::bucket(rotated_heads), ws::bucket(tokens), ws::bucket(heads), ws::bucket(D),
      ws::bucket(max_positions), ws::bucket(R)})) return;
  while (_call.next_kernel()) {
    const auto heads_per_thread = _call.variant(0);
    if (!_call.allows(heads_per_thread == 1 || tokens * rotated_heads >= 1 * ws::power_of_2(14))) continue;
    if (!_call.take_kernel()) return;

    int64_t qkv_strides[3] = {};
    _call.stage(qkv, 16, ws::Layout::rows, true, qkv_strides, 3);
    _call.stage(positions, 1);
    _call.stage(cos_sin, 16);
    return _call.launch({qkv.address(), positions.address(), cos_sin.address(), rotated_heads, qkv_strides[0],
        qkv_strides[1], qkv_strides[2], tokens, heads, D, max_positions, R});
  }
}
