// Generated from specs/f8f8bf16_rowwise_batched.yaml by build.py. Do not edit.
// The binding of f8f8bf16_rowwise_batched. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 7, kOutputs = 1, kFields = 12, kKeySize = 8;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, float32, int32, bfloat16, float8_e4m3fn, float8_e4m3fnuz, wgmma, mma, mma16,
    plain };

void ws::bind(ws::Frame& _call) {
  auto& xq = _call.tensor(0);
  auto& wq = _call.tensor(1);
  auto& x_scale = _call.tensor(2);
  auto& w_scale = _call.tensor(3);
  auto& bias = _call.optional_tensor(4);
  const auto use_fast_accum = _call.boolean(5);
  auto& valid_rows = _call.optional_tensor(6);

  // Sizes.
  const auto dtype = xq.dtype;
  const auto bias_dtype = bias.object ? bias.dtype : ws::Word::float32;
  const ws::Value bias_rank = bias.rank;
  const auto B = xq.size(-3);
  const auto M = xq.size(-2);
  const auto K = xq.size(-1);
  const auto N = wq.size(-2);

  // Checks.
  _call.require(ws::max(ws::max(B, M), ws::max(N, K)) < 1073741824);
  _call.expect(xq, {dtype}, {}, {B, M, K});
  _call.expect(wq, {dtype}, {}, {B, N, K});
  _call.expect(x_scale, {ws::Word::float32}, {}, {B, M});
  _call.expect(w_scale, {ws::Word::float32}, {}, {B, N});
  _call.expect(bias, {bias_dtype}, {}, {B, N}, true);
  _call.expect(valid_rows, {ws::Word::int32}, {}, {B});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, use_fast_accum, bias_dtype, ws::bucket(B), ws::bucket(M), ws::bucket(K), ws::bucket(N),
      ws::bucket(bias_rank)})) return;
  while (_call.next_kernel()) {
    const auto engine = _call.variant(0);
    const auto splits = _call.variant(1);
    const auto tile_m = _call.variant(2);
    const auto tile_n = _call.variant(3);
    if (!_call.allows(engine != ws::Word::wgmma || (K % 16 == 0 && K > 0))) continue;
    if (!_call.allows(splits == 1 || (K >= 128 * splits && B * M * N <= 16777216))) continue;
    if (!_call.allows(B * splits * ws::ceil_div(M, tile_m) * ws::ceil_div(N, tile_n) < 268435456)) continue;
    if (!_call.take_kernel()) return;

    _call.stage(xq, 16);
    _call.stage(wq, 16);
    _call.stage(x_scale, 1);
    _call.stage(w_scale, 1);
    _call.stage(bias, 1);
    _call.stage(valid_rows, 1);
    auto& y = _call.output(0, ws::Word::bfloat16, {}, {B, M, N}, 16);
    return _call.launch({xq.address(), wq.address(), x_scale.address(), w_scale.address(), bias.address(),
        valid_rows.address(), y.address(), B, M, K, N, bias_rank});
  }
}
