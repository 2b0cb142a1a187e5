// Generated from specs/mxfp4_moe.yaml by build.py. Do not edit.
// The binding of mxfp4_moe. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 10, kOutputs = 1, kFields = 19, kKeySize = 8;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, int32, int64, bfloat16, float16, float32, wgmma_swapped, mma, plain };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);
  const auto H = _call.integer(1);
  const auto inner = _call.integer(2);
  auto& up = _call.tensor(3);
  auto& down = _call.tensor(4);
  auto& expert_ids = _call.tensor(5);
  auto& gates = _call.tensor(6);
  auto& up_bias = _call.optional_tensor(7);
  auto& down_bias = _call.optional_tensor(8);
  const auto gpt_oss = _call.boolean(9);

  // Sizes.
  const auto dtype = x.dtype;
  const auto tokens = x.size(-2);
  const auto E = up.size(-4);
  const auto top_k = expert_ids.size(-1);
  const ws::Value slots = tokens * top_k;

  // Checks.
  _call.require(1 <= E && E <= 65536);
  _call.require(ws::max(tokens, slots) < 16777216);
  _call.require(ws::max(H, inner) < 268435456 && ws::max(tokens, slots) * ws::max(H, 2 * inner) < 17179869184);
  _call.require(H % 32 == 0 && inner % 32 == 0);
  _call.expect(x, {dtype}, {}, {tokens, H});
  _call.expect(up, {ws::Word::uint8}, {}, {E, ws::ceil_div(2 * inner, 64), ws::ceil_div(H, 128), 4352});
  _call.expect(down, {ws::Word::uint8}, {}, {E, ws::ceil_div(H, 64), ws::ceil_div(inner, 128), 4352});
  _call.expect(expert_ids, {ws::Word::int32, ws::Word::int64}, {}, {tokens, top_k});
  _call.expect(gates, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {tokens, top_k});
  _call.expect(up_bias, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {E, 2 * inner});
  _call.expect(down_bias, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {E, H});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, ws::bucket(H), ws::bucket(inner), ws::bucket(gpt_oss), ws::bucket(tokens), ws::bucket(E),
      ws::bucket(top_k), ws::bucket(slots)})) return;
  while (_call.next_kernel()) {
    const auto engine = _call.variant(0);
    const auto tile_m = _call.variant(1);
    const auto tile_n = _call.variant(2);
    if (!_call.allows(engine != ws::Word::wgmma_swapped || inner > 0)) continue;
    if (!_call.allows((ws::floor_div(slots, tile_m) + E) * ws::ceil_div(ws::max(H, 2 * inner), tile_n) < 268435456))
        continue;
    if (!_call.take_kernel()) return;

    _call.stage(x, 16);
    _call.stage(up, 16);
    _call.stage(down, 16);
    _call.stage(expert_ids, 1);
    _call.stage(gates, 1);
    _call.stage(up_bias, 1);
    _call.stage(down_bias, 1);
    auto& y = _call.output(0, dtype, {}, {tokens, H}, 16);
    return _call.launch({expert_ids.address(), expert_ids.dtype_index, gates.address(), gates.dtype_index,
        up_bias.address(), up_bias.dtype_index, down_bias.address(), down_bias.dtype_index, gpt_oss, x.address(),
        up.address(), down.address(), y.address(), H, inner, tokens, E, top_k, slots});
  }
}
