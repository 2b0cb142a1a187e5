// Generated from specs/fp8_moe.yaml by build.py. Do not edit.
// The binding of fp8_moe. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 12, kOutputs = 1, kFields = 23, kKeySize = 12;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, int32, int64, bfloat16, float16, float8_e4m3fn, float8_e4m3fnuz,
    promoted, block_scaled, wgmma, mma, mma16, plain };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);
  const auto H = _call.integer(1);
  auto& up = _call.tensor(2);
  auto& down = _call.tensor(3);
  auto& up_scale = _call.tensor(4);
  auto& down_scale = _call.tensor(5);
  const auto accumulation = _call.name(6);
  auto& expert_ids = _call.tensor(7);
  auto& gates = _call.tensor(8);
  auto& up_bias = _call.optional_tensor(9);
  auto& down_bias = _call.optional_tensor(10);
  const auto gpt_oss = _call.boolean(11);

  // Sizes.
  const auto dtype = x.dtype;
  const auto fp8_dtype = up.dtype;
  const auto tokens = x.size(-2);
  const auto E = up.size(-3);
  const auto inner = down.size(-1);
  const auto _up_scales_dims = up_scale.between(0, 0);
  const auto up_scales = _up_scales_dims.product();
  const auto _down_scales_dims = down_scale.between(0, 0);
  const auto down_scales = _down_scales_dims.product();
  const auto top_k = expert_ids.size(-1);
  const ws::Value slots = tokens * top_k;

  // Checks.
  _call.require(1 <= E && E <= 65536);
  _call.require(ws::max(tokens, slots) < 16777216);
  _call.require(ws::max(H, inner) < 268435456 && ws::max(tokens, slots) * ws::max(H, 2 * inner) < 17179869184);
  _call.require(ws::select(accumulation == ws::Word::block_scaled, up_scales == E * ws::ceil_div(2 * inner, 128) *
      ws::ceil_div(H, 128), up_scales == 1 || up_scales == E || up_scales == E * 2 * inner));
  _call.require(ws::select(accumulation == ws::Word::block_scaled, down_scales == E * ws::ceil_div(H, 128) *
      ws::ceil_div(inner, 128), down_scales == 1 || down_scales == E || down_scales == E * H));
  _call.expect(x, {dtype}, {}, {tokens, H});
  _call.expect(up, {fp8_dtype}, {}, {E, 2 * inner, H});
  _call.expect(down, {fp8_dtype}, {}, {E, H, inner});
  _call.expect(up_scale, {ws::Word::float32}, _up_scales_dims, {});
  _call.expect(down_scale, {ws::Word::float32}, _down_scales_dims, {});
  _call.expect(expert_ids, {ws::Word::int32, ws::Word::int64}, {}, {tokens, top_k});
  _call.expect(gates, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {tokens, top_k});
  _call.expect(up_bias, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {E, 2 * inner});
  _call.expect(down_bias, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {E, H});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, fp8_dtype, accumulation, ws::bucket(H), ws::bucket(gpt_oss), ws::bucket(tokens),
      ws::bucket(E), ws::bucket(inner), ws::bucket(up_scales), ws::bucket(down_scales), ws::bucket(top_k),
      ws::bucket(slots)})) return;
  while (_call.next_kernel()) {
    const auto engine = _call.variant(0);
    const auto tile_m = _call.variant(1);
    const auto tile_n = _call.variant(2);
    if (!_call.allows(engine != ws::Word::wgmma || (H % 16 == 0 && inner % 16 == 0 && inner > 0))) continue;
    if (!_call.allows((ws::floor_div(slots, tile_m) + E) * ws::ceil_div(ws::max(H, 2 * inner), tile_n) < 268435456))
        continue;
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
        up_bias.address(), up_bias.dtype_index, down_bias.address(), down_bias.dtype_index, gpt_oss, x.address(),
        up.address(), down.address(), up_scale.address(), down_scale.address(), y.address(), H, tokens, E, inner,
        up_scales, down_scales, top_k, slots});
  }
}
