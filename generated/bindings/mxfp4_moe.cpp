// Generated from specs/mxfp4_moe.yaml by build.py. Do not edit.
// The binding of mxfp4_moe. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 12, kOutputs = 1, kFields = 25, kKeySize = 14;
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
  const auto activation = _call.integer(9);
  const auto gated = _call.boolean(10);
  const auto limit = _call.real(11);

  // Sizes.
  const auto dtype = x.dtype;
  const auto tokens = x.size(-2);
  const auto E = up.size(-4);
  const auto top_k = expert_ids.size(-1);
  const ws::Value slots = tokens * top_k;
  const ws::Value up_rows = ws::select(gated, 2 * inner, inner);
  const ws::Value M = slots;
  const ws::Value N = ws::max(H, up_rows);
  const ws::Value K = ws::min(H, inner);
  const ws::Value alignment = ws::bit_and(ws::bit_or(H, inner), 15);

  // Checks.
  _call.require(1 <= E && E <= 65536);
  _call.require(ws::max(tokens, slots) < 16777216);
  _call.require(ws::max(H, inner) < 268435456 && ws::max(tokens, slots) * N < 17179869184);
  _call.require(ws::max(M, ws::max(N, K)) < 1073741824);
  _call.require(H % 32 == 0 && inner % 32 == 0);
  _call.expect(x, {dtype}, {}, {tokens, H});
  _call.expect(up, {ws::Word::uint8}, {}, {E, ws::ceil_div(up_rows, 64), ws::ceil_div(H, 128), 4352});
  _call.expect(down, {ws::Word::uint8}, {}, {E, ws::ceil_div(H, 64), ws::ceil_div(inner, 128), 4352});
  _call.expect(expert_ids, {ws::Word::int32, ws::Word::int64}, {}, {tokens, top_k});
  _call.expect(gates, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {tokens, top_k});
  _call.expect(up_bias, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {E, up_rows});
  _call.expect(down_bias, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {E, H});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({gated, dtype, ws::bucket(H), ws::bucket(inner), ws::bucket(activation), ws::bucket(tokens),
      ws::bucket(E), ws::bucket(top_k), ws::bucket(slots), ws::bucket(up_rows), ws::bucket(M), ws::bucket(N),
      ws::bucket(K), ws::bucket(alignment)})) return;
  while (_call.next_kernel()) {
    const auto engine = _call.variant(0);
    const auto splits = _call.variant(1);
    if (!_call.allows(engine != ws::Word::wgmma_swapped || K > 0)) continue;
    if (!_call.allows(splits == 1 || (K >= 128 * splits && M * N <= 16777216))) continue;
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
        up_bias.address(), up_bias.dtype_index, down_bias.address(), down_bias.dtype_index, activation,
        ws::select(ws::is_none(limit), 0.0, limit), x.address(), up.address(), down.address(), y.address(), H, inner,
        tokens, E, top_k, slots, up_rows, M, N, K, alignment});
  }
}
