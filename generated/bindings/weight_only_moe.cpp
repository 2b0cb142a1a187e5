// Generated from specs/weight_only_moe.yaml by build.py. Do not edit.
// The binding of weight_only_moe. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 15, kOutputs = 1, kFields = 30, kKeySize = 18;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, int32, int64, bfloat16, float16, int4, int4_g64, int4_g32, nvfp4, fp8,
    wgmma_swapped, mma, plain };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);
  const auto H = _call.integer(1);
  const auto inner = _call.integer(2);
  const auto coding = _call.name(3);
  auto& up = _call.tensor(4);
  auto& down = _call.tensor(5);
  auto& up_scale = _call.optional_tensor(6);
  auto& down_scale = _call.optional_tensor(7);
  auto& expert_ids = _call.tensor(8);
  auto& gates = _call.tensor(9);
  auto& up_bias = _call.optional_tensor(10);
  auto& down_bias = _call.optional_tensor(11);
  const auto activation = _call.integer(12);
  const auto gated = _call.boolean(13);
  const auto limit = _call.real(14);

  // Sizes.
  const auto dtype = x.dtype;
  const auto tokens = x.size(-2);
  const auto E = up.size(-4);
  const auto top_k = expert_ids.size(-1);
  const auto _up_scales_dims = up_scale.between(0, 0);
  const auto up_scales = _up_scales_dims.product();
  const auto _down_scales_dims = down_scale.between(0, 0);
  const auto down_scales = _down_scales_dims.product();
  const ws::Value slots = tokens * top_k;
  const ws::Value up_rows = ws::select(gated, 2 * inner, inner);
  const ws::Value M = slots;
  const ws::Value N = ws::max(H, up_rows);
  const ws::Value K = ws::min(H, inner);
  const ws::Value alignment = ws::bit_and(ws::bit_or(H, inner), 15);
  const ws::Value row_bytes = ws::select(coding == ws::Word::fp8, 132, ws::select(coding == ws::Word::int4_g32, 80,
      ws::select(coding == ws::Word::int4, 68, 72)));

  // Checks.
  _call.require(1 <= E && E <= 65536);
  _call.require(ws::max(tokens, slots) < 16777216);
  _call.require(ws::max(H, inner) < 268435456 && ws::max(tokens, slots) * N < 17179869184);
  _call.require(ws::max(M, ws::max(N, K)) < 1073741824);
  _call.require(alignment % 8 == 0);
  _call.require((up_scales <= 1 || up_scales == E || up_scales == E * up_rows) && (down_scales <= 1 || down_scales == E
      || down_scales == E * H));
  _call.expect(x, {dtype}, {}, {tokens, H});
  _call.expect(up, {ws::Word::uint8}, {}, {E, ws::ceil_div(up_rows, 64), ws::ceil_div(H, 128), 64 * row_bytes});
  _call.expect(down, {ws::Word::uint8}, {}, {E, ws::ceil_div(H, 64), ws::ceil_div(inner, 128), 64 * row_bytes});
  _call.expect(up_scale, {ws::Word::float32}, _up_scales_dims, {});
  _call.expect(down_scale, {ws::Word::float32}, _down_scales_dims, {});
  _call.expect(expert_ids, {ws::Word::int32, ws::Word::int64}, {}, {tokens, top_k});
  _call.expect(gates, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {tokens, top_k});
  _call.expect(up_bias, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {E, up_rows});
  _call.expect(down_bias, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {E, H});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({gated, dtype, coding, ws::bucket(H), ws::bucket(inner), ws::bucket(activation), ws::bucket(tokens),
      ws::bucket(E), ws::bucket(top_k), ws::bucket(up_scales), ws::bucket(down_scales), ws::bucket(slots),
      ws::bucket(up_rows), ws::bucket(M), ws::bucket(N), ws::bucket(K), ws::bucket(alignment), ws::bucket(row_bytes)}))
      return;
  while (_call.next_kernel()) {
    const auto engine = _call.variant(0);
    const auto splits = _call.variant(1);
    if (!_call.allows(engine != ws::Word::wgmma_swapped || K > 0)) continue;
    if (!_call.allows(splits == 1 || (K >= 128 * splits && M * N <= 16777216))) continue;
    if (!_call.take_kernel()) return;

    _call.stage(x, 16);
    _call.stage(up, 16);
    _call.stage(down, 16);
    _call.stage(up_scale, 1);
    _call.stage(down_scale, 1);
    _call.stage(expert_ids, 1);
    _call.stage(gates, 1);
    _call.stage(up_bias, 1);
    _call.stage(down_bias, 1);
    auto& y = _call.output(0, dtype, {}, {tokens, H}, 16);
    return _call.launch({expert_ids.address(), expert_ids.dtype_index, gates.address(), gates.dtype_index,
        up_bias.address(), up_bias.dtype_index, down_bias.address(), down_bias.dtype_index, activation,
        ws::select(ws::is_none(limit), 0.0, limit), x.address(), up.address(), down.address(), up_scale.address(),
        down_scale.address(), y.address(), H, inner, tokens, E, top_k, up_scales, down_scales, slots, up_rows, M, N, K,
        alignment, row_bytes});
  }
}
