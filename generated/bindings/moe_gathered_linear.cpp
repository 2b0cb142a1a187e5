// Generated from specs/moe_gathered_linear.yaml by build.py. Do not edit.
// The binding of moe_gathered_linear. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 6, kOutputs = 1, kFields = 15, kKeySize = 10;
}

#include "binding/entries.h"

enum class ws::Word : int64_t { uint8, int32, bfloat16, float16, float32, k_major, n_major, wgmma_pingpong, wgmma, mma,
    plain };

void ws::bind(ws::Frame& _call) {
  auto& x = _call.tensor(0);
  auto& picks = _call.tensor(1);
  auto& offsets = _call.tensor(2);
  auto& weight = _call.tensor(3);
  const auto b_layout = _call.name(4);
  auto& bias = _call.optional_tensor(5);

  // Sizes.
  const auto dtype = x.dtype;
  const auto tokens = x.size(-2);
  const auto K = x.size(-1);
  const auto M = picks.size(-1);
  const auto E = offsets.size(-1);
  const auto weight_rows = weight.size(-2);
  const auto weight_columns = weight.size(-1);
  const ws::Value straddled = ws::select(K % 64 == 0, 0, ws::select(K % 16 == 0, 1, 2));
  const ws::Value N = ws::select(b_layout == ws::Word::k_major, weight_rows, weight_columns);

  // Checks.
  _call.require(ws::max(M, ws::max(N, K)) < 1073741824);
  _call.require(K == ws::select(b_layout == ws::Word::k_major, weight_columns, weight_rows));
  _call.require((1 <= E && E < 1073741824) && (ws::min(M, 1) <= tokens && tokens < 1073741824));
  _call.expect(x, {dtype}, {}, {tokens, K});
  _call.expect(picks, {ws::Word::int32}, {}, {M});
  _call.expect(offsets, {ws::Word::int32}, {}, {E});
  _call.expect(weight, {dtype}, {}, {E, weight_rows, weight_columns});
  _call.expect(bias, {ws::Word::bfloat16, ws::Word::float16, ws::Word::float32}, {}, {E, N});

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype, b_layout, ws::bucket(tokens), ws::bucket(K), ws::bucket(M), ws::bucket(E),
      ws::bucket(weight_rows), ws::bucket(weight_columns), ws::bucket(straddled), ws::bucket(N)})) return;
  while (_call.next_kernel()) {
    const auto engine = _call.variant(0);
    const auto a_layout = _call.variant(1);
    const auto splits = _call.variant(2);
    if (!_call.allows(ws::is_among(engine, {ws::Word::mma, ws::Word::plain}) || (K > 0 && ws::select(a_layout ==
        ws::Word::k_major, K, M) % 8 == 0 && ws::select(b_layout == ws::Word::k_major, K, N) % 8 == 0))) continue;
    if (!_call.allows(splits == 1 || (2 * K >= 128 * splits && M * N <= 16777216))) continue;
    if (!_call.take_kernel()) return;

    _call.stage(x, 16);
    _call.stage(picks, 1);
    _call.stage(offsets, 1);
    _call.stage(weight, 16);
    _call.stage(bias, 1);
    auto& y = _call.output(0, dtype, {}, {M, N}, 16);
    return _call.launch({x.address(), picks.address(), offsets.address(), weight.address(), bias.address(),
        bias.dtype_index, y.address(), tokens, K, M, E, weight_rows, weight_columns, straddled, N});
  }
}
