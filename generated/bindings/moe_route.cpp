// Generated from specs/moe_route.yaml by build.py. Do not edit.
// The binding of moe_route. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 11, kOutputs = 3, kFields = 28, kKeySize = 1;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, bfloat16, float16, int32, int64, float32 };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);
  const auto E = _call.integer(1);
  const auto H = _call.integer(2);
  const auto inner = _call.integer(3);
  auto& expert_ids = _call.tensor(4);
  auto& gates = _call.tensor(5);
  auto& up_bias = _call.optional_tensor(6);
  auto& down_bias = _call.optional_tensor(7);
  const auto activation = _call.integer(8);
  const auto gated = _call.boolean(9);
  const auto limit = _call.real(10);

  // Sizes.
  const auto tokens = x.size(-2);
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
  _call.expect(x, {ws::Word::bfloat16, ws::Word::float16}, {}, {tokens, H});
  _call.expect(expert_ids, {ws::Word::int32, ws::Word::int64}, {}, {tokens, top_k});
  _call.expect(gates, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {tokens, top_k});
  _call.expect(up_bias, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {E, up_rows});
  _call.expect(down_bias, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {E, H});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({gated})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    int64_t x_strides[2] = {};
    _call.stage(x, 1, ws::Layout::any, false, x_strides, 2);
    _call.stage(expert_ids, 1);
    _call.stage(gates, 1);
    _call.stage(up_bias, 1);
    _call.stage(down_bias, 1);
    auto& offsets = _call.output(0, ws::Word::int32, {}, {E}, 1);
    auto& rows = _call.output(1, ws::Word::int32, {}, {tokens, top_k}, 1);
    auto& row_gates = _call.output(2, ws::Word::float32, {}, {slots}, 1);
    return _call.launch({expert_ids.address(), expert_ids.dtype_index, gates.address(), gates.dtype_index,
        up_bias.address(), up_bias.dtype_index, down_bias.address(), down_bias.dtype_index, activation,
        ws::select(ws::is_none(limit), 0.0, limit), x.address(), x.dtype_index, offsets.address(), rows.address(),
        row_gates.address(), E, H, inner, x_strides[0], x_strides[1], tokens, top_k, slots, up_rows, M, N, K,
        alignment});
  }
}
